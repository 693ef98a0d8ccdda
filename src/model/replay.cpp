#include "model/replay.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/evaluator.hpp"

namespace quia {
namespace {

class Replay {
 public:
  Replay(const System& system, const Run& run, const PathMode* mode)
      : system_(system),
        run_(run),
        mode_(mode),
        evaluator_(system.expressions),
        inertial_(system.inertial_variables()) {}

  /// These throw InputError at the first thing that is broken.
  void check_state(std::size_t step, bool initial) {
    const Moment& moment = run_.moments[step];
    for (VariableId id = 0; id < system_.variables.size(); ++id) {
      const Variable& variable = system_.variables[id];
      if (!variable.is_input()) check_domain(variable, moment.values[id]);
    }
    if (system_.transitions && initial && state_of(moment.values) != system_.initial_state())
      throw InputError({}, "this is not the initial state");
    evaluator_.at(moment, moment.values);
    check(system_.always, moment.values);
    if (initial) check(system_.initially, moment.values);
  }

  void check_step_into(std::size_t step) {
    const Moment& before = run_.moments[step - 1];
    const Valuation& after = run_.moments[step].values;
    evaluator_.at(before, after);
    if (before.event == Moment::stutter) return check_stutter(before, before.values == after);
    const Event& event = system_.events[before.event];
    if (!is_allowed(before.event) || !evaluator_.holds(event.guard))
      throw InputError(event.span, fmt::format("{} is not enabled", event.name));
    if (system_.transitions) return check_arc(state_of(before.values), {before.event, state_of(after)});
    std::vector<bool> keeps = inertial_;
    for (const Assignment& assignment : event.step.assignments) keeps[assignment.variable] = false;
    for (VariableId id = 0; id < system_.variables.size(); ++id) {
      const Variable& variable = system_.variables[id];
      if (variable.is_input()) check_domain(variable, before.values[id]);
      if (keeps[id] && before.values[id] != after[id]) {
        throw InputError(variable.span,
                         fmt::format("`{}` changes, but nothing in this step assigns it", variable.name));
      }
    }
    check(event.step, after);
    check(system_.every_step);
  }

  void check_loop() const {
    if (*run_.loop + 1 >= run_.moments.size()) throw InputError({}, "the loop does not go back to an earlier step");
    for (VariableId id = 0; id < system_.variables.size(); ++id) {
      const Variable& variable = system_.variables[id];
      if (variable.is_input() || std::ranges::binary_search(run_.drifting, id)) continue;
      if (run_.moments[*run_.loop].values[id] != run_.moments.back().values[id]) {
        throw InputError({},
                         fmt::format("the loop does not close: `{}` differs from step {}", variable.name, *run_.loop));
      }
    }
  }

 private:
  [[nodiscard]] bool is_allowed(std::size_t event) const { return mode_ == nullptr || mode_->events[event]; }

  static StateId state_of(const Valuation& values) { return static_cast<StateId>(values.front().small()); }

  void check_arc(StateId from, Arc arc) const {
    if (std::ranges::count(system_.transitions->moves(from), arc) == 0)
      throw InputError({}, fmt::format("no step by {} leads to this state", system_.events[arc.label].name));
  }

  bool is_enabled(std::size_t event, const Moment& moment) {
    if (!system_.transitions) return evaluator_.holds(system_.events[event].guard);
    return std::ranges::count(system_.transitions->moves(state_of(moment.values)), event, &Arc::label) > 0;
  }

  void check_stutter(const Moment& moment, bool unchanged) {
    if (!system_.runs_may_end || !unchanged) throw InputError({}, "only a dead end can repeat by itself");
    for (std::size_t index = 0; index < system_.events.size(); ++index) {
      const Event& event = system_.events[index];
      if (is_allowed(index) && is_enabled(index, moment))
        throw InputError(event.span, fmt::format("this is no dead end: {} is enabled", event.name));
    }
  }

  void check_domain(const Variable& variable, const Integer& value) const {
    if (variable.domain.code_of(value)) return;
    throw InputError(variable.span,
                     fmt::format("`{}` has a value outside {}", variable.name, system_.text(variable.domain)));
  }

  void check(const std::vector<Constraint>& constraints) {
    // As within one conjunction, a false constraint hides an error in another.
    std::optional<InputError> undefined;
    for (const Constraint& constraint : constraints) {
      try {
        if (evaluator_.holds(constraint.condition)) continue;
      } catch (const InputError& error) {
        undefined = error;
        continue;
      }
      throw InputError(constraint.span, "this constraint is false");
    }
    if (undefined) throw InputError(*undefined);
  }

  void check(const Restrictions& restrictions, const Valuation& values) {
    for (const auto& [id, value, span] : restrictions.assignments) {
      if (evaluator_.offers(value, values[id])) continue;
      const Variable& variable = system_.variables[id];
      throw InputError(span, fmt::format("this assignment cannot give `{}` the value {}", variable.name,
                                         system_.text(variable.domain.type(), values[id])));
    }
    check(restrictions.constraints);
  }

  const System& system_;
  const Run& run_;
  const PathMode* mode_;
  Evaluator evaluator_;
  std::vector<bool> inertial_;
};

}  // namespace

std::optional<Mismatch> replay(const System& system, const Run& run, Budget& budget, bool continues,
                               const PathMode* mode) {
  Replay checks(system, run, mode);
  std::size_t step = 0;
  try {
    for (checks.check_state(0, !continues); step + 1 < run.moments.size();) {
      budget.spend(system.expressions.size());
      checks.check_state(++step, false);
      checks.check_step_into(step);
    }
    if (run.loop) checks.check_loop();
  } catch (const InputError& error) {
    return Mismatch{step, error.what(), error.remark().span};
  }
  return std::nullopt;
}

std::optional<Mismatch> check_fairness(const System& system, const Run& run, bool compassion, const PathMode* mode) {
  Evaluator evaluator(system.expressions);
  const auto recurs = [&](const Constraint& constraint, const EventSet& events = {}) {
    for (std::size_t step = *run.loop; step + 1 < run.moments.size(); ++step) {
      evaluator.at(run.moments[step], run.moments[step + 1].values);
      if (evaluator.holds(constraint.condition)) return true;
      if (!events.empty() && events[std::min<std::size_t>(run.moments[step].event, events.size() - 1)]) return true;
    }
    return false;
  };
  const auto unmet = [&](const Constraint& constraint) {
    return Mismatch{*run.loop, "the loop never meets this fairness constraint", constraint.span};
  };
  for (const Constraint& constraint : system.justice) {
    if (!recurs(constraint)) return unmet(constraint);
  }
  for (const auto& [trigger, response] : system.compassion) {
    if (compassion && recurs(trigger) && !recurs(response)) return unmet(response);
  }
  if (mode == nullptr) return std::nullopt;
  const auto is_met = [&](const PathMode::Condition& each, bool if_temporal) {
    return each.states->is_temporal() ? if_temporal : recurs({each.states->atom}, each.events);
  };
  for (const PathMode::Condition& condition : mode->justice) {
    if (!is_met(condition, true)) return unmet({});
  }
  for (const auto& [trigger, response] : mode->compassion) {
    if (is_met(trigger, false) && !is_met(response, true)) return unmet({});
  }
  return std::nullopt;
}

}  // namespace quia
