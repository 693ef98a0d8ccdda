#pragma once

#include "encode/encoding.hpp"

namespace quia {

/// Turns a system's assignments and constraints into rules, and finds the definitions that hide among constraints.
class Encoding::Builder {
 public:
  explicit Builder(Encoding& encoding);
  Machine build();

 private:
  struct Definition {
    BitId bit;
    Lit function;
  };

  Lit meets(const Assignment& assignment);
  [[nodiscard]] bool is_choice(const Assignment& assignment) const;
  std::vector<Lit> conjuncts(const std::vector<Constraint>& constraints);
  [[nodiscard]] std::vector<BitId> bits_of(VariableId variable) const;
  void add_rules(const Assignment& assignment, std::vector<Rule>& rules);

  /// Reads a conjunct as `leaf <-> function`, for a leaf whose label is `eligible` and a function whose labels are
  /// `allowed`.
  template <class Eligible, class Allowed>
  std::optional<Definition> definition_in(Lit conjunct, const Eligible& eligible, const Allowed& allowed) const;
  void eliminate(Substitution& elimination, const Definition& definition);
  void eliminate_assigned();
  void eliminate_constrained();
  Action action(std::size_t event);
  void find_functions(Action& action) const;

  Encoding& encoding_;
  System& system_;
  Circuit& circuit_;
  Blaster& blaster_;
  Substitution prime_;
  std::vector<bool> inertial_;          // by variable
  std::vector<bool> eliminated_;        // by bit
  std::vector<Rule> shared_;            // rules of every event
  std::vector<std::vector<Rule>> own_;  // by event
  std::vector<Lit> invariants_;         // from INVAR
  std::vector<BitId> free_;             // written by every event
};

}  // namespace quia
