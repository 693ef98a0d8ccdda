#include "engine/timed/abstraction.hpp"

#include <fmt/core.h>

#include <map>
#include <numeric>

#include "base/budget.hpp"
#include "base/hash_map.hpp"
#include "base/sequences.hpp"

namespace quia::timed {
namespace {

using zone::Limits;

constexpr std::int64_t most_cuts = 4096;

bool raise(Limits& limits, Limits other) {
  const Limits higher{std::max(limits.lower, other.lower), std::max(limits.upper, other.upper)};
  return std::exchange(limits, higher) != higher;
}

std::int32_t as_limit(std::int64_t constant) {
  return static_cast<std::int32_t>(std::clamp<std::int64_t>(constant, 0, INT32_MAX));
}

struct Reader {
  const Network& network;
  const Ranges& ranges;
  std::vector<Needs::Diagonal>& diagonals;
  std::function<void(ClockId, Limits)> note;
  bool both_ways = false;

  void diagonal(ClockId x, ClockId y, Ranges::Interval values, bool strict) const {
    if (values.high - values.low > most_cuts) {
      throw LimitReached(
          fmt::format("`{} - {}` is compared with a variable that has more than {} values; give it a narrower range",
                      network.cells[network.clocks[x]].name, network.cells[network.clocks[y]].name, most_cuts));
    }
    auto known = std::ranges::find_if(
        diagonals, [&](const auto& each) { return each.x == std::min(x, y) && each.y == std::max(x, y); });
    if (known == diagonals.end()) known = diagonals.insert(known, {std::min(x, y), std::max(x, y)});
    for (std::int64_t value = values.low; value <= values.high; ++value) {
      const zone::Constraint cut{x, y, strict ? zone::below(value) : zone::at_most(value)};
      known->cuts.push_back((x < y ? cut : cut.negated()).bound);
    }
    sort_unique(known->cuts);
  }

  void read(TermId id, bool positive = true) const {
    const Term& term = network.terms[id];
    if (!term.is_timed) return;
    if (term.code != Code::Bound) {
      for (const TermId operand : term.in) read(operand, positive != (term.code == Code::Not));
      return;
    }
    const Ranges::Interval values = ranges.of(term.in[2]);
    for (const Address first : ranges.targets(term.in[0])) {
      for (const Address second : ranges.targets(term.in[1])) {
        const auto x = static_cast<ClockId>(network.cells[first].value);
        const auto y = static_cast<ClockId>(network.cells[second].value);
        if (x != 0 && y != 0 && x != y) diagonal(x, y, values, term.value != 0);
        if (x != 0 && y != 0) continue;
        const std::int32_t limit = as_limit(y == 0 ? values.high : -values.low);
        const bool is_upper = (y == 0) == positive;
        note(x + y, {both_ways || !is_upper ? limit : Limits::none, both_ways || is_upper ? limit : Limits::none});
      }
    }
  }
};

/// Adds the clocks that an update is sure to set. Returns whether it is sure to run to its end.
bool add_resets(const Network& network, TermId id, std::vector<ClockId>& clocks) {
  const Term& term = network.terms[id];
  if (term.code == Code::Sequence)
    return add_resets(network, term.in[0], clocks) && add_resets(network, term.in[1], clocks);
  if (term.code == Code::Call) add_resets(network, term.in[0], clocks);
  if (const std::optional<Address> address = network.terms.known(term.in[0]); address && term.code == Code::SetClock)
    clocks.push_back(network.cells[*address].value);
  return term.code == Code::Call || !network.terms.holds(id, Code::Return);
}

/// A guard is read both ways if it is split into disjoint parts, or if the edge is passed over where it fails.
bool may_be_negated(const Network& network, const Ranges& ranges, std::uint32_t process, const Edge& edge) {
  if (!network.terms[edge.guard].is_timed) return false;
  if (!network.terms.is_convex(edge.guard)) return true;
  if (edge.role == Edge::Role::Receives)
    return std::ranges::any_of(ranges.targets(edge.channel),
                               [&](Address each) { return network.channel_at(each).broadcast; });
  return edge.role == Edge::Role::Joins &&
         std::ranges::any_of(network.vectors, [&](const std::vector<Participant>& vector) {
           return std::ranges::any_of(vector,
                                      [&](const Participant& each) { return each.weak && each.process == process; });
         });
}

}  // namespace

bool Needs::meets(const Needs& other) const {
  const auto is_as_high = [](Limits own, Limits needed) { return !raise(own, needed); };
  return horizon == one && (exact || !other.exact) && diagonals == other.diagonals &&
         std::ranges::includes(other.ignored, ignored) && std::ranges::equal(limits, other.limits, is_as_high);
}

void Abstraction::add(Needs& needs, const Network& network, const Ranges& ranges, TermId condition) {
  needs.limits.resize(std::max(needs.limits.size(), network.clocks.size()));
  Reader{network, ranges, needs.diagonals, [&](ClockId clock, Limits limits) { raise(needs.limits[clock], limits); },
         needs.exact}
      .read(condition);
}

Abstraction::Abstraction(const Network& network, const Ranges& ranges, Needs needs) : everywhere(std::move(needs)) {
  std::vector<Limits>& global = everywhere.limits;
  global.resize(std::max(global.size(), network.clocks.size()));
  global[0] = {0, 0};
  std::vector<Limits> anywhere = global;
  for (std::uint32_t number = 0; number < network.processes.size(); ++number) {
    const Process& process = network.processes[number];
    std::map<ClockId, std::vector<Limits>> table;
    const auto read = [&](TermId condition, std::size_t location, bool negated) {
      const auto note = [&](ClockId clock, Limits limits) {
        raise(table.try_emplace(clock, process.locations.size()).first->second[location], limits);
        raise(anywhere[clock], limits);
      };
      Reader{network, ranges, everywhere.diagonals, note, negated || everywhere.exact || network.has_priorities}.read(
          condition);
    };
    for (std::size_t location = 0; location < process.locations.size(); ++location)
      read(process.locations[location].invariant, location, false);
    std::vector<std::vector<ClockId>> resets;
    std::vector<std::vector<std::size_t>> entering(process.locations.size());
    for (const Edge& edge : process.edges) {
      read(edge.guard, edge.from, may_be_negated(network, ranges, number, edge));
      entering[edge.to].push_back(resets.size());
      add_resets(network, edge.update, resets.emplace_back());
    }
    std::vector<std::vector<Entry>>& entries = local.emplace_back(process.locations.size());
    for (auto& [clock, limits] : table) {
      std::vector<std::size_t> open(limits.size());
      std::iota(open.begin(), open.end(), 0);
      while (!open.empty()) {
        const std::size_t location = open.back();
        open.pop_back();
        for (const std::size_t edge : entering[location]) {
          if (std::ranges::count(resets[edge], clock) == 0 && raise(limits[process.edges[edge].from], limits[location]))
            open.push_back(process.edges[edge].from);
        }
      }
      for (std::size_t location = 0; location < limits.size(); ++location) {
        if (limits[location].any()) entries[location].push_back({clock, limits[location]});
      }
    }
  }

  std::vector<std::pair<ClockId, ClockId>> copies;
  HashSet<ClockId> stopwatches;
  std::int64_t largest_reset = 0;
  for (TermId id = 0; id < network.terms.size(); ++id) {
    const Term& term = network.terms[id];
    for (const Address clock : term.code == Code::Rate ? ranges.targets(term.in[0]) : std::vector<Address>{})
      stopwatches.insert(network.cells[clock].value);
    if (term.code != Code::SetClock) continue;
    largest_reset = std::max(largest_reset, ranges.of(term.in[2]).high);
    for (const Address from : term.in[1] == zero ? std::vector<Address>{} : ranges.targets(term.in[1])) {
      if (ranges.of(term.in[2]).high < 0) throw LimitReached("subtracting from a clock makes the question undecidable");
      for (const Address to : ranges.targets(term.in[0]))
        copies.emplace_back(network.cells[to].value, network.cells[from].value);
    }
  }
  for (const auto& [x, y, cuts] : everywhere.diagonals) {
    if (std::ranges::any_of(copies, [&, a = x, b = y](const auto& copy) { return copy.first == a || copy.first == b; }))
      throw LimitReached(
          "a clock that is in a difference is also set from another clock, which makes the question undecidable");
    const std::int32_t limit =
        as_limit(std::max(-zone::constant_of(cuts.front()), zone::constant_of(cuts.back())) + largest_reset);
    // With a stopwatch no constant bounds what matters of the two.
    const bool stops = stopwatches.contains(x) || stopwatches.contains(y);
    stops_diagonal |= stops;
    for (const ClockId clock : {x, y})
      raise(global[clock], stops ? Limits{INT32_MAX, INT32_MAX} : Limits{limit, limit});
  }
  for (bool grew = true; std::exchange(grew, false);) {
    for (ClockId clock = 0; clock < global.size(); ++clock) raise(anywhere[clock], global[clock]);
    for (const auto& [to, from] : copies) grew |= raise(global[from], anywhere[to]);
  }
  for (const Limits limits : anywhere) largest = std::max<std::int64_t>({largest, limits.lower, limits.upper});
}

}  // namespace quia::timed
