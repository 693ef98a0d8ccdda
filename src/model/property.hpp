#pragma once

#include <functional>
#include <optional>
#include <string>

#include "logic/formula.hpp"
#include "logic/patterns/catalogue.hpp"

namespace quia {

/// A way in which two systems can behave alike.
struct Likeness {
  enum class Kind : std::uint8_t { Bisimulation, Simulation, Traces };

  Kind kind = Kind::Bisimulation;
  bool weak = false;
  /// Whether the second need only do all that the first does.
  bool one_way = false;
};

/// A question about a model.
struct Property {
  enum class Question : std::uint8_t {
    Branching,  ///< CTL: does the formula hold in every fair initial state?
    Linear,     ///< LTL: does it hold on every fair run?
    Invariant,  ///< does its one atom hold in every reachable state, or on every step, fair or not?
    Least,      ///< the fewest steps from the formula to the goal
    Most,       ///< the most steps from the formula until the goal is first met
    Alike,      ///< does the process behave like the other?
    Supremum,   ///< of each measured term, over the timed states that satisfy the formula
    Infimum,
    Bounds,
  };

  Question question = Question::Branching;
  /// The keyword's family: ctl, ltl, psl, invariant, compute, mu, query or equivalence.
  std::string kind;
  std::string name;
  /// The module instance that it belongs to, unless that is the main one.
  std::string instance;
  Span span;
  /// As it reads, where the file has it escaped or broken into lines.
  std::string text;
  const Formula* formula = nullptr;
  const Formula* goal = nullptr;
  /// Of a sentence, with the atom of each slot unless it is a branching one. One that an observer watches has no
  /// formula.
  std::shared_ptr<const patterns::Requirement> requirement;
  std::vector<Expr> slots;
  /// Whether it shares its verdict with the one before it.
  bool is_further_instance = false;
  /// Terms of a network.
  std::vector<std::uint32_t> measured;
  /// Whether an invariant is judged on steps, which a dead end has none of.
  bool on_steps = false;
  /// The CCS process that it is about, if it names one.
  std::string process;
  std::string other_process;
  Likeness likeness;
  /// Offers the formula with one subformula after another made as hard to satisfy as can be, outermost first. The parts
  /// of a subformula are passed over if the visit returns true.
  using Visit = std::function<bool(Span subformula, const Formula* strengthened)>;
  std::function<void(const Visit&)> strengthen;
  /// Why it could not be read. That matters only once somebody asks for it to be checked.
  std::optional<Remark> error;
  std::vector<Remark> warnings;

  [[nodiscard]] std::vector<Expr> atoms() const {
    std::vector<Expr> all = formula != nullptr ? atoms_of(*formula) : std::vector<Expr>{};
    for (const Expr atom : goal != nullptr ? atoms_of(*goal) : std::vector<Expr>{}) all.push_back(atom);
    return all;
  }
};

}  // namespace quia
