#pragma once

#include <cstdint>
#include <vector>

#include "base/budget.hpp"
#include "base/pages.hpp"

namespace quia::dd {

/// A node's index, shifted left over a complement bit. The top bit is free, to tag cache keys.
using Edge = std::uint32_t;
using Level = std::uint32_t;

constexpr Edge false_edge = 0;
constexpr Edge true_edge = 1;
constexpr Edge no_edge = ~Edge{0};
constexpr Level terminal_level = 0x7FFF'FFFE;
constexpr Level free_level = 0x7FFF'FFFF;

/// The low edge is never complemented, which makes the form canonical.
struct Node {
  Level level;
  Edge low;  // in a free node: the index of the next free one
  Edge high;
  std::uint32_t handles;
};

/// Thrown out of an operation that makes more nodes than it was allowed.
struct Overgrown {};

/// The memory of a manager: nodes, the table that keeps them unique, and the lossy cache of results.
/// Garbage is collected only between operations, so these need not protect what they hold.
class Store {
 public:
  struct Entry {
    Edge a, b, c, result;
  };

  explicit Store(Budget& budget);

  [[nodiscard]] Node& node(Edge edge) const { return nodes_[edge >> 1]; }
  [[nodiscard]] Level level(Edge edge) const { return node(edge).level; }

  /// Time goes to waiting for memory, so fetches are started as early as their addresses are known.
  template <class... Edges>
  void prefetch(Edges... edges) const {
    (__builtin_prefetch(&node(edges)), ...);
  }

  /// The two cofactors by the variable at `level`, which is not below the edge's own.
  [[nodiscard]] std::pair<Edge, Edge> cofactors(Edge edge, Level level) const {
    const Node& top = node(edge);
    if (top.level != level) return {edge, edge};
    return {top.low ^ (edge & 1), top.high ^ (edge & 1)};
  }

  Edge make(Level level, Edge low, Edge high) {
    if (low == high) return low;
    const Edge complement = low & 1;
    low ^= complement;
    high ^= complement;
    // Above the index, a slot holds spare bits of the hash: most mismatches are seen without fetching a node.
    const std::uint32_t code = hash(level, low, high);
    const std::uint32_t tag = code & ~slot_mask_;
    std::uint32_t place = code & slot_mask_;
    for (std::uint32_t slot = 0; (slot = slots_[place]) != 0; place = (place + 1) & slot_mask_) {
      if ((slot & ~slot_mask_) != tag) continue;
      const Node& known = nodes_[slot & slot_mask_];
      if (known.low == low && known.high == high && known.level == level) return (slot & slot_mask_) << 1 | complement;
    }
    if (used_ >= stop_at_) return make_after_growing(level, low, high) | complement;
    const std::uint32_t index = allocate();
    nodes_[index] = {level, low, high, 0};
    slots_[place] = tag | index;
    return index << 1 | complement;
  }

  /// The cache line for a key. It may hold another key's result, and stays in place while the store grows.
  [[nodiscard]] Entry& entry(Edge a, Edge b, Edge c) const { return cache_[hash(a, b, c) & cache_mask_]; }

  /// Counts one step of recursion against the budget.
  void step() {
    if (++work_ % work_batch == 0) budget_.spend(work_batch);
  }

  /// Takes a node that is in no table. The caller fills it, and calls rehash() before the next make().
  std::uint32_t allocate() {
    ++used_;
    if (free_ == 0) return end_++;
    const std::uint32_t index = free_;
    free_ = nodes_[index].low;
    return index;
  }
  void release(std::uint32_t index) {
    nodes_[index] = {free_level, free_, 0, 0};
    free_ = index;
    --used_;
  }

  /// Frees the nodes that no handle leads to. If time runs out it throws, and frees none.
  void collect();
  /// Empties the tables after nodes were changed in place. It does not throw.
  void rehash();
  /// Throws LimitReached unless the memory would let the tables double.
  void require_room_to_grow() const;
  /// Makes operations throw Overgrown when this many nodes are in use.
  void allow_up_to(std::size_t nodes);

  /// Nodes in use, garbage included.
  [[nodiscard]] std::size_t used() const { return used_; }
  /// How many fit before the tables must grow. Large ones are filled further, to put off doubling them.
  [[nodiscard]] std::size_t capacity() const { return slot_count() / 8 * (is_large() ? 7 : 5); }
  [[nodiscard]] bool is_crowded() const { return used_ > capacity() / 4 * 3; }
  /// Whether memory has begun to matter more than the last bit of speed.
  [[nodiscard]] bool is_large() const { return slot_mask_ >= (1U << 21) - 1; }
  /// One past the highest index in use.
  [[nodiscard]] std::uint32_t end() const { return end_; }
  [[nodiscard]] Budget::Work work() const { return work_; }
  [[nodiscard]] Budget& budget() const { return budget_; }

  static std::uint32_t hash(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    const std::uint64_t mixed = ((std::uint64_t{b} << 32 | c) ^ (a * 0xD6E8'FEB8'6659'FD93)) * 0x9E37'79B9'7F4A'7C15;
    return static_cast<std::uint32_t>((mixed ^ (mixed >> 32)) * 0xD6E8'FEB8'6659'FD93 >> 32);
  }

 private:
  static constexpr Budget::Work work_batch = 1024;
  static constexpr std::uint32_t first_slots = 1 << 13;
  static constexpr std::size_t slots_per_entry = 2;

  Edge make_after_growing(Level level, Edge low, Edge high);
  [[nodiscard]] std::size_t slot_count() const { return std::size_t{slot_mask_} + 1; }
  [[nodiscard]] bool may_grow(std::size_t bytes_per_slot) const;
  void grow_tables();
  void clear_slots();
  void fill_slots();

  Budget& budget_;
  std::size_t most_slots_;
  Pages node_pages_;
  Pages slot_pages_;
  Pages cache_pages_;
  Node* nodes_;
  std::uint32_t* slots_;
  Entry* cache_;
  std::uint32_t slot_mask_ = first_slots - 1;
  std::uint32_t cache_mask_ = first_slots / slots_per_entry - 1;
  std::uint32_t end_ = 1;
  std::uint32_t free_ = 0;
  std::size_t used_ = 1;
  std::size_t allowed_ = SIZE_MAX;
  /// The lesser of capacity and allowance. It is zero while some nodes are not in their slots: the next make() that
  /// misses puts them there, and that can be interrupted.
  std::size_t stop_at_ = 0;
  Budget::Work work_ = 0;
};

}  // namespace quia::dd
