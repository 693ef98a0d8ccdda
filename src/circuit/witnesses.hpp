#pragma once

#include "base/budget.hpp"
#include "circuit/netlist.hpp"

namespace quia {

/// A witness for the goal without its detours, and without the stretches of steps that it can do without.
/// Throws std::logic_error if it is no witness.
Witness shortened(const Netlist& netlist, Lit goal, Witness witness, Budget& budget);

/// A lasso that is a part of the run, if it comes back to a state after meeting every justice condition.
std::optional<Witness> lasso_in(const Netlist& netlist, Witness run, Budget& budget);

}  // namespace quia
