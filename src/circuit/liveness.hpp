#pragma once

#include "circuit/netlist.hpp"

namespace quia {

/// These turn the search for a fair cycle into goals. Their own inputs come last.

/// One goal: to come back fairly to a state that was saved (Biere, Artho and Schuppan, FMICS 2002).
Netlist with_saved_state(Netlist netlist);

/// Goal k is to meet all the justice conditions k + 1 times over. If any goal is out of reach, there is no fair cycle
/// (Claessen and Sörensson, FMCAD 2012).
Netlist with_counted_rounds(Netlist netlist, std::size_t goals);

}  // namespace quia
