#include "encode/cone.hpp"

namespace quia {

Cones::Cones(const Encoding& encoding)
    : circuit_(encoding.circuit()), machine_(encoding.machine()), ties_(encoding.bits().size()) {
  for (const Action& action : machine_.actions) {
    for (const Rule& rule : action.rules) {
      if (rule.sets.empty()) constraints_.push_back(rule.holds);
      for (const BitId id : rule.sets) ties_[id].push_back(rule.holds);
    }
  }
  for (const Lit conjunct : machine_.initial) {
    for (const std::uint32_t label : circuit_.support(conjunct)) ties_[bit_of(label)].push_back(conjunct);
  }
}

Cones::Cone Cones::of(std::vector<Lit> roots) const {
  Cone cone(ties_.size());
  std::vector<bool> seen(circuit_.size());
  roots.insert(roots.end(), constraints_.begin(), constraints_.end());
  while (!roots.empty()) {
    const Lit lit = roots.back();
    roots.pop_back();
    if (seen[lit.gate()]) continue;
    seen[lit.gate()] = true;
    const Circuit::Gate& gate = circuit_.gate(lit);
    roots.insert(roots.end(), gate.operands().begin(), gate.operands().end());
    // A monitor's bits are no part of the model.
    if (gate.kind != Circuit::Kind::Leaf || bit_of(gate.label) >= cone.size() || cone[bit_of(gate.label)]) continue;
    cone[bit_of(gate.label)] = true;
    roots.insert(roots.end(), ties_[bit_of(gate.label)].begin(), ties_[bit_of(gate.label)].end());
  }
  return cone;
}

Machine Cones::slice(const Cone& cone, bool with_justice) const {
  const auto inside = [&](BitId id) { return cone[id]; };
  const auto touches = [&](Lit lit) {
    return lit.is_constant() || std::ranges::any_of(circuit_.support(lit), inside, bit_of);
  };
  const auto kept = [](const auto& all, const auto& keep) {
    std::remove_cvref_t<decltype(all)> some;
    std::ranges::copy_if(all, std::back_inserter(some), keep);
    return some;
  };
  const auto within = [&](Lit lit) { return std::ranges::all_of(circuit_.support(lit), inside, bit_of); };
  Machine machine{kept(machine_.state, inside), kept(machine_.initial, touches), kept(machine_.invariant, within)};
  for (const Action& action : machine_.actions) {
    const auto matters = [&](const Rule& rule) { return rule.sets.empty() || std::ranges::any_of(rule.sets, inside); };
    machine.actions.push_back({kept(action.rules, matters), kept(action.writes, inside)});
  }
  if (with_justice) machine.justice = machine_.justice;
  return machine;
}

}  // namespace quia
