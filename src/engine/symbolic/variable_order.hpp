#pragma once

#include "encode/encoding.hpp"

namespace quia::symbolic {

/// Bits that stay side by side in the order, the topmost first.
using Block = std::vector<BitId>;

using VariableOrder = std::vector<Block>;

/// First orders, from the structure of the circuit, for the machine's state bits and the inputs that it or the
/// `roots` read. The most promising comes first.
std::vector<VariableOrder> structural_orders(const Encoding& encoding, const Machine& machine,
                                             const std::vector<Lit>& roots);

}  // namespace quia::symbolic
