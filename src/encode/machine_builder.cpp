#include "encode/machine_builder.hpp"

#include <functional>

namespace quia {

Encoding::Builder::Builder(Encoding& encoding)
    : encoding_(encoding),
      system_(encoding.system_),
      circuit_(encoding.circuit_),
      blaster_(encoding.blaster_),
      prime_(circuit_),
      inertial_(system_.inertial_variables()),
      eliminated_(encoding.bits_.size()) {
  for (const Bit& bit : encoding.bits_) prime_.bind(bit.now, bit.next);
}

bool Encoding::Builder::is_choice(const Assignment& assignment) const {
  return system_.expressions.type(assignment.value).is_set;
}

Lit Encoding::Builder::meets(const Assignment& assignment) {
  return blaster_.truth(system_.expressions.within(system_.expression_for(assignment.variable), assignment.value));
}

std::vector<Lit> Encoding::Builder::conjuncts(const std::vector<Constraint>& constraints) {
  std::vector<Lit> truths;
  for (const Constraint& constraint : constraints) truths.push_back(blaster_.truth(constraint.condition));
  return circuit_.conjuncts(circuit_.all(truths));
}

std::vector<BitId> Encoding::Builder::bits_of(VariableId variable) const {
  std::vector<BitId> ids;
  for (const Lit leaf : encoding_.leaves_.now[variable]) ids.push_back(bit_of(circuit_.gate(leaf).label));
  return ids;
}

void Encoding::Builder::add_rules(const Assignment& assignment, std::vector<Rule>& rules) {
  const Bits& next = encoding_.leaves_.next[assignment.variable];
  const std::vector<BitId> ids = bits_of(assignment.variable);
  if (ids.empty()) return;
  if (is_choice(assignment)) {
    Expressions& e = system_.expressions;
    const Lit chosen =
        blaster_.truth(e.within(e.primed(system_.expression_for(assignment.variable)), assignment.value));
    rules.push_back({circuit_.both(chosen, blaster_.is_code(next, assignment.variable)), ids});
    return;
  }
  const Bits code = blaster_.code(assignment.value, assignment.variable);
  for (std::size_t i = 0; i < ids.size(); ++i) rules.push_back({circuit_.same(next[i], code[i]), {ids[i]}, code[i]});
}

template <class Eligible, class Allowed>
std::optional<Encoding::Builder::Definition> Encoding::Builder::definition_in(Lit conjunct, const Eligible& eligible,
                                                                              const Allowed& allowed) const {
  const Circuit::Gate& gate = circuit_.gate(conjunct);
  if (gate.kind == Circuit::Kind::Leaf && eligible(gate.label))
    return Definition{bit_of(gate.label), Lit::of(!conjunct.negated())};
  if (!gate.is_xor()) return std::nullopt;
  for (const auto& [leaf, other] : {std::pair(gate.in[0], gate.in[2]), std::pair(gate.in[2], gate.in[0])}) {
    if (!circuit_.is_leaf(leaf) || !eligible(circuit_.gate(leaf).label)) continue;
    const std::uint32_t label = circuit_.gate(leaf).label;
    if (std::ranges::all_of(circuit_.support(other),
                            [&](std::uint32_t each) { return each != label && allowed(each); })) {
      return Definition{bit_of(label), other ^ !conjunct.negated()};
    }
  }
  return std::nullopt;
}

void Encoding::Builder::eliminate(Substitution& elimination, const Definition& definition) {
  const Bit& bit = encoding_.bits_[definition.bit];
  elimination.define(bit.now, definition.function);
  elimination.define(bit.next, prime_(definition.function));
  eliminated_[definition.bit] = true;
}

void Encoding::Builder::eliminate_assigned() {
  for (const Assignment& assignment : system_.always.assignments) {
    if (is_choice(assignment)) continue;
    if (encoding_.eliminations_.empty()) encoding_.eliminations_.emplace_back(circuit_);
    const Bits code = blaster_.code(assignment.value, assignment.variable);
    for (std::size_t i = 0; const BitId id : bits_of(assignment.variable))
      eliminate(encoding_.eliminations_.back(), {id, code[i++]});
  }
}

/// A bit may go only if no rule reads or sets its next value: a rule that did could then depend on itself.
void Encoding::Builder::eliminate_constrained() {
  if (invariants_.empty()) return;
  std::vector<bool> eligible(encoding_.bits_.size());
  for (BitId id = 0; id < eligible.size(); ++id) {
    const Bit& bit = encoding_.bits_[id];
    eligible[id] = !bit.is_input && !inertial_[bit.variable];
  }
  std::vector<Lit> roots;
  const auto gather = [&](const std::vector<Rule>& rules) {
    for (const Rule& rule : rules) {
      for (const BitId id : rule.sets) eligible[id] = false;
      if (!rule.sets.empty()) roots.push_back(encoding_.resolved(rule.holds));
    }
  };
  gather(shared_);
  std::ranges::for_each(own_, gather);
  for (const Lit lit : circuit_.cone(roots)) {
    if (circuit_.is_leaf(lit) && is_next(circuit_.gate(lit).label)) eligible[bit_of(circuit_.gate(lit).label)] = false;
  }

  // In one round, no definition uses a bit that an earlier one defines, which rules out cycles.
  constexpr int most_rounds = 8;
  for (int round = 0; round < most_rounds; ++round) {
    Substitution elimination(circuit_);
    bool found = false;
    for (Lit& conjunct : invariants_) {
      const auto remains = [&](std::uint32_t label) { return !eliminated_[bit_of(label)]; };
      const auto may_go = [&](std::uint32_t label) { return eligible[bit_of(label)] && remains(label); };
      if (const auto definition = definition_in(encoding_.resolved(conjunct), may_go, remains)) {
        eliminate(elimination, *definition);
        conjunct = true_lit;
        found = true;
      }
    }
    if (!found) return;
    encoding_.eliminations_.push_back(std::move(elimination));
  }
}

void Encoding::Builder::find_functions(Action& action) const {
  HashSet<BitId> set;
  for (const Rule& rule : action.rules) set.insert(rule.sets.begin(), rule.sets.end());
  for (Rule& rule : action.rules) {
    if (!rule.sets.empty()) continue;
    const auto unset = [&](std::uint32_t label) { return is_next(label) && !set.contains(bit_of(label)); };
    if (const auto definition = definition_in(rule.holds, unset, std::not_fn(is_next))) {
      rule.sets = {definition->bit};
      rule.function = definition->function;
      set.insert(definition->bit);
    }
  }
}

Action Encoding::Builder::action(std::size_t event) {
  Action action{{}, free_};
  std::vector<Rule> rules;
  for (Rule& rule : own_[event]) {
    if (rule.function && *rule.function == encoding_.bits_[rule.sets.front()].now) continue;
    action.writes.insert(action.writes.end(), rule.sets.begin(), rule.sets.end());
    rules.push_back(std::move(rule));
  }
  std::ranges::sort(action.writes);
  rules.insert(rules.end(), shared_.begin(), shared_.end());

  std::vector<Lit> roots;
  for (const Rule& rule : rules) roots.push_back(encoding_.resolved(rule.holds));
  for (const Lit invariant : invariants_) roots.push_back(prime_(invariant));
  Substitution specialized = encoding_.specializing(event, action.writes, roots);
  encoding_.budget_.spend(16 * roots.size());
  for (std::size_t i = 0; i < roots.size(); ++i) {
    const Lit holds = specialized(roots[i]);
    if (i < rules.size() && !rules[i].sets.empty()) {
      const auto& function = rules[i].function;
      action.rules.push_back(
          {holds, rules[i].sets, function ? std::optional(specialized(encoding_.resolved(*function))) : std::nullopt});
    } else if (i < rules.size() || holds != invariants_[i - rules.size()]) {  // an untouched invariant held before
      for (const Lit conjunct : circuit_.conjuncts(holds)) action.rules.push_back({conjunct});
    }
  }
  find_functions(action);
  return action;
}

Machine Encoding::Builder::build() {
  Machine machine;
  eliminate_assigned();
  std::vector<Lit> well_formed;
  std::vector<bool> assigned(system_.variables.size());
  for (const Assignment& assignment : system_.always.assignments) {
    assigned[assignment.variable] = true;
    if (!is_choice(assignment)) continue;
    add_rules({assignment.variable, system_.expressions.primed(assignment.value)}, shared_);
    well_formed.push_back(meets(assignment));
  }
  for (VariableId id = 0; id < system_.variables.size(); ++id) {
    const Lit is_code = blaster_.is_code(encoding_.leaves_.now[id], id);
    if (is_code == true_lit || eliminated_[bits_of(id).front()]) continue;
    const bool is_input = system_.variables[id].is_input();
    if (!is_input) well_formed.push_back(is_code);
    if (!inertial_[id] && !assigned[id]) shared_.push_back({is_input ? is_code : prime_(is_code), bits_of(id)});
  }
  for (const Lit conjunct : conjuncts(system_.every_step)) shared_.push_back({conjunct});
  for (const Event& event : system_.events) {
    std::vector<Rule>& rules = own_.emplace_back();
    for (const Assignment& assignment : event.step.assignments) add_rules(assignment, rules);
    for (const Lit conjunct : circuit_.conjuncts(blaster_.truth(event.guard))) rules.push_back({conjunct});
    for (const Lit conjunct : conjuncts(event.step.constraints)) rules.push_back({conjunct});
  }
  invariants_ = conjuncts(system_.always.constraints);
  eliminate_constrained();
  invariants_ = circuit_.conjuncts(encoding_.resolved(circuit_.all(invariants_)));

  for (BitId id = 0; id < eliminated_.size(); ++id) {
    const Bit& bit = encoding_.bits_[id];
    if (bit.is_input || eliminated_[id]) continue;
    machine.state.push_back(id);
    if (!inertial_[bit.variable]) free_.push_back(id);
  }
  for (std::size_t event = 0; event < own_.size(); ++event) machine.actions.push_back(action(event));

  machine.invariant = invariants_;
  for (const Lit lit : well_formed) machine.invariant.push_back(encoding_.resolved(lit));
  std::vector<Lit> initial = conjuncts(system_.initially.constraints);
  for (const Assignment& assignment : system_.initially.assignments) initial.push_back(meets(assignment));
  const Lit states = circuit_.all(machine.invariant);
  machine.initial = circuit_.conjuncts(circuit_.both(encoding_.resolved(circuit_.all(initial)), states));
  for (const Constraint& constraint : system_.justice)
    machine.justice.push_back(encoding_.predicate(constraint.condition));
  return machine;
}

}  // namespace quia
