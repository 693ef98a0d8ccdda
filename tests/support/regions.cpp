#include "support/regions.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace quia::test::network {
namespace {

using Kind = Condition::Kind;

int value_of(Term term, const Region& region, int selected) {
  switch (term.kind) {
    case Term::Kind::Constant: return term.number;
    case Term::Kind::Variable: return region.variables[term.number];
    case Term::Kind::Successor: return (region.variables[term.number] + 1) % (largest_value + 1);
    case Term::Kind::Selected: break;
  }
  return selected;
}

bool related(int left, Relation relation, int right) {
  const std::array truths{left < right, left <= right, left == right, left >= right, right < left, left != right};
  return truths.at(static_cast<std::size_t>(relation));
}

bool holds(const Condition& condition, const Region& region, int selected = 0, bool deadlock = false) {
  const auto part_holds = [&](const Condition& part) { return holds(part, region, selected, deadlock); };
  const int bound = value_of(condition.bound, region, selected);
  switch (condition.kind) {
    case Kind::And: return std::ranges::all_of(condition.parts, part_holds);
    case Kind::Or: return std::ranges::any_of(condition.parts, part_holds);
    case Kind::Not: return !part_holds(condition.parts.front());
    case Kind::At: return region.locations[condition.subject] == bound;
    case Kind::Variable: return related(region.variables[condition.subject], condition.relation, bound);
    case Kind::Clock: return related(region.halves[condition.subject], condition.relation, 2 * bound);
    case Kind::Difference: return related(region.differences[condition.subject], condition.relation, 2 * bound);
    case Kind::Deadlock: break;
  }
  return deadlock;
}

/// The steps and the delays of a network, one region at a time.
class Semantics {
 public:
  Semantics(const Network& network, int ceiling)
      : network_(network), ceilings_(network.clocks.size(), std::max(ceiling, largest_bound)) {
    // After x = a, whether x - y < -b depends on whether y > a + b.
    for (const auto& [left, right] : network.differences)
      ceilings_[left] = ceilings_[right] = std::max(ceilings_[left], 2 * largest_value);
  }

  [[nodiscard]] Region initial() const {
    Region region;
    std::ranges::copy(network_.variables, region.variables.begin());
    return region;
  }

  [[nodiscard]] std::set<Region> after_actions(const Region& region) const {
    const auto is_committed = [&](int process) { return location(region, process).committed; };
    bool committed = false;
    for (int process = 0; process < processes(); ++process) committed = committed || is_committed(process);
    std::map<std::pair<int, int>, std::set<Region>> by_priority;
    for (const Action& action : guarded_actions(region)) {
      if (committed && std::ranges::none_of(action, is_committed, &Move::process)) continue;
      Region target = region;
      std::pair priority(action.front().edge->channel ? channel_of(action.front()).priority : 0, 0);
      for (const Move& move : action) {
        take(move, target);
        priority.second = std::max(priority.second, network_.processes[move.process].priority);
      }
      if (is_allowed(target)) by_priority[priority].insert(target);
    }
    return by_priority.empty() ? std::set<Region>() : by_priority.rbegin()->second;
  }

  /// The region itself, if all its clocks are beyond their ceilings.
  [[nodiscard]] std::optional<Region> after_delay(Region region) const {
    for (int process = 0; process < processes(); ++process) {
      if (location(region, process).urgent || location(region, process).committed) return std::nullopt;
    }
    for (const Action& action : guarded_actions(region)) {
      if (action.front().edge->channel && channel_of(action.front()).urgent) return std::nullopt;
    }
    // Whole clocks leave their values first. If there are none, those with the greatest fraction reach the next.
    bool any_whole = false;
    for (int clock = 0; clock < clocks(); ++clock) any_whole = any_whole || region.halves[clock] % 2 == 0;
    const int greatest = std::ranges::max(region.ranks);
    for (int clock = 0; clock < clocks(); ++clock) {
      int& half = region.halves[clock];
      int& rank = region.ranks[clock];
      if (half > 2 * ceilings_[clock]) continue;
      if (any_whole) {
        half |= 1;
        rank = half > 2 * ceilings_[clock] ? 0 : rank + 1;
      } else if (rank == greatest) {
        ++half;
        rank = 0;
      }
    }
    close_ranks(region);
    return is_allowed(region) ? std::optional(region) : std::nullopt;
  }

 private:
  struct Move {
    int process;
    const Edge* edge;
    int selected;
  };
  /// The sender comes first.
  using Action = std::vector<Move>;

  [[nodiscard]] int processes() const { return static_cast<int>(network_.processes.size()); }
  [[nodiscard]] int clocks() const { return static_cast<int>(network_.clocks.size()); }
  [[nodiscard]] const Channel& channel_of(const Move& move) const { return network_.channels[*move.edge->channel]; }
  [[nodiscard]] const Location& location(const Region& region, int process) const {
    return network_.processes[process].locations[region.locations[process]];
  }

  [[nodiscard]] bool is_allowed(const Region& region) const {
    for (int process = 0; process < processes(); ++process) {
      if (!holds(location(region, process).invariant, region)) return false;
    }
    return true;
  }

  [[nodiscard]] std::vector<Move> guarded_moves(const Region& region) const {
    std::vector<Move> moves;
    for (int process = 0; process < processes(); ++process) {
      for (const Edge& edge : network_.processes[process].edges) {
        for (int selected = 0; selected < (edge.selects ? choices : 1); ++selected) {
          if (edge.from == region.locations[process] && holds(edge.guard, region, selected))
            moves.push_back({process, &edge, selected});
        }
      }
    }
    return moves;
  }

  /// Those whose guards hold, whatever else stands in their way.
  [[nodiscard]] std::vector<Action> guarded_actions(const Region& region) const {
    const std::vector<Move> moves = guarded_moves(region);
    const auto hears = [&](const Move& receiver, const Move& sender) {
      return receiver.process != sender.process && !receiver.edge->sends &&
             receiver.edge->channel == sender.edge->channel &&
             value_of(receiver.edge->index, region, receiver.selected) ==
                 value_of(sender.edge->index, region, sender.selected);
    };
    std::vector<Action> actions;
    for (const Move& move : moves) {
      if (!move.edge->channel) actions.push_back({move});
      if (!move.edge->channel || !move.edge->sends) continue;
      if (!channel_of(move).broadcast) {
        for (const Move& other : moves) {
          if (hears(other, move)) actions.push_back({move, other});
        }
        continue;
      }
      std::vector<Action> ways{{move}};
      for (int process = 0; process < processes(); ++process) {
        std::vector<Action> longer;
        for (const Move& other : moves) {
          if (other.process != process || !hears(other, move)) continue;
          for (const Action& way : ways) longer.emplace_back(way).push_back(other);
        }
        if (!longer.empty()) ways = longer;
      }
      actions.insert(actions.end(), ways.begin(), ways.end());
    }
    return actions;
  }

  void take(const Move& move, Region& region) const {
    region.locations[move.process] = move.edge->to;
    for (const auto& [of_clock, subject, term] : move.edge->updates) {
      const int value = value_of(term, region, move.selected);
      if (!of_clock) {
        region.variables[subject] = value;
        continue;
      }
      region.halves[subject] = 2 * value;
      region.ranks[subject] = 0;
      close_ranks(region);
      constexpr int beyond = 2 * largest_value + 1;
      for (std::size_t pair = 0; pair < network_.differences.size(); ++pair) {
        // One of the two is whole now, so their halves can be subtracted.
        const auto [left, right] = network_.differences[pair];
        if (subject == left || subject == right)
          region.differences[pair] = std::clamp(region.halves[left] - region.halves[right], -beyond, beyond);
      }
    }
  }

  static void close_ranks(Region& region) {
    for (int gap = most_clocks; gap > 0; --gap) {
      if (std::ranges::count(region.ranks, gap) > 0) continue;
      for (int& rank : region.ranks) rank -= rank > gap ? 1 : 0;
    }
  }

  const Network& network_;
  std::vector<int> ceilings_;
};

}  // namespace

std::optional<RegionGraph> RegionGraph::of(const Network& network, std::size_t most, int ceiling) {
  const Semantics semantics(network, ceiling);
  RegionGraph graph;
  std::vector<Node>& nodes = graph.nodes_;
  nodes.push_back({semantics.initial()});
  std::map<Region, std::size_t> numbers{{semantics.initial(), 0}};
  for (std::size_t from = 0; from < nodes.size(); ++from) {
    if (nodes.size() > most) return std::nullopt;
    const auto reach = [&](const Region& region) {
      const auto [entry, fresh] = numbers.try_emplace(region, nodes.size());
      if (fresh) nodes.push_back({region});
      nodes[entry->second].sources.push_back(from);
      return entry->second;
    };
    for (const Region& region : semantics.after_actions(nodes[from].region)) {
      const std::size_t to = reach(region);
      nodes[from].actions.push_back(to);
    }
    const auto later = semantics.after_delay(nodes[from].region);
    nodes[from].waits_for_ever = later == nodes[from].region;
    if (later && !nodes[from].waits_for_ever) {
      const std::size_t to = reach(*later);
      nodes[from].later = to;
    }
  }
  for (Node& node : nodes) {
    const Node* last = &node;
    while (last->actions.empty() && last->later) last = &nodes[*last->later];
    node.deadlock = last->actions.empty();
  }
  return graph;
}

std::size_t RegionGraph::discrete_states() const {
  std::set<Region> states;
  for (const Node& node : nodes_) states.insert({node.region.locations, node.region.variables});
  return states.size();
}

bool RegionGraph::can_wait_for_ever() const { return std::ranges::any_of(nodes_, &Node::waits_for_ever); }

RegionGraph::Set RegionGraph::where(const Condition& condition) const {
  Set set;
  for (const Node& node : nodes_) set.push_back(holds(condition, node.region, 0, node.deadlock));
  return set;
}

std::vector<Region> RegionGraph::regions(const Condition& condition) const {
  std::vector<Region> found;
  for (const Node& node : nodes_) {
    if (holds(condition, node.region, 0, node.deadlock)) found.push_back(node.region);
  }
  return found;
}

// Delays alone form no cycle, so a path that goes on for ever has infinitely many actions.
RegionGraph::Set RegionGraph::staying_in(Set set) const {
  const auto inside = [&](std::size_t node) -> bool { return set[node]; };
  for (bool shrinking = true; std::exchange(shrinking, false);) {
    for (std::size_t id = size(); id-- > 0;) {
      const Node& node = nodes_[id];
      if (!set[id] || node.is_final() || (node.later && inside(*node.later)) ||
          std::ranges::any_of(node.actions, inside))
        continue;
      set[id] = false;
      shrinking = true;
    }
  }
  return set;
}

RegionGraph::Set RegionGraph::leading_to(const Set& goal, const Set& way) const {
  Set found(size());
  std::vector<std::size_t> waiting;
  for (std::size_t id = 0; id < size(); ++id) {
    if (goal[id]) waiting.push_back(id);
  }
  while (!waiting.empty()) {
    const Node& node = nodes_[waiting.back()];
    waiting.pop_back();
    for (const std::size_t source : node.sources) {
      if (!way[source] || found[source]) continue;
      found[source] = true;
      waiting.push_back(source);
    }
  }
  return found;
}

bool RegionGraph::leads_to(const Condition& p, const Condition& q) const {
  const Set start = where(p);
  const Set avoiding = staying_in(where(!q));
  for (std::size_t id = 0; id < size(); ++id) {
    if (start[id] && avoiding[id]) return false;
  }
  return true;
}

bool RegionGraph::settles_in(const Condition& p) const {
  Set recurring = where(!p);
  for (std::size_t id = 0; id < size(); ++id) {
    if (recurring[id] && nodes_[id].is_final()) return false;
  }
  for (Set before; before != recurring;) {
    before = recurring;
    const Set returning = leading_to(before, Set(size(), true));
    for (std::size_t id = 0; id < size(); ++id) recurring[id] = before[id] && returning[id];
  }
  return recurring == Set(size());
}

bool RegionGraph::until(const Condition& p, const Condition& q) const {
  const Set neither = where(!(p | q));
  return !possibly_always(!q) && !neither.front() && !leading_to(neither, where(!q)).front();
}

bool RegionGraph::next(const Condition& p) const {
  const Set good = where(p);
  for (std::optional<std::size_t> id = 0; id; id = nodes_[*id].later) {
    const Node& node = nodes_[*id];
    if (node.is_final() && !good[*id]) return false;
    if (std::ranges::any_of(node.actions, [&](std::size_t to) { return !good[to]; })) return false;
  }
  return true;
}

}  // namespace quia::test::network
