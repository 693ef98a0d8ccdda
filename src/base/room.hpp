#pragma once

#include <bit>
#include <vector>

#include "base/graph.hpp"
#include "base/hash_map.hpp"
#include "base/sequences.hpp"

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

/// For a key that may be there already. To ask takes microseconds, and a full table can be looked into for long.
template <class Key, class Value, class Hash>
void ask_room_to_add(const boost::unordered_flat_map<Key, Value, Hash>& map, const std::type_identity_t<Key>& key,
                     const Budget& budget) {
  if (map.size() == map.max_load() && !map.contains(key)) ask_room_to_add(map, budget);
}

inline void ask_room_to_add(const Sequences& table, const Budget& budget) { ask_room(table.bytes_to_add(), budget); }

/// For words that may be there already.
inline void ask_room_to_add(const Sequences& table, Sequences::Words words, const Budget& budget) {
  if (table.bytes_to_add() > 0 && !table.find(words)) ask_room_to_add(table, budget);
}

/// For an arc.
inline void ask_room_to_add(const Graph& graph, const Budget& budget) {
  if (std::has_single_bit(graph.arc_count())) ask_room(graph.arc_count() * sizeof(Arc), budget);
}

/// The place of a key among the items, to which `item` is added if the key is new.
template <class Map, class Items>
typename Map::mapped_type numbered(Map& places, const typename Map::key_type& key, Items& items,
                                   const typename Items::value_type& item, const Budget& budget) {
  if (const auto known = places.find(key); known != places.end()) return known->second;
  ask_room_to_add(places, budget);
  ask_room_to_add(items, budget);
  items.push_back(item);
  return places.emplace(key, items.size() - 1).first->second;
}

}  // namespace quia
