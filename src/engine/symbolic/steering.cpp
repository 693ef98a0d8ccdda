#include "engine/symbolic/steering.hpp"

#include "circuit/determinising.hpp"
#include "circuit/lanes.hpp"

namespace quia::symbolic {
namespace {

/// Conditions on steps that make each choice of a next value one way, where it can be.
std::vector<Lit> preferences(Encoding& encoding, const Action& action, RandomWords& random) {
  Circuit& circuit = encoding.circuit();
  const auto any_value = [&] { return Lit::of(random() % 2 == 0); };
  std::vector<Lit> conditions;
  HashSet<BitId> set;
  for (const Rule& rule : action.rules) {
    set.insert(rule.sets.begin(), rule.sets.end());
    if (rule.function || rule.sets.empty() || encoding.bits()[rule.sets.front()].is_input) continue;
    std::vector<Lit> leaves;
    std::vector<Lit> values;
    for (const BitId id : rule.sets) {
      leaves.push_back(encoding.bits()[id].next);
      values.push_back(any_value());
    }
    const std::optional<std::vector<Lit>> functions = determinised(circuit, rule.holds, leaves, values);
    for (std::size_t i = 0; functions && i < leaves.size(); ++i)
      conditions.push_back(circuit.same(leaves[i], (*functions)[i]));
  }
  for (const BitId id : action.writes) {
    if (!set.contains(id)) conditions.push_back(circuit.same(encoding.bits()[id].next, any_value()));
  }
  return conditions;
}

}  // namespace

bool can_be_steered(Space& space, const Machine& machine, Bdd states, const Bdd& way, const Bdd& goal) {
  constexpr int most_courses = 64;
  constexpr int steps_on_course = 16;
  if (machine.actions.size() != 1) return false;
  RandomWords random(0);
  states = states - goal;
  for (int course = 0; course < most_courses && !states.empty(); ++course) {
    const Monitor helm{.rules = preferences(space.diagrams().encoding(), machine.actions.front(), random)};
    if (helm.rules.empty()) return false;
    Space steered = space.beside(helm);
    // A state with no preferred step waits for another course.
    const Bdd waiting = steered.universe() - steered.predecessors(steered.universe());
    for (int step = 0; step < steps_on_course && !states.empty(); ++step) {
      if (states.intersects(~way)) return false;
      states = (steered.successors(states) | (states & waiting)) - goal;
    }
  }
  return states.empty();
}

}  // namespace quia::symbolic
