#pragma once

#include <bit>

#include "base/graph.hpp"
#include "base/room.hpp"
#include "base/sequences.hpp"

/// What the tables of a search take at once. These throw LimitReached.
namespace quia {

inline void ask_room_to_add(const Sequences& table, const Budget& budget) { ask_room(table.bytes_to_add(), budget); }

/// For an arc.
inline void ask_room_to_add(const Graph& graph, const Budget& budget) {
  if (std::has_single_bit(graph.arc_count())) ask_room(graph.arc_count() * sizeof(Arc), budget);
}

}  // namespace quia
