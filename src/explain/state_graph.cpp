#include "explain/state_graph.hpp"

#include <fmt/core.h>

#include <map>

#include "engine/explicit/unfolding.hpp"
#include "explain/simulator.hpp"
#include "explain/traces.hpp"

namespace quia {
namespace {

class GraphBuilder {
 public:
  GraphBuilder(const GraphOptions& options, Engine& engine)
      : options_(options), engine_(engine), system_(engine.system()) {
    graph_.signals = signals_of(system_);
  }

  StateGraph build(const Run* highlighted) {
    if (highlighted != nullptr) highlight(*highlighted);
    if (highlighted == nullptr || !options_.depth) add_initial();
    expand();
    if (options_.all) add_unreachable();
    for (const auto& [ends, edge] : edges_) graph_.edges.push_back(edge);
    return std::move(graph_);
  }

 private:
  [[noreturn]] void refuse(std::string_view what) const {
    throw GraphTooLarge(
        {}, fmt::format("the graph has more than {}, too many to read", what),
        fmt::format("draw a part with {}, a counterexample alone with -p PROPERTY --alone, or raise --max-states",
                    options_.all     ? "--depth N instead of --all"
                    : options_.depth ? "a smaller --depth or with --init"
                                     : "--depth N"));
  }

  std::vector<Transition> moves(const Moment* state) {
    return transitions_from(state, true_expr, (options_.most_states + 1) * (system_.events.size() + 1), engine_);
  }

  void add_initial() {
    if (!system_.transitions) list_states();
    if (!listing_) {
      for (const Transition& move : moves(nullptr)) graph_.nodes[node(move.to, 0)].initial = true;
      return;
    }
    drawn_.resize(listing_->graph->size());
    for (const StateId state : listing_->initial) graph_.nodes[node({listing_->values(state)}, 0)].initial = true;
  }

  /// To simulate the circuit is far quicker than to call the solver for each step, unless there are many choices. The
  /// solver is left with the states that this does not expand.
  void list_states() {
    constexpr Budget::Work least_allowance = 1 << 20;
    constexpr Budget::Work for_a_state = 1 << 13;
    const auto most = static_cast<StateId>(std::min<std::size_t>(options_.most_states, enumerated::Scope::most_ever));
    Encoding& encoding = engine_.encoding();
    try {
      engine_.budget().attempt(least_allowance + for_a_state * most, [&] {
        listing_ = std::make_unique<enumerated::Unfolding>(encoding, engine_.stepper(), encoding.machine(),
                                                           enumerated::Scope{.most_states = most});
      });
    } catch (const LimitReached&) {
      // Unless a real limit has been passed, there are too many initial states, which the solver will find too.
      engine_.budget().check();
    }
  }

  [[nodiscard]] Valuation key(const Moment& moment) const {
    Valuation state(system_.shown_variables());
    for (VariableId id = 0; id < state.size(); ++id)
      state[id] = system_.variables[id].is_input() ? system_.variables[id].domain.value_at(0) : moment.values[id];
    return state;
  }

  std::size_t node(const Moment& moment, std::size_t depth) {
    const auto [place, fresh] = ids_.emplace(key(moment), states_.size());
    if (!fresh) return place->second;
    if (states_.size() == options_.most_states) refuse(fmt::format("{} states", options_.most_states));
    states_.emplace_back(moment, depth);
    StateGraph::Node& added = graph_.nodes.emplace_back();
    for (VariableId id = 0; id < place->first.size(); ++id)
      added.values.push_back(shown_value(system_, id, place->first[id]));
    return place->second;
  }

  StateGraph::Edge& edge(std::size_t from, std::size_t to, std::uint32_t event, bool highlighted) {
    // A highlighted step keeps an edge of its own, so that its label names only what the trace does.
    const auto marked = edges_.find({from, to, true});
    const std::string name = caption_of(system_, event);
    if (marked != edges_.end() && (name.empty() || std::ranges::count(marked->second.events, name) > 0))
      return marked->second;
    StateGraph::Edge& result =
        edges_.try_emplace({from, to, highlighted}, StateGraph::Edge{from, to, {}, highlighted}).first->second;
    if (!name.empty()) result.events.push_back(name);
    if (edges_.size() > edges_for_a_state * options_.most_states) refuse(fmt::format("{} edges", edges_.size() - 1));
    return result;
  }

  void highlight(const Run& run) {
    std::size_t before = 0;
    for (std::size_t step = 0; step < run.moments.size(); ++step) {
      if (step > 0 && run.moments[step - 1].event == Moment::stutter) break;
      const std::size_t here = node(run.moments[step], 0);
      if (!run.loop || step + 1 < run.moments.size() || !run.drifting.empty()) graph_.nodes[here].steps.push_back(step);
      if (step > 0) edge(before, here, run.moments[step - 1].event, true);
      before = here;
    }
    graph_.nodes.front().initial = true;
  }

  /// Where a step from the state that is being expanded leads. Nothing if that lies too deep.
  std::optional<std::size_t> target(const Moment& to) {
    const std::size_t depth = states_[expanded_].second;
    if (depth == options_.depth && !options_.all && !ids_.contains(key(to))) return std::nullopt;
    return node(to, depth + 1);
  }

  void add_step(std::uint32_t event, std::optional<std::size_t> to) {
    graph_.nodes[expanded_].dead = false;
    graph_.nodes[expanded_].cut |= !to;
    const bool idles =
        to == expanded_ && !system_.runs_may_end && system_.events.size() > 1 && system_.events[event].name == "main";
    if (to && !idles) edge(expanded_, *to, event, false);
  }

  void add_listed_steps(StateId state) {
    const auto event_of = [&](Arc arc) { return listing_->labels[arc.label].event; };
    std::vector<Arc> arcs(listing_->graph->out(state).begin(), listing_->graph->out(state).end());
    std::ranges::stable_sort(arcs, {}, event_of);
    for (const Arc arc : arcs) {
      if (!drawn_[arc.state]) drawn_[arc.state] = target({listing_->values(arc.state)});
      add_step(event_of(arc), drawn_[arc.state]);
    }
  }

  void expand() {
    for (; expanded_ < states_.size(); ++expanded_) {
      const Moment state = states_[expanded_].first;
      engine_.budget().spend(16 * state.values.size());
      graph_.nodes[expanded_].dead = true;
      if (const StateId listed = listing_ ? listing_->find(state) : no_state;
          listing_ && listed < listing_->first_open) {
        add_listed_steps(listed);
      } else {
        for (const Transition& move : moves(&state)) add_step(move.from->event, target(move.to));
      }
    }
  }

  void add_unreachable() {
    const std::size_t reachable = states_.size();
    if (system_.transitions) {
      const Graph* whole = system_.transitions->whole();
      for (StateId state = 0; whole != nullptr && state < whole->size(); ++state) node({system_.values_at(state)}, 0);
    } else {
      Stepper& stepper = engine_.stepper();
      std::vector<Lit> unseen;
      for (const auto& [state, depth] : states_) unseen.push_back(~stepper.is_state(stepper.encode(state), &Bit::now));
      while (const std::optional<Frame> state = stepper.any_state(unseen)) {
        node(stepper.decode(*state), 0);
        unseen.push_back(~stepper.is_state(*state, &Bit::now));
      }
    }
    expand();
    for (std::size_t id = reachable; id < states_.size(); ++id) graph_.nodes[id].reachable = false;
  }

  const GraphOptions& options_;
  Engine& engine_;
  const System& system_;
  StateGraph graph_;
  std::unique_ptr<const enumerated::Listing> listing_;
  std::vector<std::optional<std::size_t>> drawn_;  // by listed state: its node, once a step has led there
  std::map<Valuation, std::size_t> ids_;
  std::vector<std::pair<Moment, std::size_t>> states_;  // with their depths
  std::map<std::tuple<std::size_t, std::size_t, bool>, StateGraph::Edge> edges_;
  std::size_t expanded_ = 0;
};

}  // namespace

StateGraph explore_graph(const GraphOptions& options, const Run* highlighted, Engine& engine) {
  return GraphBuilder(options, engine).build(highlighted);
}

}  // namespace quia
