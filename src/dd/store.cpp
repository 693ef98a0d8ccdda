#include "dd/store.hpp"

#include <algorithm>
#include <bit>

namespace quia::dd {
namespace {

constexpr std::size_t roomy_slots = 1 << 18;
constexpr std::size_t slots_for_huge_pages = 1 << 15;
constexpr std::size_t most_slots = std::size_t{1} << 30;
/// What doubling takes at once: as many slots again, and their share of the cache.
constexpr std::size_t growth_per_slot = 12;
/// A pass over the nodes looks at the clock after so many.
constexpr std::size_t nodes_between_looks = 1 << 16;

}  // namespace

Store::Store(Budget& budget)
    : budget_(budget),
      most_slots_(std::clamp<std::size_t>(
          std::bit_ceil(std::min(budget.memory_limit() / 16, Pages::address_limit() / 160)), 1 << 20, most_slots)),
      node_pages_(2 * most_slots_ * sizeof(Node)),
      slot_pages_(most_slots_ * sizeof(std::uint32_t)),
      cache_pages_(most_slots_ / slots_per_entry * sizeof(Entry)),
      nodes_(node_pages_.as<Node>()),
      slots_(slot_pages_.as<std::uint32_t>()),
      cache_(cache_pages_.as<Entry>()) {
  nodes_[0] = {terminal_level, false_edge, false_edge, 0};
}

void Store::allow_up_to(std::size_t nodes) {
  allowed_ = nodes;
  if (stop_at_ != 0) stop_at_ = std::min(allowed_, capacity());
}

bool Store::may_grow(std::size_t bytes_per_slot) const {
  return slot_count() < most_slots_ && budget_.has_room(slot_count() * bytes_per_slot);
}

void Store::require_room_to_grow() const {
  budget_.require_room(slot_count() * growth_per_slot);
  if (slot_count() == most_slots_) throw LimitReached("the decision diagrams outgrew their table");
}

Edge Store::make_after_growing(Level level, Edge low, Edge high) {
  const bool is_full = stop_at_ != 0;
  if (is_full && used_ >= allowed_) throw Overgrown{};
  if (is_full || end_ > capacity()) {
    require_room_to_grow();
    grow_tables();
    clear_slots();
  }
  if (end_ <= capacity()) fill_slots();
  return make(level, low, high);
}

void Store::grow_tables() {
  slot_mask_ = slot_mask_ * 2 + 1;
  if (slot_mask_ + 1 == slots_for_huge_pages) {
    for (const Pages* pages : {&node_pages_, &slot_pages_, &cache_pages_}) pages->prefer_huge();
  }
  if (is_large() && slots_per_entry * 2 * (cache_mask_ + 1) > slot_mask_) return;
  // Each entry belongs either where it is or in the new half, so a copy keeps them all.
  std::copy_n(cache_, cache_mask_ + 1, cache_ + cache_mask_ + 1);
  cache_mask_ = cache_mask_ * 2 + 1;
}

void Store::clear_slots() {
  std::fill_n(slots_, slot_count(), 0);
  stop_at_ = 0;
}

void Store::fill_slots() {
  for (std::uint32_t index = 1; index < end_; ++index) {
    if (index % nodes_between_looks == 0) budget_.require_time();
    const Node& each = nodes_[index];
    if (each.level == free_level) continue;
    const std::uint32_t code = hash(each.level, each.low, each.high);
    std::uint32_t place = code & slot_mask_;
    const std::uint32_t slot = (code & ~slot_mask_) | index;
    // An earlier call may have come this far.
    while (slots_[place] != 0 && slots_[place] != slot) place = (place + 1) & slot_mask_;
    slots_[place] = slot;
  }
  stop_at_ = std::min(allowed_, capacity());
}

void Store::rehash() {
  while (end_ > capacity() && may_grow(growth_per_slot)) grow_tables();
  std::fill_n(cache_, std::size_t{cache_mask_} + 1, Entry{});
  clear_slots();
}

void Store::collect() {
  budget_.require_time();
  std::vector<bool> live(end_);
  live[0] = true;
  std::vector<std::uint32_t> pending;
  const auto reach = [&](std::uint32_t index) {
    if (live[index]) return;
    live[index] = true;
    pending.push_back(index);
  };
  for (std::uint32_t root = 1, marked = 0; root < end_; ++root) {
    if (nodes_[root].handles == 0) continue;
    for (reach(root); !pending.empty();) {
      if (++marked % nodes_between_looks == 0) budget_.require_time();
      const Node& each = nodes_[pending.back()];
      pending.pop_back();
      reach(each.low >> 1);
      reach(each.high >> 1);
    }
  }

  const auto is_live = [&](Edge key) { return live[(key << 1) >> 2]; };
  for (Entry* each = cache_; each <= cache_ + cache_mask_; ++each) {
    if ((each - cache_) % nodes_between_looks == 0) budget_.require_time();
    const bool c_is_edge = (each->b & each->c) >> 31 == 0;
    if (!is_live(each->result) || !is_live(each->a) || !is_live(each->b) || (c_is_edge && !is_live(each->c)))
      *each = {};
  }

  while (!live[end_ - 1]) --end_;
  free_ = 0;
  used_ = end_;
  for (std::uint32_t index = end_ - 1; index > 0; --index) {
    if (!live[index]) release(index);
  }
  // Collecting often for little gain costs more than a larger table does.
  const bool pays = slot_count() < roomy_slots || used_ > capacity() / (is_large() ? 2 : 3);
  if (pays && may_grow(is_crowded() ? growth_per_slot : 2 * growth_per_slot)) grow_tables();
  clear_slots();
}

}  // namespace quia::dd
