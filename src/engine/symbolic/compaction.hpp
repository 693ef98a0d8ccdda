#pragma once

#include "base/budget.hpp"
#include "model/system.hpp"

namespace quia::symbolic {

/// Hides the transient states of a system whose runs may end. Each event that is not urgent becomes "it, and then
/// urgent events until none is enabled", and the initial states become the stable states that they lead to.
void compact(System& system, Budget& budget);

}  // namespace quia::symbolic
