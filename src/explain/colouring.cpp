#include "explain/colouring.hpp"

#include <map>

#include "explain/traces.hpp"

namespace quia {

std::vector<bool> satisfying_nodes(const StateGraph& graph, const Formula& formula, Engine& engine) {
  constexpr StateId most_listed = 1'000'000;
  const System& system = engine.system();
  const Survey survey = engine.survey(std::nullopt, {.most_states = most_listed});
  const enumerated::Listing& listing = *survey.listing;
  listing.require_whole();
  const BitSet satisfying = survey.where(formula);

  const auto key = [&](const auto& value_of) {
    std::vector<Value> values;
    for (const VariableId id : listing.variables) {
      if (id < graph.signals.size() && !graph.signals[id].is_input) values.push_back(value_of(id));
    }
    return values;
  };
  std::map<std::vector<Value>, bool> verdicts;
  for (const StateGraph::Node& node : graph.nodes)
    verdicts[key([&](VariableId id) { return node.values[id]; })] = false;
  for (StateId state = 0; state < listing.graph->size(); ++state) {
    if (!satisfying.bits[state]) continue;
    engine.budget().spend(listing.variables.size());
    const Valuation values = listing.values(state);
    const auto drawn = verdicts.find(key([&](VariableId id) { return shown_value(system, id, values[id]); }));
    if (drawn != verdicts.end()) drawn->second = true;
  }
  std::vector<bool> nodes;
  for (const StateGraph::Node& node : graph.nodes)
    nodes.push_back(verdicts[key([&](VariableId id) { return node.values[id]; })]);
  return nodes;
}

}  // namespace quia
