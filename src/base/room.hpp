#pragma once

#include <vector>

#include "base/budget.hpp"
#include "base/hash_map.hpp"

namespace quia {

/// A table that doubles takes its memory between two of the budget's surveys, so a large one asks first.
/// These throw LimitReached.
inline void ask_room(std::size_t bytes, const Budget& budget) {
  constexpr std::size_t too_little_to_matter = 1 << 18;
  if (bytes > too_little_to_matter) budget.require_room(bytes);
}

/// Only the pages that the items move to are touched.
template <class T, class Allocator>
void ask_room_to_add(const std::vector<T, Allocator>& items, const Budget& budget) {
  if (items.size() == items.capacity()) ask_room(items.size() * sizeof(T), budget);
}

template <class Key, class Value, class Hash>
void ask_room_to_add(const boost::unordered_flat_map<Key, Value, Hash>& map, const Budget& budget) {
  if (map.size() == map.max_load()) ask_room(2 * map.bucket_count() * (sizeof(std::pair<Key, Value>) + 1), budget);
}

}  // namespace quia
