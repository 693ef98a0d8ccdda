#include "model/replay.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/evaluator.hpp"

namespace quia {
namespace {

class Replay {
 public:
  Replay(const System& system, const Run& run)
      : system_(system), run_(run), evaluator_(system.expressions), inertial_(system.inertial_variables()) {}

  /// These throw InputError at the first thing that is broken.
  void check_state(std::size_t step, bool initial) {
    const Moment& moment = run_.moments[step];
    for (VariableId id = 0; id < system_.variables.size(); ++id) {
      const Variable& variable = system_.variables[id];
      if (!variable.is_input()) check_domain(variable, moment.values[id]);
    }
    evaluator_.at(moment, moment.values);
    check(system_.always, moment.values);
    if (initial) check(system_.initially, moment.values);
  }

  void check_step_into(std::size_t step) {
    const Moment& before = run_.moments[step - 1];
    const Valuation& after = run_.moments[step].values;
    const Event& event = system_.events[before.event];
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
    evaluator_.at(before, after);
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
  Evaluator evaluator_;
  std::vector<bool> inertial_;
};

}  // namespace

std::optional<Mismatch> replay(const System& system, const Run& run, Budget& budget, bool continues) {
  Replay checks(system, run);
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

std::optional<Mismatch> check_fairness(const System& system, const Run& run, bool compassion) {
  Evaluator evaluator(system.expressions);
  const auto recurs = [&](const Constraint& constraint) {
    for (std::size_t step = *run.loop; step + 1 < run.moments.size(); ++step) {
      evaluator.at(run.moments[step], run.moments[step + 1].values);
      if (evaluator.holds(constraint.condition)) return true;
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
  return std::nullopt;
}

}  // namespace quia
