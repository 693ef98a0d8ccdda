#pragma once

#include <string>

#include "engine/fixpoint/ctl.hpp"

/// The least and the greatest number of steps from one set to another (Campos, Clarke, Marrero, Minea and Hiraishi,
/// RTSS 1994), with NuSMV's answers for the odd cases. The universe must be the reachable states.
namespace quia::fixpoint {

template <class Space, class Set = typename Space::Set>
std::string least_delay(Space& space, Ctl<Space>& ctl, const Set& start, const Set& goal) {
  Wave<Space> wave(space, Direction::Forward, start, ctl.fair());
  while (!wave.closed() && !wave.frontier().intersects(goal)) wave.advance();
  return wave.closed() ? "infinity" : std::to_string(wave.depth());
}

template <class Space, class Set = typename Space::Set>
std::string greatest_delay(Space& space, Ctl<Space>& ctl, const Set& start, const Set& goal) {
  const Set& counted = ctl.fair().empty() ? space.universe() : ctl.fair();
  if (!start.intersects(counted) || !goal.intersects(counted)) return "undefined";
  Set waiting = ctl.fair() - goal;
  std::size_t steps = 0;
  for (; waiting.intersects(start); ++steps) {
    const Set longer = waiting & space.predecessors(waiting);
    if (longer == waiting) return "infinity";
    waiting = longer;
  }
  return std::to_string(steps);
}

}  // namespace quia::fixpoint
