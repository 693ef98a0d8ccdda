#pragma once

#include "engine/engine.hpp"

namespace quia::causes {

/// The graph in which causes are sought: a listing, perhaps with a memory of what a property has seen so far.
struct Arena {
  std::shared_ptr<const Graph> graph;
  std::vector<StateId> initial;
  BitSet effect;
  /// By state, unless the graph is the listing's own: its state there, and a number for its memory.
  std::vector<StateId> origins;
  std::vector<std::uint32_t> memories;
  /// Whether the effect includes a point of no return.
  bool is_about_liveness = false;

  [[nodiscard]] StateId origin(StateId state) const { return origins.empty() ? state : origins[state]; }
};

Arena arena_of(const Survey& survey, const Formula& effect);

/// For `AG p` or `G p` about states alone, the states that break it; otherwise null.
const Formula* violation_of(System& system, const Property& property);

/// The effect is that the property has been violated, or can no longer be met. With a `loop`, it is instead that the
/// run is in one of those states, with something still owed.
Arena arena_of(const Survey& survey, System& system, const Property& property, const BitSet* loop);

}  // namespace quia::causes
