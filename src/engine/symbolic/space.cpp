#include "engine/symbolic/space.hpp"

namespace quia::symbolic {
namespace {

constexpr std::size_t worth_simplifying = 500;

std::vector<dd::Variable> variables_of(const Diagrams& diagrams, const std::vector<BitId>& bits) {
  std::vector<dd::Variable> variables;
  for (const BitId id : bits) variables.push_back(diagrams.variable(id));
  return variables;
}

}  // namespace

Space::Space(Diagrams& diagrams, const Machine& machine)
    : diagrams_(&diagrams), variables_(variables_of(diagrams, machine.state)), total_(machine.is_total()) {
  initial_ = diagrams.conjunction(machine.initial);
  universe_ = manager().constant(true);
  for (const Action& action : machine.actions) {
    std::vector<Lit> rules;
    for (const Rule& rule : action.rules) rules.push_back(rule.holds);
    const std::vector<Bdd> conjuncts = diagrams.build(rules);
    if (&action == &machine.actions.back()) diagrams.forget();
    events_.emplace_back(diagrams, conjuncts, variables_of(diagrams, action.writes));
  }
  add_justice(machine.justice);
}

void Space::add_justice(const std::vector<Lit>& conditions) {
  const Encoding& encoding = diagrams_->encoding();
  for (const Lit condition : conditions) {
    if (condition == true_lit || std::ranges::count(justice_, condition, &Justice::condition) > 0) continue;
    Justice& justice = justice_.emplace_back(Justice{condition});
    for (const std::uint32_t label : encoding.circuit().support(condition)) {
      justice.reads_inputs |= encoding.bits()[bit_of(label)].is_input;
      justice.reads_step |= justice.reads_inputs || is_next(label);
    }
  }
}

Space Space::beside(const Monitor& monitor) const {
  diagrams_->add(monitor.bits);
  const std::vector<dd::Variable> more = variables_of(*diagrams_, monitor.bits);
  Space product = *this;
  product.variables_.insert(product.variables_.end(), more.begin(), more.end());
  product.initial_ &= diagrams_->conjunction(monitor.initial);
  product.total_ = false;
  for (std::size_t event = 0; event < events_.size(); ++event) {
    std::vector<Lit> rules;
    for (const Lit rule : monitor.rules) rules.push_back(diagrams_->encoding().under(event, rule));
    product.events_[event] = events_[event].with(diagrams_->build(rules), more);
  }
  for (Justice& justice : product.justice_) justice.steps.reset();
  product.add_justice(monitor.justice);
  return product;
}

Space Space::with_justice(const std::vector<Lit>& justice) const {
  Space other = *this;
  other.justice_.clear();
  other.add_justice(justice);
  return other;
}

void Space::confine(const Bdd& universe) {
  universe_ = universe;
  for (Relation& event : events_) event.simplify(universe);
  for (Justice& justice : justice_) justice.steps.reset();
}

Bdd Space::successors(std::vector<Relation>& events, const Bdd& states) const {
  Bdd result = none();
  for (Relation& event : events) result |= event.successors(states);
  return result;
}

Bdd Space::predecessors(std::vector<Relation>& events, const Bdd& states) const {
  Bdd result = none();
  const Bdd simple = simplified(states);
  for (Relation& event : events) result |= event.predecessors(simple);
  return result & universe_;
}

bool Space::is_interleaved() const { return std::ranges::count_if(events_, std::not_fn(&Relation::is_idle)) > 1; }

void Space::close(Bdd& reached, const Bdd& within, bool forward) {
  const auto step = [&](Relation& event, const Bdd& states) {
    return forward ? event.successors(states) : event.predecessors(states);
  };
  if (is_interleaved()) {
    // Chaining (Roig, Cortadella and Pastor, 1995): each event sees what those before it have just found.
    for (std::size_t event = 0, fruitless = 0; fruitless < events_.size(); event = (event + 1) % events_.size()) {
      ++fruitless;
      while (!events_[event].is_idle()) {
        const Bdd more = reached | (step(events_[event], reached) & within);
        if (more == reached) break;
        reached = more;
        fruitless = 1;
      }
    }
    return;
  }
  for (Bdd frontier = reached; !frontier.empty();) {
    budget().spend(16);
    Bdd found = none();
    const Bdd source = forward ? between(frontier, reached) : simplified(between(frontier, reached));
    for (Relation& event : events_) found |= step(event, source);
    frontier = (found & within) - reached;
    reached |= frontier;
  }
}

Bdd Space::descendants(const Bdd& states, const Bdd& within) {
  Bdd reached = states;
  close(reached, within, true);
  return reached;
}

Bdd Space::ancestors(const Bdd& states, const Bdd& within) {
  Bdd reached = states;
  if (!(within - states).empty()) close(reached, within, false);
  return reached;
}

Bdd Space::lasting(Bdd states) {
  for (Bdd before; before != states || !before.valid();) {
    budget().spend(16);
    before = states;
    Bdd found = none();
    const Bdd simple = simplified(states);
    for (Relation& event : events_) found |= event.predecessors(simple);
    states &= found;
  }
  return states;
}

Space::Justice& Space::prepared(std::size_t justice) {
  Justice& entry = justice_[justice];
  if (!entry.reads_step && !entry.states.valid()) entry.states = diagrams_->build(entry.condition);
  if (entry.reads_step && !entry.steps) {
    std::vector<Relation> steps;
    for (std::size_t event = 0; event < events_.size(); ++event) {
      const Lit condition = diagrams_->encoding().under(event, entry.condition);
      if (condition != false_lit) steps.push_back(events_[event].with({diagrams_->build(condition)}));
    }
    entry.steps = std::move(steps);
  }
  return entry;
}

Bdd Space::just_successors(std::size_t justice, const Bdd& states) {
  Justice& entry = prepared(justice);
  return entry.reads_step ? successors(*entry.steps, states) : successors(states & entry.states);
}

Bdd Space::just_predecessors(std::size_t justice, const Bdd& states) {
  Justice& entry = prepared(justice);
  return entry.reads_step ? predecessors(*entry.steps, states) : predecessors(states) & entry.states;
}

Bdd Space::between(const Bdd& least, const Bdd& most) const {
  const std::size_t size = weight(least);
  return size >= worth_simplifying && weight(most) < size ? most : least;
}

Bdd Space::simplified(const Bdd& states) const {
  if (universe_.full()) return states;
  const std::size_t size = weight(states);
  if (size < worth_simplifying) return states;
  const Bdd other = manager().restrict(states, universe_);
  return weight(other) * 2 < size ? other : states;
}

std::vector<bool> Space::values(const Bdd& state) const {
  std::vector<bool> values(manager().variable_count());
  if (!state.empty()) manager().satisfy(state, values);
  return values;
}

Bdd Space::pick(const Bdd& states, const Bdd& near) const {
  std::vector<bool> chosen = values(near);
  manager().satisfy(states, chosen);
  std::vector<dd::Literal> literals;
  for (const dd::Variable variable : variables_) literals.push_back({{variable}, chosen[variable]});
  budget().spend(literals.size());
  return manager().conjunction(std::move(literals));
}

}  // namespace quia::symbolic
