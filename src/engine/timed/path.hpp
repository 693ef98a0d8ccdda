#pragma once

#include "engine/timed/interpreter.hpp"
#include "model/timed/run.hpp"

namespace quia::timed {

/// A move, or none, and the stay that follows it.
struct Leg {
  Move move;
  Region guard;
  std::vector<ClockUpdate> updates;
  /// What holds as the stay begins, and as it ends.
  Region entry;
  Region exit;
  bool waits = false;
  std::vector<ClockId> stopped;
};

/// A run whose delays are still to be chosen. Its first leg has no move.
struct Path {
  std::vector<std::int32_t> start;
  std::vector<Leg> legs;
  /// It ends in one of these; if there are none, anywhere.
  std::vector<Region> ends;
  Run::End end = Run::End::Open;
  /// The first leg of the loop, and the one with which the query's `lasting` begins.
  std::optional<std::size_t> loop;
  std::size_t trigger = 0;
};

/// Chooses exact delays, each as short as it can be, and tells whether time can pass in the loop. Only with stopwatches
/// can a path that a search has found have none.
std::optional<Run> schedule(const Path& path, Budget& budget);

}  // namespace quia::timed
