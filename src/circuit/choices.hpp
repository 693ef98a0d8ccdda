#pragma once

#include <functional>

#include "base/budget.hpp"
#include "circuit/circuit.hpp"

namespace quia {

/// Values of a circuit's gates in Kleene's logic. Leaves are unknown until they are set.
class Ternary {
 public:
  static constexpr std::uint8_t unknown = 2;

  explicit Ternary(const Circuit& circuit) : circuit_(circuit), values_(circuit.size(), unknown) { values_[0] = 0; }

  [[nodiscard]] std::uint8_t operator[](Lit lit) const {
    const std::uint8_t value = values_[lit.gate()];
    return value == unknown ? unknown : value ^ (lit.code & 1);
  }
  void set(Lit leaf, std::uint8_t value) { values_[leaf.gate()] = value; }

  /// Each gate comes after its operands, and none is a leaf.
  void update(const std::vector<Lit>& gates) {
    for (const Lit lit : gates) {
      const std::array<Lit, 3>& in = circuit_.gate(lit).in;
      const std::uint8_t then = (*this)[in[1]];
      const std::uint8_t otherwise = (*this)[in[2]];
      const std::uint8_t condition = (*this)[in[0]];
      values_[lit.gate()] = condition == 1 || then == otherwise ? then : condition == 0 ? otherwise : unknown;
    }
  }

 private:
  const Circuit& circuit_;
  std::vector<std::uint8_t> values_;
};

/// The ways to choose some leaves so that a condition holds, found by backtracking. For few leaves that is far
/// quicker than to call a SAT solver for each.
class Choices {
 public:
  /// The first `needed` leaves are always chosen; the rest only until the condition and the outputs are known.
  Choices(const Circuit& circuit, Lit condition, std::vector<Lit> outputs, std::vector<Lit> leaves, std::size_t needed,
          const Budget& budget);

  /// All other leaves have been set.
  void for_each(Ternary& values, Budget& budget, const std::function<void()>& visit) const;

 private:
  void choose(std::size_t depth, Ternary& values, Budget& budget, const std::function<void()>& visit) const;

  Lit condition_;
  std::vector<Lit> outputs_;
  std::vector<Lit> leaves_;
  std::size_t needed_;
  std::vector<Lit> condition_gates_;
  std::vector<Lit> output_gates_;
  std::vector<std::vector<Lit>> dependents_;  // by leaf
};

}  // namespace quia
