#pragma once

#include <algorithm>
#include <limits>
#include <optional>

#include "circuit/circuit.hpp"
#include "logic/expression.hpp"

namespace quia {

using BitId = std::uint32_t;

/// One Boolean variable of an encoded system.
struct Bit {
  /// The event selector and monitors' bits belong to no variable.
  static constexpr VariableId no_variable = std::numeric_limits<VariableId>::max();

  Lit now;
  Lit next;
  VariableId variable = no_variable;
  /// Zero for the least significant bit of the variable's code.
  std::uint32_t weight = 0;
  bool is_input = false;
};

/// A leaf's label names its bit, and whether it is the value after the step.
constexpr BitId bit_of(std::uint32_t label) { return label / 2; }
constexpr bool is_next(std::uint32_t label) { return label % 2 == 1; }

/// A condition on a step.
struct Rule {
  Lit holds;
  /// The bits that the rule chooses. Whatever the rest of the step is, some choice meets the rule, so it never blocks
  /// a run, and matters only if these bits do. A rule that sets nothing is a true constraint.
  std::vector<BitId> sets;
  /// The next value of the one bit that it sets, if there is no choice.
  std::optional<Lit> function;
};

/// An event as bits. Its rules mention neither the selector nor the next value of a bit that it does not write.
struct Action {
  std::vector<Rule> rules;
  /// Sorted. All other state bits keep their values.
  std::vector<BitId> writes;
};

/// A system as a circuit: what the engines see.
struct Machine {
  /// Sorted.
  std::vector<BitId> state;
  std::vector<Lit> initial;
  /// What every state meets, reachable or not.
  std::vector<Lit> invariant;
  std::vector<Action> actions;
  /// Conditions on steps.
  std::vector<Lit> justice;

  /// Whether every state has a successor, by construction.
  [[nodiscard]] bool is_total() const {
    const auto sets_something = [](const Rule& rule) { return !rule.sets.empty(); };
    return std::ranges::any_of(actions,
                               [&](const Action& action) { return std::ranges::all_of(action.rules, sets_something); });
  }
};

}  // namespace quia
