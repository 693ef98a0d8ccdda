#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "logic/formula.hpp"
#include "model/domain.hpp"
#include "model/transitions.hpp"

namespace quia {

struct Variable {
  /// An input has a value during a step, and is no part of the state. A frozen variable keeps its first value.
  /// An offer says whether a graph's state has a step by one of some events; it is never shown.
  enum class Role : std::uint8_t { State, Frozen, Input, Offer };

  std::string name;
  Domain domain;
  Role role = Role::State;
  Span span;
  std::string description;
  /// Of an offer.
  EventSet events;

  [[nodiscard]] bool is_input() const { return role == Role::Input; }
};

/// The variable takes the value, or any one of a set. Assignments that apply together have no cycle among them, so
/// they can always be met.
struct Assignment {
  VariableId variable;
  Expr value;
  Span span;
};

struct Constraint {
  Expr condition;
  Span span;
};

struct Restrictions {
  std::vector<Assignment> assignments;
  std::vector<Constraint> constraints;
};

/// One way to take a step. Its assignments give next values.
struct Event {
  std::string name;
  Restrictions step;
  /// Where it can fire. Where runs may end, that is exact: the step can then always be taken.
  Expr guard = true_expr;
  /// The part of the guard that the user wrote.
  Expr condition = true_expr;
  /// The name without the values of its quantified indices.
  std::string family;
  std::vector<std::string> tags;
  /// Whether it has priority, so that a state in which it is enabled is transient.
  bool urgent = false;
  /// Whether weak modalities and equivalences pass over it.
  bool silent = false;
  Span span;

  [[nodiscard]] bool answers_to(std::string_view label) const {
    // A handshake is told by its channel, but formulas see only its tag, `tau`.
    return (label == name && (!silent || tags.empty())) || label == family || std::ranges::count(tags, label) > 0;
  }
};

/// If the trigger holds again and again, so does the response.
struct Compassion {
  Constraint trigger;
  Constraint response;
};

/// A transition system over finite-domain variables. Each step is by one event. A variable that some event assigns
/// keeps its value under the others; one that none assigns is free.
struct System {
  Expressions expressions;
  Formulas formulas;
  std::vector<std::string> symbols;
  std::vector<Variable> variables;

  Restrictions initially;
  Restrictions always;
  std::vector<Constraint> every_step;
  std::vector<Event> events;

  /// Each holds again and again on a fair run. They may speak of the step that leaves a state.
  std::vector<Constraint> justice;
  std::vector<Compassion> compassion;

  /// Whether a run may end at a dead end, which then counts as repeating for ever. If not, only infinite runs count.
  bool runs_may_end = false;
  /// Whether a Boolean variable is written with a sign, as in `Tr+`.
  bool uses_signs = false;
  /// What event_name() has found out. It is first called once the events are all read.
  mutable std::optional<bool> goes_by_tags;

  /// The names and tags of events that were left out, which a formula may still mention.
  std::vector<std::string> switched_off;

  /// Set for a graph or a process. Its first variable is then the state, the others are offers, and its events have
  /// only names.
  std::shared_ptr<Transitions> transitions;
  /// The process to start from, or the state instead.
  std::string process;
  std::optional<StateId> start;

  [[nodiscard]] StateId initial_state() const { return start ? *start : transitions->start(process); }
  /// The values of a graph's variables in a state.
  [[nodiscard]] std::vector<Integer> values_at(StateId state) const;
  /// All but the offers.
  [[nodiscard]] std::size_t shown_variables() const { return transitions ? 1 : variables.size(); }
  [[nodiscard]] EventSet silent_events() const;
  /// What a user calls an event: a rule goes by its tag where every rule has exactly one.
  [[nodiscard]] const std::string& event_name(std::size_t event) const;

  /// Whether one of the events is enabled, or any at all if the set is empty.
  Expr can_move(const EventSet& among = {});

  Expr expression_for(VariableId variable);
  /// For each variable, whether it keeps its value in a step that does not assign it.
  [[nodiscard]] std::vector<bool> inertial_variables() const;
  /// For languages in which a variable that nothing assigns keeps its value.
  void freeze_unassigned();
  /// A value as it is written.
  [[nodiscard]] std::string text(Type type, const Integer& value) const;
  [[nodiscard]] std::string text(const Domain& domain) const;
};

}  // namespace quia
