#include "model/system.hpp"

namespace quia {

Expr System::expression_for(VariableId variable) {
  return expressions.variable(variable, variables[variable].domain.type(), variables[variable].is_input());
}

Expr System::can_move(const EventSet& among) {
  Expr any = false_expr;
  for (std::size_t event = 0; event < events.size(); ++event) {
    if (among.empty() || among[event]) any = expressions.either(any, events[event].guard);
  }
  return any;
}

std::vector<bool> System::inertial_variables() const {
  std::vector<bool> inertial;
  for (const Variable& variable : variables) inertial.push_back(variable.role == Variable::Role::Frozen);
  for (const Event& event : events) {
    for (const Assignment& assignment : event.step.assignments) inertial[assignment.variable] = true;
  }
  return inertial;
}

void System::freeze_unassigned() {
  const std::vector<bool> inertial = inertial_variables();
  for (VariableId id = 0; id < variables.size(); ++id) {
    if (!inertial[id]) variables[id].role = Variable::Role::Frozen;
  }
}

std::string System::text(Type type, const Integer& value) const {
  if (type.sort == Sort::Boolean) return value == 0 ? "FALSE" : "TRUE";
  if (type.sort != Sort::Word) return value >= first_symbol ? symbols[value.small() - first_symbol] : value.to_string();
  const std::string prefix = (type.is_signed ? "0sd" : "0ud") + std::to_string(type.width) + "_";
  return value < 0 ? "-" + prefix + (0 - value).to_string() : prefix + value.to_string();
}

std::string System::text(const Domain& domain) const {
  if (domain.list().empty() && domain.type().sort != Sort::Integer) return domain.type().name();
  if (domain.list().empty())
    return domain.value_at(0).to_string() + ".." + domain.value_at(domain.size() - 1).to_string();
  std::string listed;
  for (const std::int64_t value : domain.list()) listed += (listed.empty() ? "{" : ", ") + text(domain.type(), value);
  return listed + "}";
}

}  // namespace quia
