/// The part of Checker that answers `sup`, `inf` and `bounds`.

#include <fmt/format.h>

#include <set>

#include "base/text.hpp"
#include "engine/timed/checker.hpp"

namespace quia::timed {
namespace {

using Question = Property::Question;
using zone::constant_of;
using zone::is_strict;

constexpr std::int64_t ceiling_growth = 8;
constexpr std::size_t longest_quoted = 80;

}  // namespace

std::vector<Checker::Stretch> Checker::values_of(TermId filter, TermId measured) {
  std::set<std::int64_t> values;
  with_search(needs_of({filter, measured}), [&](Search& search) {
    const Program::Condition condition = search.machine.program.condition(filter);
    const Program::Entry entry = search.machine.program.value(measured);
    survey(search, [&](Stepper& stepper, StateId) {
      if (stepper.is_possible(condition)) values.insert(stepper.value(entry));
    });
  });
  std::vector<Stretch> stretches;
  for (const std::int64_t value : values) {
    if (!values.contains(value - 1)) stretches.push_back({zone::at_most(-value)});
    stretches.back().high = zone::at_most(value);
  }
  return stretches;
}

/// They are exact up to the ceiling, on the sides that the question needs. `endless` tells that the clock can wait from
/// below the ceiling for ever.
std::vector<Checker::Stretch> Checker::times_of(Question question, TermId filter, ClockId clock, std::int32_t ceiling,
                                                bool& endless) {
  Needs needs = needs_of({filter});
  zone::Limits& limits = needs.limits[clock];
  if (question != Question::Infimum || needs.exact) limits.lower = std::max(limits.lower, ceiling);
  if (question != Question::Supremum || needs.exact) limits.upper = std::max(limits.upper, ceiling);
  std::set<Stretch> found;
  with_search(needs, [&](Search& search) {
    const Program::Condition condition = search.machine.program.condition(filter);
    survey(search, [&](Stepper& stepper, StateId) {
      for (const Region& region : stepper.where(condition)) {
        const Region allowed = joined(stepper.stay().invariant(), region);
        if (!stepper.cutter.meets(allowed)) continue;
        const auto [low, high] = stepper.cutter.extent(allowed, clock);
        found.insert({low, high});
        endless |= stepper.stay().is_endless(region) && stepper.stay().slope({clock, 0}) > 0 &&
                   (question == Question::Supremum || low >= zone::at_most(-ceiling));
      }
    });
  });
  std::vector<Stretch> stretches;
  for (auto each = found.rbegin(); each != found.rend(); ++each) {
    if (stretches.empty() || stretches.back().high < 1 - each->low) stretches.push_back(*each);
    stretches.back().high = std::max(stretches.back().high, each->high);
  }
  return stretches;
}

/// A further clock ticks at will, but not too often. The clock has no bound if it can go round a cycle with a tick, and
/// on to the filter, without being set (after Courcoubetis and Yannakakis, 1992).
bool Checker::grows_for_ever(TermId filter, ClockId clock) {
  constexpr ZoneGraph::Marks ticks = 1;
  constexpr ZoneGraph::Marks sets = 2;
  Needs needs = needs_of({filter});
  const auto ticker = static_cast<ClockId>(network_.clocks.size());
  const auto period =
      static_cast<std::int32_t>(std::max<std::int64_t>(Abstraction(network_, ranges_, needs).largest, 1));
  needs.limits.push_back({period, needs.exact ? period : zone::Limits::none});
  const Region due{{0, ticker, zone::at_most(-period)}};
  const std::array restart{ClockUpdate{ticker, {}}};
  bool grows = false;
  with_search(needs, [&](Search& search) {
    const Program::Condition condition = search.machine.program.condition(filter);
    Stepper& stepper = search.exploration.stepper();
    stepper.catch_up();
    ZoneGraph zones(stepper, search.width, budget_, [&](const Symbolic&, const ZoneGraph::Emit& emit) {
      const auto arrive = [&](ZoneGraph::Marks marks) {
        for (const Symbolic& next : stepper.arrive()) emit(next, marks, true);
      };
      for (const Stepper::Option& option : stepper.options()) {
        if (stepper.fire(option))
          arrive(std::ranges::count(stepper.updates(), clock, &ClockUpdate::clock) > 0 ? sets : 0);
      }
      if (stepper.stand(due, restart)) arrive(ticks);
    });
    zones.add_starts(search.exploration.starts());
    BitSet goal;
    for (StateId node = 0; node < zones.size(); ++node) {
      zones.load(node);
      goal.bits.push_back(stepper.is_possible(condition));
      zones.expand(node);
    }
    const Graph graph = zones.graph();
    const auto keeps = [&](Arc arc) { return zones.marks(arc.label) != sets; };
    const std::vector<StateId> components = graph.components(budget_, keeps);
    graph.closure(goal, false, budget_, keeps).for_each([&](StateId node) {
      for (const Arc arc : graph.out(node))
        grows |= zones.marks(arc.label) == ticks && components[arc.state] == components[node];
    });
  });
  return grows;
}

std::string Checker::measure(Question question, TermId filter, TermId measured) {
  Terms& terms = network_.terms;
  const bool is_clock = terms[measured].code == Code::Bound;
  const TermId address = terms[measured].in[0];
  const auto text = [&](const std::vector<Stretch>& stretches) -> std::string {
    if (stretches.empty()) return "undefined";
    const zone::Bound low = stretches.front().low;
    const zone::Bound high = stretches.back().high;
    if (question == Question::Infimum) return fmt::format("{}{}", is_strict(low) ? "> " : "", -constant_of(low));
    if (question == Question::Supremum)
      return high == zone::unbounded ? "infinity" : fmt::format("{}{}", is_strict(high) ? "< " : "", constant_of(high));
    std::vector<std::string> parts;
    for (const auto& [from, to] : stretches) {
      parts.push_back(fmt::format(
          "{}{}, {}", is_strict(from) ? '(' : '[', -constant_of(from),
          to == zone::unbounded ? "infinity)" : fmt::format("{}{}", constant_of(to), is_strict(to) ? ')' : ']')));
    }
    return fmt::to_string(fmt::join(parts, " "));
  };
  approximate_ = false;
  std::vector<Stretch> stretches = is_clock ? std::vector<Stretch>{} : values_of(filter, measured);
  std::optional<bool> grows;
  for (std::int64_t ceiling = Abstraction(network_, ranges_, needs_of({filter})).largest + 1; is_clock;
       ceiling = ceiling < INT32_MAX ? std::min<std::int64_t>(ceiling * ceiling_growth, INT32_MAX) : ceiling + 1) {
    if (ceiling > INT32_MAX) throw LimitReached("the clock passes 2^31");
    const auto clock = static_cast<ClockId>(network_.cells[terms[address].value].value);
    bool endless = false;
    stretches = times_of(question, filter, clock, static_cast<std::int32_t>(ceiling), endless);
    if (stretches.empty() || (question == Question::Infimum ? stretches.front().low >= zone::at_most(-ceiling)
                                                            : stretches.back().high <= zone::at_most(ceiling)))
      break;
    if (question == Question::Infimum) continue;
    if (approximate_ && ceiling > INT16_MAX)
      throw LimitReached("with stopwatches, zones are larger than the truth: they show no bound");
    if (!endless && !grows && !approximate_) grows = grows_for_ever(filter, clock);
    if (!endless && !grows.value_or(false)) continue;
    stretches.back().high = zone::unbounded;
    if (question == Question::Supremum || endless) break;
    if (ceiling > INT16_MAX / ceiling_growth)
      throw LimitReached(fmt::format("the clock has no bound, and its values are known only up to {}: {}", ceiling,
                                     shortened(text(stretches), longest_quoted)));
  }
  if (!approximate_ || stretches.empty()) return text(stretches);
  // Stopwatches have only added values, so an end that an exact run attains is right.
  const zone::Bound end = question == Question::Infimum ? stretches.front().low : stretches.back().high;
  if (question != Question::Bounds && end != zone::unbounded && !is_strict(end)) {
    const TermId value = terms.constant(static_cast<std::int32_t>(constant_of(end)));
    const TermId opposite = terms.make(Code::Subtract, zero, value);
    const TermId attained = !is_clock
                                ? terms.make(Code::Equal, measured, question == Question::Infimum ? opposite : value)
                            : question == Question::Infimum ? terms.make({Code::Bound, {address, zero, opposite}})
                                                            : terms.make({Code::Bound, {zero, address, opposite}});
    try {
      if (reach(terms.make(Code::And, filter, attained))) return text(stretches);
    } catch (const LimitReached&) {
      budget_.check();
    }
  }
  throw LimitReached("with stopwatches, zones are larger than the truth: they give " +
                     shortened(text(stretches), longest_quoted) + ", which no exact run has confirmed");
}

}  // namespace quia::timed
