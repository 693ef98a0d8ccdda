#include "engine/symbolic/space.hpp"

#include <numeric>

#include "engine/symbolic/cycle_search.hpp"
#include "engine/symbolic/dependencies.hpp"
#include "engine/symbolic/priority.hpp"

namespace quia::symbolic {
namespace {

constexpr std::size_t worth_simplifying = 500;
constexpr Budget::Work first_search = 1 << 15;

std::vector<dd::Variable> variables_of(const Diagrams& diagrams, const std::vector<BitId>& bits) {
  std::vector<dd::Variable> variables;
  for (const BitId id : bits) variables.push_back(diagrams.variable(id));
  return variables;
}

}  // namespace

Space::Space(Diagrams& diagrams, const Machine& machine)
    : diagrams_(&diagrams),
      variables_(variables_of(diagrams, machine.state)),
      events_(diagrams.manager(), {}),
      total_(machine.is_total() || diagrams.encoding().system().runs_may_end) {
  std::vector<Relation> relations;
  initial_ = diagrams.conjunction(machine.initial);
  universe_ = manager().constant(true);
  // What is common to the events is conjoined once, if that stays small.
  const std::vector<Lit> shared = common_conditions(diagrams.encoding(), machine);
  std::vector<Cluster> common;
  for (const Bdd& conjunct : diagrams.build(shared)) common.push_back(Cluster::of(conjunct, manager()));
  common = merged(std::move(common), largest_cluster, diagrams);
  for (const Action& action : machine.actions) {
    std::vector<Lit> rules;
    for (const Rule& rule : action.rules) rules.push_back(rule.holds);
    const bool has_all = std::ranges::all_of(shared, [&](Lit lit) { return std::ranges::count(rules, lit) > 0; });
    const bool gated = has_all && !shared.empty() && common.size() == 1;
    if (gated) std::erase_if(rules, [&](Lit lit) { return std::ranges::count(shared, lit) > 0; });
    const std::vector<Bdd> conjuncts = diagrams.build(rules);
    if (&action == &machine.actions.back()) diagrams.forget();
    relations.emplace_back(diagrams, conjuncts, variables_of(diagrams, action.writes));
    if (gated) relations.back() = relations.back().behind(common.front().diagram);
  }
  if (System& system = diagrams.encoding().system(); system.runs_may_end) {
    stuck_ = stuck_unless(system.can_move());
    relations.push_back(*stuck_);
  }
  set_events(std::move(relations));
  add_justice(machine.justice);
}

void Space::set_events(std::vector<Relation> relations) {
  events_ = Events(manager(), std::move(relations));
  for (Justice& justice : justice_) justice.steps.reset();
}

Relation Space::stuck_unless(Expr can_move) const {
  Encoding& encoding = diagrams_->encoding();
  return {*diagrams_, diagrams_->build(encoding.circuit().conjuncts(~encoding.predicate(can_move))), {}};
}

Lit Space::fires(const EventSet& events) const {
  Encoding& encoding = diagrams_->encoding();
  Lit any = false_lit;
  for (std::size_t event = 0; event + 1 < events.size(); ++event) {
    if (events[event]) any = encoding.circuit().either(any, encoding.fires(event));
  }
  return any;
}

Space Space::without(const EventSet& events) const {
  Space other = *this;
  std::vector<Relation> relations = events_.relations();
  for (std::size_t event = 0; event < relations.size(); ++event) {
    if (events[event]) relations[event] = never();
  }
  other.set_events(std::move(relations));
  other.allowed_ = diagrams_->encoding().circuit().both(allowed_, ~fires(events));
  other.total_ = false;
  return other;
}

Space Space::restricted(const EventSet& events, Expr can_move) const {
  EventSet others = events;
  others.flip();
  Space other = without(others);
  if (!stuck_) return other;
  std::vector<Relation> relations = other.events_.relations();
  other.stuck_ = relations.back() = stuck_unless(can_move);
  other.set_events(std::move(relations));
  other.total_ = true;
  return other;
}

void Space::require(const Bdd& states, const EventSet& events) {
  const bool by_event = std::ranges::count(events, true) > 0;
  justice_.push_back({.condition = fires(events),
                      .reads_inputs = by_event,
                      .reads_step = by_event,
                      .events = events,
                      .states = states});
}

fixpoint::Duty Space::duty(std::optional<std::size_t> justice, const Bdd& state) const {
  if (!justice || state.intersects(justice_[*justice].states)) return allowed_.code;
  return diagrams_->encoding().circuit().both(allowed_, justice_[*justice].condition).code;
}

Bdd Space::dead_ends() {
  if (stuck_) return stuck_->predecessors(universe_) & universe_;
  return total_ ? none() : universe_ - predecessors(universe_);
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
  std::vector<Relation> relations;
  for (const Relation& relation : events_.relations()) {
    std::vector<Lit> rules;
    for (const Lit rule : monitor.rules) rules.push_back(diagrams_->encoding().under(relations.size(), rule));
    relations.push_back(relation.with(diagrams_->build(rules), more));
  }
  product.set_events(std::move(relations));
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
  std::vector<Relation> relations = events_.relations();
  for (Relation& relation : relations) relation.simplify(universe);
  set_events(std::move(relations));
}

void Space::close(Bdd& reached, const Bdd& within, bool forward) {
  if (is_interleaved()) return events_.saturate(reached, within, forward);
  // Backwards, the sets are kept in any small form that is right inside the universe.
  const auto small = [&](const Bdd& states) { return forward ? states : simplified(states); };
  const Bdd allowed = small(within);
  Bdd known = small(reached);
  for (Bdd frontier = known; frontier.intersects(universe_);) {
    budget().spend(16);
    frontier = small(small(events_.step(between(frontier, known), forward) & allowed) - known);
    known = small(known | frontier);
  }
  reached = known & universe_;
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

void Space::peel(Bdd& states) {
  for (;;) {
    budget().spend(16);
    const Bdd before = simplified(states);
    states = before & events_.step(before, false);
    if (states == before || (!universe_.full() && !(before - states).intersects(universe_))) break;
  }
  states &= universe_;
}

/// Peeling ends soon where cycles abound, but takes as many rounds as the longest path has steps where they do not.
/// The search by groups is good just there, so the two take turns.
Bdd Space::lasting(const Bdd& states) {
  Bdd at_most = states;
  if (!is_interleaved()) {
    peel(at_most);
    return at_most;
  }
  CycleSearch search(manager(), events_, states, universe_, total_);
  for (Budget::Work allowance = first_search;; allowance *= 2) {
    if (budget().attempt(allowance, [&] { search.run(); })) return search.found();
    if (budget().attempt(allowance / 2, [&] { peel(at_most); })) return at_most;
  }
}

Space::Justice& Space::prepared(std::size_t justice) {
  Justice& entry = justice_[justice];
  if (!entry.states.valid()) entry.states = entry.reads_step ? none() : diagrams_->build(entry.condition);
  if (entry.steps) return entry;
  std::vector<Relation> steps;
  for (std::size_t event = 0; entry.reads_step && event < events_.relations().size(); ++event) {
    const Lit condition =
        entry.events.empty() ? diagrams_->encoding().under(event, entry.condition) : Lit::of(entry.events[event]);
    const Relation& relation = events_.relations()[event];
    if (condition != false_lit)
      steps.push_back(condition == true_lit ? relation : relation.with({diagrams_->build(condition)}));
  }
  entry.steps.emplace(manager(), std::move(steps));
  return entry;
}

Bdd Space::just_successors(std::size_t justice, const Bdd& states) {
  Justice& entry = prepared(justice);
  return successors(states & entry.states) | entry.steps->step(states, true);
}

Bdd Space::just_predecessors(std::size_t justice, const Bdd& states) {
  Justice& entry = prepared(justice);
  const Bdd by_step = entry.reads_step ? predecessors(*entry.steps, states) : none();
  return entry.states.empty() ? by_step : by_step | (predecessors(states) & entry.states);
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
  return weight(other) < size ? other : states;
}

std::vector<Bdd> Space::bit_sets() const {
  std::vector<std::size_t> all(events_.relations().size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<Bdd> sets;
  HashSet<dd::Variable> seen;
  for (const auto& group : feedback_groups(events_.relations(), all, {}, manager().variable_count())) {
    for (const std::size_t event : group) {
      for (const dd::Variable variable : events_.relations()[event].writes()) {
        if (seen.insert(variable).second) sets.push_back(manager().literal({variable}));
      }
    }
  }
  return sets;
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
