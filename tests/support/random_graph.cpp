#include "support/random_graph.hpp"

#include <fmt/core.h>

namespace quia::test {
namespace {

std::string name_of(char label) { return label == 't' ? "tau" : std::string(1, label); }

}  // namespace

RandomGraph::RandomGraph(Dice& dice, const std::string& labels, int most, int largest)
    : size(2 + dice.below(largest - 1)) {
  for (int from = 0; from < size; ++from) {
    for (const char label : labels) {
      for (int copy = 0; copy < most; ++copy) {
        if (dice.one_in(most + 1)) edges.push_back({from, label, dice.below(size)});
      }
    }
  }
}

RandomGraph::States RandomGraph::all() const {
  States states;
  for (int state = 0; state < size; ++state) states.insert(state);
  return states;
}

RandomGraph::States RandomGraph::after(const States& states, char label) const {
  States found;
  for (const Edge& edge : edges) {
    if (edge.label == label && states.contains(edge.from)) found.insert(edge.to);
  }
  return found;
}

RandomGraph::States RandomGraph::closure(States states, const std::string& labels) const {
  for (int round = 0; round < size; ++round) {
    for (const char label : labels) states.merge(after(states, label));
  }
  return states;
}

std::string RandomGraph::aut() const {
  std::string text = fmt::format("des (0, {}, {})\n", edges.size(), size);
  for (const Edge& edge : edges) text += fmt::format("({}, \"{}\", {})\n", edge.from, name_of(edge.label), edge.to);
  return text;
}

Model RandomGraph::rules() const {
  std::string text = fmt::format(
      "variables:\n {{0..{}}} id = 0: state\n turn-: flips\nrules:\n [a, b, c, tau] turn+, turn- >> turn+\n", size);
  for (const Edge& edge : edges)
    text += fmt::format(" [{}] id == {} >> id = {}, turn~\n", name_of(edge.label), edge.from, edge.to);
  return Model::from_text("m.mrr", text);
}

}  // namespace quia::test
