#pragma once

#include <vector>

#include "base/integer.hpp"
#include "circuit/circuit.hpp"

/// Fixed-width arithmetic on vectors of literals. Operands have equal widths, and results wrap.
namespace quia::arithmetic {

/// Least significant bit first.
using Bits = std::vector<Lit>;

Bits constant(const Integer& value, std::size_t width);
/// Cuts, or extends with the sign or with zeros.
Bits resized(Bits bits, std::size_t width, bool is_signed);
Bits complement(Bits bits);
Bits mux(Circuit& circuit, Lit condition, const Bits& then, const Bits& otherwise);

Bits add(Circuit& circuit, const Bits& a, const Bits& b, Lit carry = false_lit);
Bits subtract(Circuit& circuit, const Bits& a, const Bits& b);
Bits multiply(Circuit& circuit, const Bits& a, const Bits& b);

struct Division {
  Bits quotient;
  Bits remainder;
};
/// Truncates toward zero. The result for a zero divisor is arbitrary.
Division divide(Circuit& circuit, const Bits& a, const Bits& b, bool is_signed);

/// The amount is unsigned and of any width. Vacated bits become `fill`.
Bits shift(Circuit& circuit, Bits bits, const Bits& amount, bool left, Lit fill);

Lit equal(Circuit& circuit, const Bits& a, const Bits& b);
Lit less(Circuit& circuit, const Bits& a, const Bits& b, bool is_signed);

}  // namespace quia::arithmetic
