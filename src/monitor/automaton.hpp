#pragma once

#include <map>
#include <memory>

#include "circuit/solver.hpp"
#include "monitor/monitor.hpp"

namespace quia {

/// The tableau of an LTL formula as an automaton, for models whose states are listed. It accepts the violations, and
/// is built only as far as it is asked. State 0 is initial.
class Automaton {
 public:
  struct Transition {
    std::uint32_t target;
    /// Which justice conditions it meets.
    std::vector<bool> justice;
  };

  Automaton(const System& system, const Formula& ltl, Budget& budget);

  /// What a letter gives values to, as expressions of the model. Those that speak of a step are split until no
  /// connective is left.
  [[nodiscard]] const std::vector<Expr>& atoms() const { return atoms_; }
  [[nodiscard]] std::size_t justice_count() const { return monitor_.justice.size(); }
  /// Whether every run from this state is accepted.
  [[nodiscard]] bool is_done(std::uint32_t state) const;
  std::vector<Transition> transitions(std::uint32_t state, const std::vector<bool>& letter);

 private:
  const Formula* copy(const Formula& formula);
  Expr copy(Expr atom);

  const Expressions& source_;
  std::vector<Expr> atoms_;
  System letters_;  // a free variable for each atom
  HashMap<std::uint32_t, const Formula*> copies_;
  std::unique_ptr<Encoding> encoding_;
  Monitor monitor_;
  std::vector<bool> is_obligation_;
  std::unique_ptr<Solver> solver_;
  std::vector<std::vector<bool>> states_;
  std::map<std::vector<bool>, std::uint32_t> numbers_;
};

}  // namespace quia
