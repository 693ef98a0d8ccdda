#pragma once

#include "engine/symbolic/space.hpp"

namespace quia::symbolic {

/// Tries to show that each of the states can reach the goal through `way`, by moving them all at once under fixed
/// preferences among the model's choices. Runs that choose alike tend to merge, as under a synchronising word, so these
/// sets shrink where those of a backward search grow. False means nothing.
bool can_be_steered(Space& space, const Machine& machine, Bdd states, const Bdd& way, const Bdd& goal);

}  // namespace quia::symbolic
