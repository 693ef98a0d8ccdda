#pragma once

#include <optional>

#include "circuit/circuit.hpp"

namespace quia {

/// Functions for the leaves under which the relation holds, given that it always can. Each follows its input where the
/// relation leaves it free, so every solution is had by some inputs (Jiang, Lin and Hung, ICCAD 2009). Nothing if they
/// would be large.
std::optional<std::vector<Lit>> determinised(Circuit& circuit, Lit relation, std::span<const Lit> leaves,
                                             std::span<const Lit> inputs);

}  // namespace quia
