#include "explain/causes/regular_expression.hpp"

#include <map>
#include <set>

namespace quia::causes {
namespace {

/// The alternatives of an expression. The empty word is the empty text.
using Choice = std::set<std::string>;

std::string factor(const Choice& choice, bool starred) {
  std::string text;
  for (const std::string& each : choice) text += (text.empty() ? "" : " + ") + (each.empty() ? std::string("ε") : each);
  const bool needs_brackets = choice.size() > 1 || (starred && text.find('.') != std::string::npos);
  return choice == Choice{""} ? "" : (needs_brackets ? "(" + text + ")" : text) + (starred ? "*" : "");
}

std::string joined(const std::string& a, const std::string& b) { return a.empty() || b.empty() ? a + b : a + "." + b; }

}  // namespace

/// State elimination (Brzozowski and McCluskey, 1963), of the least connected state first.
std::string regular_expression(const Graph& graph, const BitSet& accepting, const std::vector<std::string>& names,
                               Budget& budget) {
  constexpr std::size_t longest = 4000;
  constexpr std::size_t most_states = 300;
  const BitSet useful = graph.closure(accepting, false, budget);
  if (useful.bits.count() > most_states) return {};
  const StateId start = graph.size();
  const StateId end = start + 1;
  std::map<std::pair<StateId, StateId>, Choice> edges{{{start, 0}, {""}}};
  std::vector<StateId> left;
  useful.for_each([&](StateId state) {
    left.push_back(state);
    if (accepting.has(state)) edges[{state, end}] = {""};
    for (const Arc arc : graph.out(state)) {
      const std::string& name = names[arc.label];
      if (useful.has(arc.state))
        edges[{state, arc.state}].insert(name.find_first_of(" .*+()") == std::string::npos ? name : '"' + name + '"');
    }
  });
  while (!left.empty()) {
    std::map<StateId, std::pair<std::size_t, std::size_t>> degrees;
    for (const auto& [ends, choice] : edges) {
      ++degrees[ends.first].first;
      ++degrees[ends.second].second;
    }
    const StateId state =
        std::ranges::min(left, {}, [&](StateId each) { return degrees[each].first * degrees[each].second; });
    std::erase(left, state);
    const std::string loop = edges.contains({state, state}) ? factor(edges[{state, state}], true) : "";
    edges.erase({state, state});
    std::map<StateId, std::string> into;
    std::map<StateId, std::string> onward;
    std::erase_if(edges, [&](const auto& edge) {
      if (edge.first.second == state) into[edge.first.first] = joined(factor(edge.second, false), loop);
      if (edge.first.first == state) onward[edge.first.second] = factor(edge.second, false);
      return edge.first.first == state || edge.first.second == state;
    });
    for (const auto& [from, first] : into) {
      for (const auto& [to, second] : onward) {
        budget.spend(first.size() + second.size());
        if (first.size() + second.size() > longest) return {};
        edges[{from, to}].insert(joined(first, second));
      }
    }
  }
  return factor(edges[{start, end}], false);
}

}  // namespace quia::causes
