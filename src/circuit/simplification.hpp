#pragma once

#include "base/budget.hpp"
#include "circuit/netlist.hpp"

namespace quia {

/// These take and give trimmed netlists, with the same inputs and the same goals.

/// What needs no SAT: constant latches, latches with one function, and steps after which no goal can be met.
Netlist simplified(Netlist netlist, Budget& budget);
/// Merges the latches and gates that random runs cannot tell apart, where induction proves them equal (van Eijk, 2000).
Netlist swept(const Netlist& netlist, Budget& budget);

}  // namespace quia
