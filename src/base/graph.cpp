#include "base/graph.hpp"

#include <algorithm>
#include <numeric>

#include "base/room.hpp"

namespace quia {

Graph::Graph(StateId size, LargeVector<Arc> arcs, LargeVector<StateId> sources, Budget& budget)
    : starts_(std::size_t{size} + 1), arcs_(std::move(arcs)) {
  for (const StateId source : sources) ++starts_[source];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  // Each source is overwritten by its arc's place, and the permutation is then applied by cycles.
  for (std::size_t i = sources.size(); i-- > 0;) sources[i] = --starts_[sources[i]];
  for (std::size_t i = 0; i < sources.size(); ++i) {
    while (sources[i] != i) {
      budget.spend(1);
      std::swap(arcs_[i], arcs_[sources[i]]);
      std::swap(sources[i], sources[sources[i]]);
    }
  }
  std::uint32_t kept = 0;
  for (StateId state = 0; state < size; ++state) {
    const auto first = arcs_.begin() + starts_[state];
    const auto last = arcs_.begin() + starts_[state + 1];
    budget.spend(last - first);
    std::sort(first, last);
    starts_[state] = kept;
    std::for_each(first, std::unique(first, last), [&](Arc arc) { arcs_[kept++] = arc; });
  }
  arcs_.resize(starts_.back() = kept);
}

void Graph::end_state() {
  const auto first = arcs_.begin() + starts_.back();
  std::sort(first, arcs_.end());
  arcs_.erase(std::unique(first, arcs_.end()), arcs_.end());
  if (arcs_.size() >= no_state) throw LimitReached("there are too many steps to list");
  starts_.push_back(static_cast<std::uint32_t>(arcs_.size()));
}

std::span<const Arc> Graph::out(StateId state, LabelId label) const {
  const std::span<const Arc> all = out(state);
  const auto first = std::lower_bound(all.begin(), all.end(), Arc{label, 0});
  return {first, std::find_if(first, all.end(), [&](Arc arc) { return arc.label != label; })};
}

void Graph::reverse(Budget& budget) const {
  // The search that needs these has a queue as well.
  ask_room(arcs_.size() * sizeof(Arc) + std::size_t{12} * size(), budget);
  LargeVector<std::uint32_t> starts(starts_.size());
  for (const Arc arc : arcs_) {
    budget.spend(1);
    ++starts[arc.state];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  in_arcs_.resize(arcs_.size());
  for (StateId state = size(); state-- > 0;) {
    budget.spend(out(state).size());
    for (const Arc arc : out(state)) in_arcs_[--starts[arc.state]] = {arc.label, state};
  }
  in_starts_ = std::move(starts);
}

BitSet Graph::set_of(std::span<const StateId> states) const {
  BitSet set = none();
  for (const StateId state : states) set.bits.set(state);
  return set;
}

BitSet Graph::dead_ends() const {
  BitSet dead = none();
  for (StateId state = 0; state < size(); ++state) dead.bits[state] = out(state).empty();
  return dead;
}

bool Graph::is_deterministic() const {
  for (StateId state = 0; state < size(); ++state) {
    if (std::ranges::adjacent_find(out(state), {}, &Arc::label) != out(state).end()) return false;
  }
  return true;
}

BitSet Graph::closure(BitSet states, bool forward, Budget& budget, const Follows& follows) const {
  LargeVector<StateId> queue;
  states.for_each([&](StateId state) { queue.push_back(state); });
  for (std::size_t done = 0; done < queue.size(); ++done) {
    budget.spend(4);
    for (const Arc arc : forward ? out(queue[done]) : in(queue[done], budget)) {
      if (states.has(arc.state) || (follows && !follows(arc))) continue;
      states.bits.set(arc.state);
      queue.push_back(arc.state);
    }
  }
  return states;
}

BitSet Graph::lasting(BitSet states, const BitSet& restful, Budget& budget, const Follows& follows) const {
  LargeVector<std::uint32_t> ways_on(size());
  std::vector<StateId> doomed;
  states.for_each([&](StateId state) {
    budget.spend(1);
    ways_on[state] = restful.has(state) ? 1 : 0;
    for (const Arc arc : out(state)) ways_on[state] += states.has(arc.state) && (!follows || follows(arc)) ? 1 : 0;
    if (ways_on[state] == 0) doomed.push_back(state);
  });
  for (std::size_t done = 0; done < doomed.size(); ++done) {
    budget.spend(4);
    states.bits.reset(doomed[done]);
    for (const Arc arc : in(doomed[done], budget)) {
      if (ways_on[arc.state] == 0 || (follows && !follows(arc))) continue;
      if (--ways_on[arc.state] == 0) doomed.push_back(arc.state);
    }
  }
  return states;
}

LargeVector<StateId> Graph::distances_to(const BitSet& goal, Budget& budget) const {
  LargeVector<StateId> distances(size(), no_state);
  LargeVector<StateId> queue;
  goal.for_each([&](StateId state) { distances[queue.emplace_back(state)] = 0; });
  for (std::size_t done = 0; done < queue.size(); ++done) {
    budget.spend(4);
    const StateId further = distances[queue[done]] + 1;
    for (const Arc arc : in(queue[done], budget)) {
      if (distances[arc.state] == no_state) distances[queue.emplace_back(arc.state)] = further;
    }
  }
  return distances;
}

std::optional<Route> Graph::shortest_route(std::span<const StateId> from, const BitSet& goal, Budget& budget,
                                           const Follows& follows) const {
  struct Visit {
    Arc arc;
    StateId parent;
  };
  BitSet seen = set_of(from);
  LargeVector<Visit> queue;
  for (const StateId state : from) queue.push_back({{0, state}, no_state});
  for (StateId done = 0; done < queue.size(); ++done) {
    budget.spend(4);
    if (goal.has(queue[done].arc.state)) {
      Route route;
      for (; queue[done].parent != no_state; done = queue[done].parent) route.arcs.push_back(queue[done].arc);
      route.start = queue[done].arc.state;
      std::ranges::reverse(route.arcs);
      return route;
    }
    for (const Arc arc : out(queue[done].arc.state)) {
      if (seen.has(arc.state) || (follows && !follows(arc))) continue;
      seen.bits.set(arc.state);
      queue.push_back({arc, done});
    }
  }
  return std::nullopt;
}

std::vector<StateId> Graph::components(Budget& budget, const Follows& follows) const {
  struct Call {
    StateId state;
    std::uint32_t next_arc;
    StateId order;
  };
  ask_room(std::size_t{32} * size(), budget);
  std::vector<StateId> component(size(), no_state);
  std::vector<StateId> low(size(), no_state);
  std::vector<StateId> open;
  std::vector<Call> calls;
  StateId count = 0;
  const auto enter = [&](StateId state) {
    calls.push_back({state, starts_[state], low[state] = static_cast<StateId>(open.size())});
    open.push_back(state);
  };
  for (StateId root = 0; root < size(); ++root) {
    if (low[root] == no_state) enter(root);
    while (!calls.empty()) {
      budget.spend(1);
      Call& call = calls.back();
      if (call.next_arc == starts_[call.state + 1]) {
        const bool closes = low[call.state] == call.order;
        for (; closes && open.size() > call.order; open.pop_back()) component[open.back()] = count;
        count += closes ? 1 : 0;
        calls.pop_back();
        continue;
      }
      const Arc arc = arcs_[call.next_arc];
      const bool counts = !follows || follows(arc);
      if (counts && low[arc.state] == no_state) {
        enter(arc.state);
        continue;
      }
      if (counts && component[arc.state] == no_state) low[call.state] = std::min(low[call.state], low[arc.state]);
      ++call.next_arc;
    }
  }
  return component;
}

}  // namespace quia
