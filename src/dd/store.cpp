#include "dd/store.hpp"

#include <algorithm>
#include <bit>

namespace quia::dd {
namespace {

constexpr std::size_t roomy_slots = 1 << 18;
constexpr std::size_t slots_for_huge_pages = 1 << 15;
constexpr std::size_t most_slots = std::size_t{1} << 30;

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
  allow_up_to(SIZE_MAX);
}

void Store::allow_up_to(std::size_t nodes) {
  allowed_ = nodes;
  stop_at_ = std::min(allowed_, capacity());
}

Edge Store::make_after_growing(Level level, Edge low, Edge high) {
  if (used_ >= allowed_) throw Overgrown{};
  const std::size_t slots = std::size_t{slot_mask_} + 1;
  budget_.require_room(slots * (sizeof(std::uint32_t) + sizeof(Entry) / slots_per_entry));
  if (slots == most_slots_) throw LimitReached("the decision diagrams outgrew their table");
  grow_tables();
  fill_slots();
  return make(level, low, high);
}

void Store::grow_tables() {
  slot_mask_ = slot_mask_ * 2 + 1;
  if (slot_mask_ + 1 == slots_for_huge_pages) {
    for (const Pages* pages : {&node_pages_, &slot_pages_, &cache_pages_}) pages->prefer_huge();
  }
  allow_up_to(allowed_);
  if (is_large() && slots_per_entry * 2 * (cache_mask_ + 1) > slot_mask_) return;
  // Each entry belongs either where it is or in the new half, so a copy keeps them all.
  std::copy_n(cache_, cache_mask_ + 1, cache_ + cache_mask_ + 1);
  cache_mask_ = cache_mask_ * 2 + 1;
}

void Store::fill_slots() {
  std::fill_n(slots_, std::size_t{slot_mask_} + 1, 0);
  for (std::uint32_t index = 1; index < end_; ++index) {
    const Node& each = nodes_[index];
    if (each.level == free_level) continue;
    const std::uint32_t code = hash(each.level, each.low, each.high);
    std::uint32_t place = code & slot_mask_;
    while (slots_[place] != 0) place = (place + 1) & slot_mask_;
    slots_[place] = (code & ~slot_mask_) | index;
  }
}

void Store::rehash() {
  while (end_ > capacity()) grow_tables();
  std::fill_n(cache_, std::size_t{cache_mask_} + 1, Entry{});
  fill_slots();
}

void Store::collect() {
  std::vector<bool> live(end_);
  live[0] = true;
  std::vector<std::uint32_t> pending;
  const auto reach = [&](std::uint32_t index) {
    if (live[index]) return;
    live[index] = true;
    pending.push_back(index);
  };
  for (std::uint32_t root = 1; root < end_; ++root) {
    if (nodes_[root].handles == 0) continue;
    for (reach(root); !pending.empty();) {
      const Node& each = nodes_[pending.back()];
      pending.pop_back();
      reach(each.low >> 1);
      reach(each.high >> 1);
    }
  }

  const auto is_live = [&](Edge key) { return live[(key << 1) >> 2]; };
  for (Entry* each = cache_; each <= cache_ + cache_mask_; ++each) {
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
  const std::size_t slots = std::size_t{slot_mask_} + 1;
  if ((slots < roomy_slots || used_ > capacity() / (is_large() ? 2 : 3)) && slots < most_slots_ &&
      budget_.has_room(slots * 24))
    grow_tables();
  fill_slots();
}

}  // namespace quia::dd
