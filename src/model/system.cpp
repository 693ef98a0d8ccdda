#include "model/system.hpp"

namespace quia {

Expr System::expression_for(VariableId variable) {
  return expressions.variable(variable, variables[variable].domain.type(), variables[variable].is_input());
}

std::vector<Integer> System::values_at(StateId state) const {
  std::vector<Integer> values{state};
  const std::span<const Arc> arcs = variables.size() > 1 ? transitions->moves(state) : std::span<const Arc>();
  for (std::size_t id = 1; id < variables.size(); ++id)
    values.emplace_back(std::ranges::any_of(arcs, [&](Arc arc) { return variables[id].events[arc.label]; }) ? 1 : 0);
  return values;
}

const std::string& System::event_name(std::size_t event) const {
  const auto has_one_tag = [](const Event& each) { return each.urgent || each.tags.size() == 1; };
  if (!goes_by_tags) goes_by_tags = !transitions && std::ranges::all_of(events, has_one_tag);
  return *goes_by_tags && events[event].tags.size() == 1 ? events[event].tags.front() : events[event].name;
}

EventSet System::silent_events() const {
  EventSet silent(events.size() + 1);
  for (std::size_t event = 0; event < events.size(); ++event) silent[event] = events[event].silent;
  return silent;
}

Expr System::can_move(const EventSet& among) {
  if (transitions) {
    EventSet offered = among.empty() ? EventSet(events.size() + 1, true) : among;
    offered.back() = false;
    const auto id =
        static_cast<VariableId>(std::ranges::find(variables, offered, &Variable::events) - variables.begin());
    if (id == variables.size())
      variables.push_back({.domain = Domain::of(Type::boolean()), .role = Variable::Role::Offer, .events = offered});
    return expression_for(id);
  }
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
