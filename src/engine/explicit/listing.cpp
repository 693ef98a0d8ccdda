#include "engine/explicit/listing.hpp"

#include <fmt/core.h>

#include "base/room.hpp"
#include "model/evaluator.hpp"

namespace quia::enumerated {
namespace {

class GraphListing : public Listing {
 public:
  GraphListing(const System& listed, const Scope& scope, Budget& allowed) : Listing(listed, allowed) {
    variables = {0};
    for (std::uint32_t event = 0; event < system.events.size(); ++event)
      labels.push_back({event, system.events[event].name});
    const StateId start = scope.start != nullptr ? state_of(*scope.start) : system.initial_state();
    if (const Graph* whole = system.transitions->whole(); whole != nullptr && scope.events.empty()) {
      graph = {system.transitions, whole};
      initial = {start};
    } else {
      explore(start, scope);
    }
  }

  [[nodiscard]] BitSet satisfying(Expr atom) const override {
    const Expressions::Node& node = system.expressions[atom];
    const auto operand = [&](std::size_t index) { return satisfying(node.in[index]); };
    BitSet states = graph->none();
    budget.spend(graph->size() / 16);
    switch (node.op) {
      case Op::Constant: return atom == true_expr ? ~states : states;
      case Op::Not: return ~operand(0);
      case Op::And: return operand(0) & operand(1);
      case Op::Or: return operand(0) | operand(1);
      case Op::Xor: return {operand(0).bits ^ operand(1).bits};
      default: break;
    }
    Evaluator evaluator(system.expressions);
    const auto is_offered = [&](Arc arc) { return system.variables[node.index].events[arc.label]; };
    for (StateId state = 0; state < graph->size(); ++state) {
      budget.spend(2);
      if (node.op == Op::Variable) {
        states.bits[state] = std::ranges::any_of(graph->out(state), is_offered);
        continue;
      }
      const Moment moment{{own(state)}};
      evaluator.at(moment, moment.values);
      states.bits[state] = evaluator.holds(atom);
    }
    return states;
  }

  [[nodiscard]] Valuation values(StateId state) const override { return system.values_at(own(state)); }

  [[nodiscard]] StateId find(const Moment& moment) const override {
    const StateId state = state_of(moment);
    return origins_.empty() ? state : state < numbers_.size() ? numbers_[state] : no_state;
  }

  [[nodiscard]] Run run_along(const Route& route, const Moment* /*first*/) const override {
    Run run{.loop = route.loop};
    for (std::size_t step = 0; step <= route.arcs.size(); ++step)
      run.moments.push_back({values(route.at(step)), step < route.arcs.size() ? route.arcs[step].label : 0});
    return run;
  }

 private:
  static StateId state_of(const Moment& moment) { return static_cast<StateId>(moment.values.front().small()); }
  [[nodiscard]] StateId own(StateId state) const { return origins_.empty() ? state : origins_[state]; }

  StateId number(StateId state) {
    if (state >= numbers_.size()) {
      const std::size_t count = std::size_t{state} * 2 + 1;
      ask_room(count * sizeof(StateId), budget);
      numbers_.resize(count, no_state);
    }
    if (numbers_[state] == no_state) {
      numbers_[state] = static_cast<StateId>(origins_.size());
      origins_.push_back(state);
    }
    return numbers_[state];
  }

  void explore(StateId start, const Scope& scope) {
    Graph found;
    initial = {number(start)};
    for (; found.size() < origins_.size() && origins_.size() <= scope.most_states; found.end_state()) {
      budget.spend(8);
      for (const Arc arc : system.transitions->moves(origins_[found.size()])) {
        budget.spend(1);
        if (!scope.allows(arc.label)) continue;
        ask_room_to_add(found, budget);
        found.add({arc.label, number(arc.state)});
      }
    }
    if (found.size() < origins_.size()) first_open = found.size();
    while (found.size() < origins_.size()) found.end_state();
    graph = std::make_shared<Graph>(std::move(found));
  }

  LargeVector<StateId> origins_;  // empty if the graph is the model's own
  LargeVector<StateId> numbers_;
};

}  // namespace

void Listing::require_whole() const {
  if (first_open != no_state)
    throw LimitReached(fmt::format("the model has more than {} states, too many to list; it may have infinitely many",
                                   Scope::most_ever));
}

std::vector<bool> Listing::labels_of(const EventSet& events) const {
  std::vector<bool> flags;
  for (const Label& label : labels) flags.push_back(events[label.event]);
  return flags;
}

Excerpt Listing::excerpt(const std::vector<StateId>& roots, const std::vector<std::pair<StateId, Arc>>& steps) const {
  Excerpt part{.variables = variables, .roots = roots.size()};
  HashMap<StateId, std::size_t> numbers;
  const auto number = [&](StateId state) {
    if (numbers.try_emplace(state, numbers.size()).second) part.states.push_back(values(state));
    return numbers[state];
  };
  std::ranges::for_each(roots, number);
  for (const auto& [from, arc] : steps) part.edges.push_back({number(from), number(arc.state), labels[arc.label].name});
  return part;
}

std::unique_ptr<Listing> list_graph(const System& system, const Scope& scope, Budget& budget) {
  return std::make_unique<GraphListing>(system, scope, budget);
}

}  // namespace quia::enumerated
