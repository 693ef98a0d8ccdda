#include "explain/causes/event_sets.hpp"

#include <map>
#include <set>

#include "base/sequences.hpp"

namespace quia::causes {
namespace {

struct SmallerFirst {
  bool operator()(const EventNames& a, const EventNames& b) const {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
  }
};

bool covers_one(const EventNames& set, const std::vector<EventNames>& smaller) {
  return std::ranges::any_of(smaller, [&](const EventNames& each) { return std::ranges::includes(set, each); });
}

EventNames united(EventNames a, const EventNames& b) {
  a.insert(a.end(), b.begin(), b.end());
  sort_unique(a);
  return a;
}

}  // namespace

/// A tree of hitting sets (Reiter, 1987): a set that leaves some run must grow by one of that run's events.
EventSets removal_sets(const Arena& arena, std::span<const StateId> starts, const std::vector<std::string>& names,
                       std::size_t most, Budget& budget) {
  constexpr Budget::Work allowance = 1 << 26;
  EventSets found;
  std::vector<EventNames> runs;
  std::set<EventNames, SmallerFirst> waiting{{}};
  budget.attempt(allowance, [&] {
    for (; !waiting.empty(); waiting.erase(waiting.begin())) {
      const EventNames& set = *waiting.begin();
      budget.spend(256 + 32 * runs.size());
      if (covers_one(set, found.sets)) continue;
      const auto is_removed = [&](const std::string& name) { return std::ranges::binary_search(set, name); };
      auto run =
          std::ranges::find_if(runs, [&](const EventNames& each) { return std::ranges::none_of(each, is_removed); });
      if (run == runs.end()) {
        std::vector<bool> removed;
        for (const std::string& name : names) removed.push_back(is_removed(name));
        budget.spend(names.size() + arena.graph->size() / 64);
        const std::optional<Route> route =
            arena.graph->shortest_route(starts, arena.effect, budget, [&](Arc arc) { return !removed[arc.label]; });
        if (!route && found.sets.size() == most) return;
        if (!route) found.sets.push_back(set);
        if (!route) continue;
        run = runs.emplace(runs.end());
        for (const Arc arc : route->arcs) run->push_back(names[arc.label]);
        sort_unique(*run);
      }
      for (const std::string& name : *run) {
        budget.spend(64 * (set.size() + 1));
        waiting.insert(united(set, {name}));
      }
    }
  });
  found.complete = waiting.empty();
  return found;
}

/// Each set of faults, the smallest first, spreads over the states that no subset of it has reached.
EventSets cut_sets(const Arena& arena, std::span<const StateId> starts, const Naming& by_label, const Naming& by_state,
                   Budget& budget) {
  EventSets found;
  const LargeVector<StateId> distances = arena.graph->distances_to(arena.effect, budget);
  std::map<EventNames, std::vector<StateId>, SmallerFirst> waiting;
  const EventNames none;
  const auto faults_in = [&](StateId state) -> const EventNames& {
    return by_state.empty() ? none : by_state[arena.origin(state)];
  };
  for (const StateId start : starts) waiting[faults_in(start)].push_back(start);
  std::vector<EventNames> done;
  std::vector<std::vector<std::uint32_t>> reached_by(arena.graph->size());
  for (; !waiting.empty() && found.sets.size() < most_cut_sets; waiting.erase(waiting.begin())) {
    auto& [set, pending] = *waiting.begin();
    budget.spend(64 + 8 * found.sets.size());
    if (covers_one(set, found.sets)) continue;
    const EventNames& own = done.emplace_back(set);
    while (!pending.empty() && !arena.effect.has(pending.back())) {
      const StateId state = pending.back();
      pending.pop_back();
      budget.spend(8 + 8 * reached_by[state].size());
      if (distances[state] == no_state || std::ranges::any_of(reached_by[state], [&](std::uint32_t each) {
            return std::ranges::includes(own, done[each]);
          }))
        continue;
      reached_by[state].push_back(static_cast<std::uint32_t>(done.size() - 1));
      for (const Arc arc : arena.graph->out(state)) {
        const bool is_plain = by_label[arc.label].empty() && faults_in(arc.state).empty();
        (is_plain ? pending : waiting[united(united(set, by_label[arc.label]), faults_in(arc.state))])
            .push_back(arc.state);
      }
    }
    if (!pending.empty()) found.sets.push_back(set);
  }
  found.complete = waiting.empty();
  return found;
}

EventSets combined(const EventSets& a, const EventSets& b, bool unions, std::size_t most) {
  std::set<EventNames, SmallerFirst> all;
  if (!unions) all.insert(b.sets.begin(), b.sets.end());
  EventSets result{.complete = a.complete && b.complete};
  for (const EventNames& first : a.sets) {
    if (!unions) all.insert(first);
    for (std::size_t i = 0; unions && i < b.sets.size(); ++i) all.insert(united(first, b.sets[i]));
    if (all.size() > most_cut_sets * 10) break;
  }
  for (const EventNames& set : all) {
    if (covers_one(set, result.sets)) continue;
    result.complete &= result.sets.size() < most;
    if (result.sets.size() == most) break;
    result.sets.push_back(set);
  }
  result.complete &= all.size() <= most_cut_sets * 10;
  return result;
}

}  // namespace quia::causes
