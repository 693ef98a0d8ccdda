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
  GraphBuilder(const GraphOptions& options, Encoding& encoding, Stepper& stepper)
      : options_(options), encoding_(encoding), system_(encoding.system()), stepper_(stepper) {
    graph_.signals = signals_of(system_);
  }

  StateGraph build(const Run* highlighted) {
    if (highlighted != nullptr) highlight(*highlighted);
    if (highlighted == nullptr || !options_.depth) {
      for (const Move& move : moves(nullptr)) graph_.nodes[node(move.to, 0)].initial = true;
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

  std::vector<Move> moves(const Frame* state) {
    return moves_from(state, true_lit, (options_.most_states + 1) * (system_.events.size() + 1), encoding_, stepper_);
  }

  [[nodiscard]] Frame key(const Frame& frame) const {
    Frame state(encoding_.bits().size());
    for (const BitId id : encoding_.machine().state) state[id] = frame[id];
    return state;
  }

  std::size_t node(const Frame& frame, std::size_t depth) {
    const auto [place, fresh] = ids_.emplace(key(frame), states_.size());
    if (!fresh) return place->second;
    if (states_.size() == options_.most_states) refuse(fmt::format("{} states", options_.most_states));
    states_.emplace_back(place->first, depth);
    StateGraph::Node& added = graph_.nodes.emplace_back();
    const Moment moment = stepper_.decode(place->first);
    for (VariableId id = 0; id < moment.values.size(); ++id)
      added.values.push_back(shown_value(system_, id, moment.values[id]));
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
      const std::size_t here = node(stepper_.encode(run.moments[step]), 0);
      if (!run.loop || step + 1 < run.moments.size() || !run.drifting.empty()) graph_.nodes[here].steps.push_back(step);
      if (step > 0) edge(before, here, run.moments[step - 1].event, true);
      before = here;
    }
    graph_.nodes.front().initial = true;
  }

  void expand() {
    for (; expanded_ < states_.size(); ++expanded_) {
      const auto [state, depth] = states_[expanded_];
      const std::vector<Move> all = moves(&state);
      graph_.nodes[expanded_].dead = all.empty();
      for (const Move& move : all) {
        if (depth == options_.depth && !options_.all && !ids_.contains(key(move.to))) {
          graph_.nodes[expanded_].cut = true;
          continue;
        }
        const std::size_t to = node(move.to, depth + 1);
        const std::uint32_t event = stepper_.decode(move.from).event;
        const bool idles = to == expanded_ && system_.events.size() > 1 && system_.events[event].name == "main";
        if (!idles) edge(expanded_, to, event, false);
      }
    }
  }

  void add_unreachable() {
    const std::size_t reachable = states_.size();
    std::vector<Lit> unseen;
    for (const auto& [state, depth] : states_) unseen.push_back(~stepper_.is_state(state, &Bit::now));
    while (const std::optional<Frame> state = stepper_.any_state(unseen)) {
      node(*state, 0);
      unseen.push_back(~stepper_.is_state(*state, &Bit::now));
    }
    expand();
    for (std::size_t id = reachable; id < states_.size(); ++id) graph_.nodes[id].reachable = false;
  }

  const GraphOptions& options_;
  Encoding& encoding_;
  const System& system_;
  Stepper& stepper_;
  StateGraph graph_;
  std::map<Frame, std::size_t> ids_;
  std::vector<std::pair<Frame, std::size_t>> states_;  // with their depths
  std::map<std::tuple<std::size_t, std::size_t, bool>, StateGraph::Edge> edges_;
  std::size_t expanded_ = 0;
};

}  // namespace

StateGraph explore_graph(const GraphOptions& options, const Run* highlighted, Encoding& encoding, Stepper& stepper) {
  return GraphBuilder(options, encoding, stepper).build(highlighted);
}

}  // namespace quia
