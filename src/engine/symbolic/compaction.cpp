#include "engine/symbolic/compaction.hpp"

#include "engine/symbolic/expression_of.hpp"
#include "engine/symbolic/space.hpp"

namespace quia::symbolic {
namespace {

Expr any_value(Expressions& e, const Domain& domain) {
  if (domain.type().sort == Sort::Boolean) return e.binary(Op::Union, false_expr, true_expr);
  if (domain.list().empty())
    return e.binary(Op::Range, e.integer(domain.value_at(0).small()),
                    e.integer(domain.value_at(domain.size() - 1).small()));
  Expr all = e.integer(domain.list().front());
  for (const std::int64_t value : domain.list()) all = e.binary(Op::Union, all, e.integer(value));
  return all;
}

}  // namespace

/// The relation "settles in" is found as a set of pairs of states. For the time being, each variable that an urgent
/// event writes gets a frozen twin, which holds its value at the end.
void compact(System& system, Budget& budget) {
  Expressions& e = system.expressions;
  const auto own = static_cast<VariableId>(system.variables.size());
  EventSet urgent;
  std::vector<VariableId> settling;
  for (const Event& event : system.events) {
    urgent.push_back(event.urgent);
    for (const Assignment& assignment : event.step.assignments) {
      if (event.urgent && std::ranges::count(settling, assignment.variable) == 0)
        settling.push_back(assignment.variable);
    }
  }
  if (settling.empty()) return;
  urgent.push_back(false);
  std::vector<Expr> twins_agree;
  for (const VariableId id : settling) {
    system.variables.push_back({"", system.variables[id].domain, Variable::Role::Frozen});
    twins_agree.push_back(e.equal(system.expression_for(id),
                                  system.expression_for(static_cast<VariableId>(system.variables.size() - 1))));
  }

  std::vector<Event> events;
  Expr initial;
  {
    Encoding encoding(system, budget);
    std::vector<Lit> roots;
    for (const Expr agreement : twins_agree) roots.push_back(encoding.predicate(agreement));
    Diagrams diagrams(encoding, structural_orders(encoding, encoding.machine(), roots).front(), roots);
    Space space(diagrams, encoding.machine());
    Space settling_space = space.restricted(urgent, true_expr);
    const Bdd stable = ~space.satisfying(system.can_move(urgent));
    const Bdd valid = diagrams.conjunction(encoding.machine().invariant);
    const Bdd settles = settling_space.ancestors(stable & diagrams.conjunction(roots) & valid, valid);

    std::vector<dd::Copy> twin_bits;
    for (const dd::Variable variable : space.variables()) {
      if (encoding.bits()[diagrams.bit(variable)].variable >= own) twin_bits.push_back({variable});
    }
    dd::Manager& manager = diagrams.manager();
    const auto without_twins = [&](const Bdd& pairs) { return manager.exists(pairs, manager.cube(twin_bits)); };
    ExpressionOf expression_of(diagrams, e, [&](VariableId id) {
      return id < own ? system.expression_for(id) : e.primed(system.expression_for(settling[id - own]));
    });
    initial = expression_of(without_twins(settling_space.descendants(space.initial(), valid) & stable));
    for (std::size_t index = 0; index < system.events.size(); ++index) {
      if (urgent[index]) continue;
      Event event = system.events[index];
      const Bdd steps = space.predecessors_by(index, settles) & valid;
      const Bdd enabled = without_twins(steps);
      event.guard = expression_of(enabled);
      event.step.constraints.push_back({expression_of(manager.restrict(steps, enabled)), event.span});
      std::erase_if(event.step.assignments,
                    [&](const Assignment& each) { return std::ranges::count(settling, each.variable) > 0; });
      for (const VariableId id : settling)
        event.step.assignments.push_back({id, any_value(e, system.variables[id].domain), event.span});
      events.push_back(std::move(event));
    }
  }
  system.variables.resize(own);
  system.events = std::move(events);
  system.initially = {{}, {{initial}}};
  system.freeze_unassigned();
}

}  // namespace quia::symbolic
