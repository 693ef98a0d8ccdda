#include "model/timed/watching.hpp"

#include <algorithm>

namespace quia::timed {

using patterns::Observer;
using patterns::Pattern;

Address Watched::add_cell(Cell cell) {
  network.cells.push_back(std::move(cell));
  return static_cast<Address>(network.cells.size() - 1);
}

TermId Watched::all_of(const patterns::Literals& literals) {
  Terms& terms = network.terms;
  TermId all = one;
  for (const auto [slot, value] : literals)
    all = terms.make(Code::And, all, value ? slots_[slot] : terms.negation(slots_[slot]));
  return all;
}

/// Two bits do for untimed Absence and Universality: the scope was open in the state before, and had been violated.
void Watched::add_flags(const patterns::Requirement& requirement, Process& process) {
  Terms& terms = network.terms;
  const bool opens_at_once = requirement.scope <= patterns::Scope::Before;
  const TermId open_cell = terms.constant(add_cell({Cell::Kind::Variable, "(open)", 0, 1, opens_at_once ? 1 : 0}));
  const TermId seen_cell = terms.constant(add_cell({Cell::Kind::Variable, "(seen)", 0, 1}));
  const TermId opened =
      terms.make(Code::Or, terms.make(Code::Load, open_cell), opens_at_once ? zero : all_of(requirement.chain('Q')));
  const TermId is_open = terms.make(Code::And, opened, all_of(requirement.chain('r')));
  const TermId offends = terms.make(Code::And, is_open, all_of(requirement.chain(requirement.pattern->object)));
  TermId update = terms.make(Code::Assign, open_cell, is_open);
  TermId goal = offends;
  if (requirement.must_close()) {
    const TermId seen = terms.make(Code::Load, seen_cell);
    update =
        terms.make(Code::Sequence, terms.make(Code::Assign, seen_cell, terms.make(Code::Or, seen, offends)), update);
    goal = terms.make(Code::And, seen, all_of(requirement.chain('R')));
  }
  process.locations = {{.initial = true}};
  process.edges = {{.role = Edge::Role::Joins, .update = update}};
  queries = {{.goal = goal}};
}

/// A phase is a location, whose invariant is what holds in it. A further location takes the wrong guesses, so that the
/// observer never decides which moves are possible.
void Watched::add_observer(const Observer& observer, Process& process) {
  Terms& terms = network.terms;
  network.clocks.push_back(
      add_cell({Cell::Kind::Clock, "(window)", 0, 0, static_cast<std::int32_t>(network.clocks.size())}));
  const TermId clock = terms.constant(network.clocks.back());
  const auto passes = [&](const std::optional<Observer::Test>& test) {
    using enum Observer::Test::Sign;
    if (!test) return one;
    const TermId below = terms.make({Code::Bound,
                                     {clock, zero, terms.constant(static_cast<std::int32_t>(test->bound))},
                                     test->sign == Less || test->sign == AtLeast ? 1 : 0});
    return test->sign >= AtLeast ? terms.negation(below) : below;
  };
  const TermId now = terms.make(Code::Load, terms.constant(process.cell));
  const auto sink = static_cast<std::int32_t>(observer.phases.size());
  const bool needs_sink = network.has_priorities || std::ranges::any_of(observer.phases, &Observer::Phase::is_lasting);
  TermId final = zero;
  TermId begins = zero;
  TermId lasts = zero;
  for (std::int32_t number = 0; const Observer::Phase& phase : observer.phases) {
    process.locations.push_back(
        {.invariant = all_of(phase.holds), .initial = std::ranges::count(observer.initial, number) > 0});
    for (const std::size_t next : phase.next) {
      const Observer::Phase& target = observer.phases[next];
      process.edges.push_back({number, static_cast<std::int32_t>(next), Edge::Role::Joins,
                               terms.make(Code::And, passes(phase.exit), passes(target.entry)), zero,
                               target.starts_clock ? terms.make(Code::SetClock, clock) : zero});
    }
    if (needs_sink) process.edges.push_back({number, sink, Edge::Role::Joins});
    const TermId is_here = terms.make(Code::Equal, now, terms.constant(number++));
    const TermId is_done = terms.make(Code::And, is_here, passes(phase.exit));
    if (phase.is_final) final = terms.make(Code::Or, final, is_done);
    if (phase.is_lasting)
      std::tie(begins, lasts) = std::pair(terms.make(Code::Or, begins, is_done), terms.make(Code::Or, lasts, is_here));
  }
  process.locations.emplace_back();
  network.observer_sink = sink;
  if (final != zero) queries.push_back({.goal = final});
  if (lasts != zero) queries.push_back({.goal = begins, .lasting = lasts});
}

Watched::Watched(Network original, const patterns::Requirement& requirement, const std::vector<TermId>& slots)
    : network(std::move(original)), slots_(slots) {
  Process process{.name = "(observer)", .cell = add_cell({Cell::Kind::Location, "(observer)", 0})};
  const bool has_flags = !requirement.is_timed() && requirement.pattern->trigger == Pattern::Trigger::Opening &&
                         requirement.pattern->duty == Pattern::Duty::Avoid;
  has_flags ? add_flags(requirement, process) : add_observer(observer_of(requirement, true), process);
  network.cells[process.cell].high = static_cast<std::int32_t>(process.locations.size()) - 1;
  network.processes.push_back(std::move(process));
  network.has_observer = true;
}

std::size_t Watched::window_start(const Run& run) const {
  const auto starts = std::ranges::find_if(run.steps, [&](const Run::Step& step) {
    return !step.move.empty() && network.processes.back().edges[step.move.front().edge].update != zero;
  });
  return starts == run.steps.end() ? 0 : starts - run.steps.begin() + 1;
}

}  // namespace quia::timed
