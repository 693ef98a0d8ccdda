#include "circuit/arithmetic.hpp"

#include <algorithm>

namespace quia::arithmetic {
namespace {

Bits negate_if(Circuit& circuit, Lit condition, const Bits& bits) {
  return mux(circuit, condition, subtract(circuit, Bits(bits.size(), false_lit), bits), bits);
}

}  // namespace

Bits constant(const Integer& value, std::size_t width) {
  Bits bits(width);
  for (unsigned i = 0; i < width; ++i) bits[i] = Lit::of(value.bit(i));
  return bits;
}

Bits resized(Bits bits, std::size_t width, bool is_signed) {
  const Lit fill = is_signed && !bits.empty() ? bits.back() : false_lit;
  bits.resize(width, fill);
  return bits;
}

Bits complement(Bits bits) {
  for (Lit& bit : bits) bit = ~bit;
  return bits;
}

Bits mux(Circuit& circuit, Lit condition, const Bits& then, const Bits& otherwise) {
  Bits bits(then.size());
  for (std::size_t i = 0; i < bits.size(); ++i) bits[i] = circuit.mux(condition, then[i], otherwise[i]);
  return bits;
}

Bits add(Circuit& circuit, const Bits& a, const Bits& b, Lit carry) {
  Bits sum(a.size());
  for (std::size_t i = 0; i < sum.size(); ++i) {
    const Lit differ = circuit.differ(a[i], b[i]);
    sum[i] = circuit.differ(differ, carry);
    carry = circuit.mux(differ, carry, std::min(a[i], b[i]));  // the lesser is the constant, if one is
  }
  return sum;
}

Bits subtract(Circuit& circuit, const Bits& a, const Bits& b) { return add(circuit, a, complement(b), true_lit); }

Bits multiply(Circuit& circuit, const Bits& a, const Bits& b) {
  if (std::ranges::count(a, false_lit) > std::ranges::count(b, false_lit)) return multiply(circuit, b, a);
  Bits product(a.size(), false_lit);
  for (std::size_t i = 0; i < b.size(); ++i) {
    if (b[i] == false_lit) continue;
    Bits row(a.size(), false_lit);
    for (std::size_t j = i; j < a.size(); ++j) row[j] = circuit.both(b[i], a[j - i]);
    product = add(circuit, product, row);
  }
  return product;
}

Division divide(Circuit& circuit, const Bits& a, const Bits& b, bool is_signed) {
  if (is_signed) {
    const Bits dividend = negate_if(circuit, a.back(), a);
    const auto [quotient, remainder] = divide(circuit, dividend, negate_if(circuit, b.back(), b), false);
    return {negate_if(circuit, circuit.differ(a.back(), b.back()), quotient), negate_if(circuit, a.back(), remainder)};
  }
  // Restoring division. The remainder is never wider than the divisor.
  std::size_t width = b.size();
  while (width > 1 && b[width - 1] == false_lit) --width;
  const Bits divisor = resized(b, width + 1, false);
  Bits quotient(a.size());
  Bits remainder(width, false_lit);
  for (std::size_t i = a.size(); i-- > 0;) {
    remainder.insert(remainder.begin(), a[i]);
    quotient[i] = ~less(circuit, remainder, divisor, false);
    remainder = mux(circuit, quotient[i], subtract(circuit, remainder, divisor), remainder);
    remainder.pop_back();
  }
  return {quotient, resized(remainder, a.size(), false)};
}

Bits shift(Circuit& circuit, Bits bits, const Bits& amount, bool left, Lit fill) {
  std::size_t distance = 1;
  for (const Lit stage : amount) {
    Bits moved(bits.size(), fill);
    for (std::size_t i = distance; i < bits.size(); ++i) moved[left ? i : i - distance] = bits[left ? i - distance : i];
    bits = mux(circuit, stage, moved, bits);
    distance = std::min(2 * distance, bits.size());
  }
  return bits;
}

Lit equal(Circuit& circuit, const Bits& a, const Bits& b) {
  Lit result = true_lit;
  for (std::size_t i = 0; i < a.size(); ++i) result = circuit.both(result, circuit.same(a[i], b[i]));
  return result;
}

Lit less(Circuit& circuit, const Bits& a, const Bits& b, bool is_signed) {
  Lit result = false_lit;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const bool is_sign = is_signed && i + 1 == a.size();
    result = circuit.mux(circuit.differ(a[i], b[i]), std::min(~a[i], b[i]) ^ is_sign, result);
  }
  return result;
}

}  // namespace quia::arithmetic
