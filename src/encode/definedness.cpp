#include "encode/definedness.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/evaluator.hpp"

namespace quia {

void Definedness::check_system() {
  // Where runs may end, a guard that holds promises that the step can be taken.
  if (system_.runs_may_end) return check(system_.initially.constraints);
  for (const Restrictions* restrictions : {&system_.initially, &system_.always}) {
    for (const Assignment& assignment : restrictions->assignments) check(assignment, true_lit);
    check(restrictions->constraints);
  }
  for (std::uint32_t event = 0; event < system_.events.size(); ++event) {
    const Lit fires =
        arithmetic::equal(circuit_, leaves_.selector, arithmetic::constant(event, leaves_.selector.size()));

    for (const Assignment& assignment : system_.events[event].step.assignments) check(assignment, fires);
    check(system_.events[event].step.constraints);
  }
  check(system_.every_step);
  for (const Constraint& constraint : system_.justice) check(constraint.condition);
  for (const auto& [trigger, response] : system_.compassion) {
    check(trigger.condition);
    check(response.condition);
  }
}

void Definedness::check(const std::vector<Constraint>& constraints) {
  const auto may_fail = [&](const Constraint& each) { return blaster_.fault(each.condition) != false_lit; };
  if (std::ranges::none_of(constraints, may_fail)) return;
  // The constraints of one kind are one conjunction, in which a false part hides an undefined one.
  Lit none_false = true_lit;
  for (const auto& [condition, span] : constraints) {
    const Lit fault = blaster_.fault(condition);
    none_false = circuit_.both(none_false, circuit_.either(fault, blaster_.truth(condition)));
  }
  for (const auto& [condition, span] : constraints) {
    if (can_hold(blaster_.fault(condition)))
      refuse_if(circuit_.both(none_false, blaster_.fault(condition)), condition, nullptr);
  }
}

void Definedness::check(const Assignment& assignment, Lit applies) {
  const Lit fault = blaster_.fault(assignment.value);
  const Lit bad = circuit_.either(fault, ~blaster_.fits(assignment.value, assignment.variable));
  refuse_if(circuit_.both(applies, bad), assignment.value, &assignment);
}

bool Definedness::can_hold(Lit bad) {
  if (bad == false_lit) return false;
  // A solver for each question: most are tiny, and a shared one would assign all earlier gates each time.
  solver_ = std::make_unique<Solver>(circuit_, budget_);
  solver_->require(bad);
  for (const std::uint32_t label : circuit_.support(bad)) {
    const Bit& bit = bits_[bit_of(label)];
    if (bit.variable == Bit::no_variable) {
      const Bits last = arithmetic::constant(std::ssize(system_.events) - 1, leaves_.selector.size());
      solver_->require(~arithmetic::less(circuit_, last, leaves_.selector, false));
    } else {
      solver_->require(blaster_.is_code((is_next(label) ? leaves_.next : leaves_.now)[bit.variable], bit.variable));
    }
  }
  return solver_->solve(true_lit);
}

void Definedness::refuse_if(Lit bad, Expr value, const Assignment* assignment) {
  if (!can_hold(bad)) return;
  const auto number = [&](const Bits& bits) {
    Integer code;
    for (auto bit = bits.rbegin(); bit != bits.rend(); ++bit) code = code * 2 + (solver_->value(*bit) ? 1 : 0);
    return code;
  };
  Moment now{{}, static_cast<std::uint32_t>(number(leaves_.selector).small())};
  Valuation next;
  for (VariableId id = 0; id < system_.variables.size(); ++id) {
    now.values.push_back(system_.variables[id].domain.value_at(number(leaves_.now[id])));
    next.push_back(system_.variables[id].domain.value_at(number(leaves_.next[id])));
  }

  Evaluator evaluator(system_.expressions);
  evaluator.at(now, next);
  Remark remark;
  try {
    if (assignment == nullptr) {
      evaluator.value(value);
    } else if (const Variable& target = system_.variables[assignment->variable];
               const auto stray = evaluator.value_outside(value, target.domain)) {
      remark = {assignment->span,
                fmt::format("cannot assign {} to `{}`, whose type is {}", system_.text(Type::integer(), *stray),
                            target.name, system_.text(target.domain)),
                "values do not wrap around, and every value of a type counts, reachable or not"};
    }
  } catch (const InputError& error) {
    remark = error.remark();
  }
  if (remark.message.empty()) throw std::logic_error("the circuit and the evaluator disagree on what is defined");

  constexpr std::size_t most_shown = 12;
  std::string valuation;
  std::size_t shown = 0;
  for (const Expr leaf : system_.expressions.leaves(value)) {
    const Expressions::Node& node = system_.expressions[leaf];
    if (!evaluator.has_read(leaf) || ++shown > most_shown) continue;
    const std::string& name = system_.variables[node.index].name;
    valuation +=
        fmt::format("{}{} = {}", shown == 1 ? ", when " : ", ", node.op == Op::Next ? "next(" + name + ")" : name,
                    system_.text(node.type, evaluator.value(leaf)));
  }
  throw InputError(remark.span, remark.message + valuation + (shown > most_shown ? ", ..." : ""), remark.hint);
}

}  // namespace quia
