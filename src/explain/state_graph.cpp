#include "explain/state_graph.hpp"

#include <fmt/core.h>

#include <map>

#include "explain/simulator.hpp"
#include "explain/traces.hpp"

namespace quia {
namespace {

constexpr std::size_t edges_for_a_state = 12;

class GraphBuilder {
 public:
  GraphBuilder(const GraphOptions& options, Engine& engine)
      : options_(options), engine_(engine), system_(engine.system()) {
    graph_.signals = signals_of(system_);
  }

  StateGraph build(const Run* highlighted) {
    if (highlighted != nullptr) highlight(*highlighted);
    if (highlighted == nullptr || !options_.depth) {
      for (const Transition& move : moves(nullptr)) graph_.nodes[node(move.to, 0)].initial = true;
    }
    expand();
    if (options_.all) add_unreachable();
    for (const auto& [ends, edge] : edges_) graph_.edges.push_back(edge);
    return std::move(graph_);
  }

 private:
  [[noreturn]] void refuse(std::string_view what) const {
    throw InputError(
        {}, fmt::format("the graph has more than {}, too many to read", what),
        fmt::format("draw a part with {}, a counterexample alone with -p PROPERTY --alone, or raise --max-states",
                    options_.all     ? "--depth N instead of --all"
                    : options_.depth ? "a smaller --depth or with --init"
                                     : "--depth N"));
  }

  std::vector<Transition> moves(const Moment* state) {
    return transitions_from(state, true_expr, (options_.most_states + 1) * (system_.events.size() + 1), engine_);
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

  void expand() {
    for (; expanded_ < states_.size(); ++expanded_) {
      const auto [state, depth] = states_[expanded_];
      const std::vector<Transition> all = moves(&state);
      graph_.nodes[expanded_].dead = all.empty();
      for (const Transition& move : all) {
        if (depth == options_.depth && !options_.all && !ids_.contains(key(move.to))) {
          graph_.nodes[expanded_].cut = true;
          continue;
        }
        const std::size_t to = node(move.to, depth + 1);
        const std::uint32_t event = move.from->event;
        const bool idles = to == expanded_ && !system_.runs_may_end && system_.events.size() > 1 &&
                           system_.events[event].name == "main";
        if (!idles) edge(expanded_, to, event, false);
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
