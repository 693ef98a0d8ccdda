#include "explain/causes/language.hpp"

#include <map>

#include "base/sequences.hpp"

namespace quia::causes {
namespace {

/// Rabin and Scott's subset construction.
Graph determinised(const Graph& graph, Sequences& subsets, Budget& budget) {
  Graph result;
  std::vector<Arc> arcs;
  std::vector<StateId> next;
  for (; result.size() < subsets.size(); result.end_state()) {
    arcs.clear();
    for (const StateId state : subsets[result.size()]) std::ranges::copy(graph.out(state), std::back_inserter(arcs));
    budget.spend(16 * arcs.size());
    sort_unique(arcs);
    for (std::size_t i = 0; i < arcs.size(); ++i) {
      next.push_back(arcs[i].state);
      if (i + 1 < arcs.size() && arcs[i + 1].label == arcs[i].label) continue;
      result.add({arcs[i].label, subsets.add(next).first});
      next.clear();
    }
  }
  return result;
}

}  // namespace

Language::Language(const Arena& arena, Budget& budget)
    : graph(arena.graph), starts(arena.initial), accepting(arena.effect), outside(~arena.effect) {
  if (!graph->is_deterministic()) {
    Sequences subsets;
    for (StateId& start : starts) start = subsets.add({&start, 1}).first;
    const Graph words = determinised(*arena.graph, subsets, budget);
    BitSet inside = words.none();
    BitSet mixed = words.none();
    for (StateId subset = 0; subset < words.size(); ++subset) {
      const auto is_effect = [&](StateId state) { return arena.effect.has(state); };
      inside.bits[subset] = std::ranges::all_of(subsets[subset], is_effect);
      mixed.bits[subset] = !inside.has(subset) && std::ranges::any_of(subsets[subset], is_effect);
    }
    doubtful = words.shortest_route(starts, mixed, budget);
    if (doubtful) doubtful->start = subsets[doubtful->start].front();

    // Beside a word's own subset go those that its paddings reach, as far as they can still come to a mixed one.
    const BitSet risky = words.closure(mixed, false, budget);
    Sequences paddings;
    HashMap<std::pair<std::uint32_t, LabelId>, std::uint32_t> known;
    const auto padded = [&](std::uint32_t before, LabelId label) {
      return paddings[before].empty() ? before : memoized(known, {before, label}, [&] {
        BitSet reached = words.none();
        budget.spend(paddings[before].size() + words.size() / 64);
        for (const StateId subset : paddings[before]) {
          for (const Arc arc : words.out(subset, label)) reached.bits.set(arc.state);
        }
        std::vector<StateId> members;
        words.closure(reached & risky, true, budget, [&](Arc arc) { return risky.has(arc.state); })
            .for_each([&](StateId each) { members.push_back(each); });
        return paddings.add(members).first;
      });
    };
    Sequences pairs;
    for (StateId& start : starts) start = pairs.add(std::array{start, paddings.add({&start, 1}).first}).first;
    Graph product;
    accepting = outside = {};
    for (; product.size() < pairs.size(); product.end_state()) {
      const std::vector<StateId> pair = pairs.copy(product.size());
      accepting.bits.push_back(inside.has(pair[0]) && paddings[pair[1]].empty());
      outside.bits.push_back(!inside.has(pair[0]) && !mixed.has(pair[0]));
      budget.spend(16 * words.out(pair[0]).size());
      for (const Arc arc : words.out(pair[0]))
        product.add({arc.label, pairs.add(std::array{arc.state, padded(pair[1], arc.label)}).first});
    }
    graph = std::make_shared<Graph>(std::move(product));
  }
  distances = graph->distances_to(accepting, budget);
}

std::pair<Route, std::optional<std::size_t>> run_into_effect(const Arena& arena, StateId start,
                                                             const std::vector<LabelId>& word) {
  enum : std::uint8_t { inside = 1, outside = 2 };
  std::vector<std::map<StateId, int>> ends{{{start, 0}}};  // by step and state: where the rest of the word can end
  for (const LabelId label : word) {
    std::map<StateId, int> next;
    for (const auto& [state, unused] : ends.back()) {
      for (const Arc arc : arena.graph->out(state, label)) next[arc.state] = 0;
    }
    ends.push_back(std::move(next));
  }
  for (auto& [state, end] : ends.back()) end = arena.effect.has(state) ? inside : outside;
  for (std::size_t step = word.size(); step-- > 0;) {
    for (auto& [state, end] : ends[step]) {
      for (const Arc arc : arena.graph->out(state, word[step])) end |= ends[step + 1][arc.state];
    }
  }
  Route route{start};
  std::optional<std::size_t> choice;
  for (std::size_t step = 0; step < word.size(); ++step) {
    const std::span<const Arc> arcs = arena.graph->out(route.end(), word[step]);
    const bool was_open = (ends[step][route.end()] & outside) != 0;
    route.arcs.push_back(
        *std::ranges::find_if(arcs, [&](Arc arc) { return (ends[step + 1][arc.state] & inside) != 0; }));
    if (was_open && ends[step + 1][route.end()] == inside) choice = step;
  }
  return {route, choice};
}

}  // namespace quia::causes
