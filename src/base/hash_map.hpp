#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

namespace quia {

/// Open-addressed: an insertion invalidates references into the map.
template <class Key, class Value>
using HashMap = boost::unordered_flat_map<Key, Value>;

template <class Key>
using HashSet = boost::unordered_flat_set<Key>;

/// Looks a key up, or computes and stores its value. The computation may use the map too.
template <class Map, class Compute>
typename Map::mapped_type memoized(Map& map, const typename Map::key_type& key, const Compute& compute) {
  if (const auto known = map.find(key); known != map.end()) return known->second;
  return map.emplace(key, compute()).first->second;
}

}  // namespace quia
