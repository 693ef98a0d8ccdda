#include "explain/compare/lts.hpp"

#include <map>
#include <numeric>

#include "base/sequences.hpp"

namespace quia {
namespace {

std::uint32_t add_signature(Sequences& signatures, std::vector<Arc>& steps, StateId block, Budget& budget) {
  sort_unique(steps);
  budget.spend(16 + 2 * steps.size());
  std::vector<std::uint32_t> words{block};
  for (const Arc step : steps) words.insert(words.end(), {step.label, step.state});
  return signatures.add(words).first;
}

/// States in an order in which every silent step leads back. There is no silent cycle.
std::vector<StateId> silent_order(const Graph& graph, LabelId silent, Budget& budget) {
  const std::vector<StateId> ranks = graph.components(budget, [&](Arc arc) { return arc.label == silent; });
  std::vector<StateId> order(graph.size());
  for (StateId state = 0; state < graph.size(); ++state) order[ranks[state]] = state;
  return order;
}

/// Branching bisimilarity by signatures (Blom and Orzan, PDMC 2003). It is finer than the weak one, and needs no
/// closure, so it shrinks a graph before that is taken.
std::vector<StateId> branching_classes(const Graph& graph, LabelId silent, Budget& budget) {
  const std::vector<StateId> order = silent_order(graph, silent, budget);
  std::vector<StateId> blocks(graph.size());
  std::vector<Arc> steps;
  for (StateId count = 1;;) {
    Sequences signatures;
    std::vector<StateId> finer(graph.size());
    for (const StateId state : order) {
      steps.clear();
      for (const Arc arc : graph.out(state)) {
        const bool inert = arc.label == silent && blocks[arc.state] == blocks[state];
        const Sequences::Words inherited = inert ? signatures[finer[arc.state]] : Sequences::Words();
        for (std::size_t i = 1; i < inherited.size(); i += 2) steps.push_back({inherited[i], inherited[i + 1]});
        if (!inert) steps.push_back({arc.label, blocks[arc.state]});
      }
      finer[state] = add_signature(signatures, steps, blocks[state], budget);
    }
    if (std::exchange(count, signatures.size()) == signatures.size()) return blocks;
    blocks = std::move(finer);
  }
}

Graph saturated(const Graph& graph, LabelId silent, Budget& budget) {
  const std::vector<StateId> order = silent_order(graph, silent, budget);
  std::vector<std::vector<Arc>> closures(graph.size());
  std::vector<std::vector<Arc>> steps(graph.size());
  const auto add = [&](std::vector<Arc>& to, const std::vector<Arc>& from, LabelId label) {
    budget.spend(4 * from.size());
    for (const Arc arc : from) to.push_back({label == silent ? arc.label : label, arc.state});
  };
  for (const StateId state : order) {
    closures[state] = {{silent, state}};
    for (const Arc arc : graph.out(state, silent)) add(closures[state], closures[arc.state], silent);
    sort_unique(closures[state]);
  }
  for (const StateId state : order) {
    steps[state] = {{silent, state}};
    for (const Arc arc : graph.out(state))
      add(steps[state], arc.label == silent ? steps[arc.state] : closures[arc.state], arc.label);
    sort_unique(steps[state]);
  }
  Graph result;
  for (const std::vector<Arc>& arcs : steps) {
    for (const Arc arc : arcs) result.add(arc);
    result.end_state();
  }
  return result;
}

}  // namespace

Lts lts_of(const enumerated::Listing& listing) {
  listing.require_whole();
  Lts lts;
  HashMap<std::string, LabelId> numbers;
  const auto label = [&](const std::string& name) {
    if (numbers.try_emplace(name, numbers.size()).second) lts.labels.push_back(name);
    return numbers[name];
  };
  std::vector<LabelId> labels;
  for (const enumerated::Label& each : listing.labels) {
    const Event& event = listing.system.events[each.event];
    labels.push_back(label(event.silent ? event.family : each.name));
    if (event.silent) lts.silent = labels.back();
  }
  if (lts.silent == no_state) {
    lts.silent = static_cast<LabelId>(lts.labels.size());
    lts.labels.emplace_back("tau");
  }

  const bool has_root = listing.initial.size() != 1;
  std::vector<StateId> order(has_root ? 1 : 0);
  std::vector<StateId> places(listing.graph->size(), no_state);
  const auto place = [&](StateId state) {
    if (places[state] == no_state) {
      places[state] = static_cast<StateId>(order.size());
      order.push_back(state);
    }
    return places[state];
  };
  for (const StateId state : listing.initial) {
    const StateId first = place(state);
    if (has_root) lts.graph.add({static_cast<LabelId>(lts.labels.size()), first});
  }
  if (has_root) {
    lts.labels.emplace_back("init");
    lts.graph.end_state();
  }
  for (; lts.graph.size() < order.size(); lts.graph.end_state()) {
    listing.budget.spend(8);
    for (const Arc arc : listing.graph->out(order[lts.graph.size()]))
      lts.graph.add({labels[arc.label], place(arc.state)});
  }
  return lts;
}

/// Signature refinement in which only the predecessors of states that moved are looked at again, and the largest part
/// of a block stays, so that no state moves more than log n times.
Bisimulation::Bisimulation(const Graph& graph, Budget& budget) : blocks_(graph.size()) {
  std::vector<StateId> stale(graph.size());
  std::iota(stale.begin(), stale.end(), 0);
  tree_.push_back({0, 0, graph.size(), stale});
  std::vector<Arc> steps;
  BitSet is_stale = graph.none();
  for (std::uint32_t round = 1; !stale.empty(); ++round) {
    Sequences signatures;
    std::vector<std::vector<StateId>> parts;
    for (const StateId state : stale) {
      steps.clear();
      for (const Arc arc : graph.out(state)) steps.push_back({arc.label, blocks_[arc.state]});
      const std::uint32_t signature = add_signature(signatures, steps, blocks_[state], budget);
      parts.resize(signatures.size());
      parts[signature].push_back(state);
    }
    std::map<StateId, std::vector<std::vector<StateId>>> splits;
    for (std::vector<StateId>& part : parts) splits[blocks_[part.front()]].emplace_back().swap(part);
    std::vector<StateId> moved;
    for (auto& [block, own] : splits) split(block, std::move(own), round, moved);
    stale.clear();
    for (const StateId state : moved) {
      for (const Arc arc : graph.in(state, budget)) {
        if (!is_stale.bits.test_set(arc.state)) stale.push_back(arc.state);
      }
    }
    for (const StateId state : stale) is_stale.bits.reset(state);
    std::ranges::sort(stale);
  }
}

/// The members that are in none of the parts form one more.
void Bisimulation::split(StateId block, std::vector<std::vector<StateId>> parts, std::uint32_t round,
                         std::vector<StateId>& moved) {
  std::size_t rest = tree_[block].size;
  for (const std::vector<StateId>& part : parts) rest -= part.size();
  const auto leave = [&](std::vector<StateId> part) {
    for (const StateId state : part) blocks_[moved.emplace_back(state)] = static_cast<StateId>(tree_.size());
    tree_[block].size -= static_cast<StateId>(part.size());
    if (!part.empty()) tree_.push_back({block, round, static_cast<StateId>(part.size()), std::move(part)});
  };
  std::ranges::max_element(parts, {}, &std::vector<StateId>::size)->swap(parts.front());
  std::for_each(parts.begin() + 1, parts.end(), leave);
  if (parts.front().size() <= rest) return leave(parts.front());
  std::vector<StateId> others = std::exchange(tree_[block].members, parts.front());
  std::erase_if(others, [&](StateId state) {
    return blocks_[state] != block || std::ranges::binary_search(parts.front(), state);
  });
  leave(std::move(others));
}

StateId Bisimulation::class_after(std::uint32_t rounds, StateId state) const {
  StateId block = blocks_[state];
  while (tree_[block].birth > rounds) block = tree_[block].parent;
  return block;
}

std::uint32_t Bisimulation::rounds_to_part(StateId a, StateId b) const {
  std::uint32_t rounds = 0;
  for (StateId first = blocks_[a], second = blocks_[b]; first != second;) {
    StateId& younger = first > second ? first : second;
    rounds = tree_[younger].birth;
    younger = tree_[younger].parent;
  }
  return rounds;
}

Graph quotient(const Graph& graph, std::vector<StateId>& classes, Budget& budget, LabelId idle) {
  HashMap<StateId, StateId> numbers;
  for (StateId& each : classes) each = numbers.try_emplace(each, numbers.size()).first->second;
  LargeVector<Arc> arcs;
  LargeVector<StateId> sources;
  for (StateId state = 0; state < graph.size(); ++state) {
    budget.spend(1 + graph.out(state).size());
    for (const Arc arc : graph.out(state)) {
      if (arc.label == idle && classes[arc.state] == classes[state]) continue;
      arcs.push_back({arc.label, classes[arc.state]});
      sources.push_back(classes[state]);
    }
  }
  return {static_cast<StateId>(numbers.size()), std::move(arcs), std::move(sources), budget};
}

WeakSteps weak_steps(const Graph& graph, LabelId silent, Budget& budget) {
  std::vector<StateId> images = graph.components(budget, [&](Arc arc) { return arc.label == silent; });
  const Graph acyclic = quotient(graph, images, budget, silent);
  std::vector<StateId> classes = branching_classes(acyclic, silent, budget);
  const Graph small = quotient(acyclic, classes, budget, silent);
  for (StateId& image : images) image = classes[image];
  return {saturated(small, silent, budget), std::move(images)};
}

Lts minimised(Lts lts, bool weak, Budget& budget) {
  WeakSteps steps = weak ? weak_steps(lts.graph, lts.silent, budget) : WeakSteps{};
  const Bisimulation bisimulation(weak ? steps.graph : lts.graph, budget);
  for (StateId& image : steps.images) image = bisimulation.classes()[image];
  std::vector<StateId> classes = weak ? steps.images : bisimulation.classes();
  lts.graph = quotient(lts.graph, classes, budget, weak ? lts.silent : no_state);
  return lts;
}

}  // namespace quia
