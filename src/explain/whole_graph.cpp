#include "explain/whole_graph.hpp"

#include <map>
#include <set>

#include "explain/traces.hpp"

namespace quia {

std::optional<StateGraph> whole_graph(Engine& engine, StateId most_states, std::size_t most_edges) {
  if (!engine.is_small(std::nullopt, most_states)) return std::nullopt;
  const System& system = engine.system();
  const std::shared_ptr<const enumerated::Listing> listing = engine.survey(std::nullopt, {}).listing;
  std::vector<std::string> captions;
  for (std::size_t event = 0; event < system.events.size(); ++event) captions.push_back(caption_of(system, event));
  const bool has_processes = !system.runs_may_end && system.events.size() > 1;

  StateGraph graph{.signals = signals_of(system)};
  for (StateId state = 0; state < listing->graph->size(); ++state) {
    StateGraph::Node& node = graph.nodes.emplace_back(StateGraph::Node{.dead = listing->graph->out(state).empty()});
    const Valuation values = listing->values(state);
    for (VariableId id = 0; id < graph.signals.size(); ++id) node.values.push_back(shown_value(system, id, values[id]));
    std::map<StateId, std::set<std::uint32_t>> steps;
    for (const Arc arc : listing->graph->out(state)) {
      const std::uint32_t event = listing->labels[arc.label].event;
      // Beside processes, `main` can always stand still.
      if (arc.state != state || !has_processes || system.events[event].name != "main") steps[arc.state].insert(event);
    }
    for (const auto& [to, events] : steps) {
      StateGraph::Edge& edge = graph.edges.emplace_back(StateGraph::Edge{state, to});
      for (const std::uint32_t event : events) {
        if (!captions[event].empty()) edge.events.push_back(captions[event]);
      }
    }
    if (graph.edges.size() > most_edges) return std::nullopt;
  }
  for (const StateId state : listing->initial) graph.nodes[state].initial = true;
  return graph;
}

}  // namespace quia
