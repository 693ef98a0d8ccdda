#pragma once

#include <optional>
#include <string>

#include "logic/formula.hpp"

namespace quia {

/// A question about a model.
struct Property {
  enum class Question : std::uint8_t {
    Branching,  ///< CTL: does the formula hold in every fair initial state?
    Linear,     ///< LTL: does it hold on every fair run?
    Invariant,  ///< does its one atom hold in every reachable state, or on every step, fair or not?
    Least,      ///< the fewest steps from the formula to the goal
    Most,       ///< the most steps from the formula until the goal is first met
  };

  Question question = Question::Branching;
  /// The keyword's family: ctl, ltl, psl, invariant or compute.
  std::string kind;
  std::string name;
  /// The module instance that it belongs to, unless that is the main one.
  std::string instance;
  Span span;
  const Formula* formula = nullptr;
  const Formula* goal = nullptr;
  /// Whether an invariant is judged on steps, which a dead end has none of.
  bool on_steps = false;
  /// Why it could not be read. That matters only once somebody asks for it to be checked.
  std::optional<Remark> error;

  [[nodiscard]] std::vector<Expr> atoms() const {
    std::vector<Expr> all = atoms_of(*formula);
    for (const Expr atom : goal != nullptr ? atoms_of(*goal) : std::vector<Expr>{}) all.push_back(atom);
    return all;
  }
};

}  // namespace quia
