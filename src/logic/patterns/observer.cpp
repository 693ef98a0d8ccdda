#include "logic/patterns/observer.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "base/sequences.hpp"

namespace quia::patterns {
namespace {

using Duty = Pattern::Duty;
using Trigger = Pattern::Trigger;
using Phase = Observer::Phase;
using Test = Observer::Test;
using enum Observer::Mark;
using enum Test::Sign;
/// The phases that the present state may be in.
using Entries = std::vector<std::size_t>;

constexpr std::size_t most_guesses = 250'000;

template <class T>
std::vector<T> operator+(std::vector<T> a, const std::vector<T>& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

/// Builds from the end of a violation towards its start: each part is given what must follow it.
class Builder {
 public:
  Builder(const Requirement& requirement, bool dense)
      : it_(requirement),
        pattern_(*requirement.pattern),
        dense_(dense),
        in_(requirement.chain('r')),
        free_(requirement.chain('z')) {
    if (it_.low > 0) std::tie(reaches_, precedes_) = std::pair(Test{AtLeast, it_.low}, Test{Less, it_.low});
    if (!it_.high) return;
    in_time_ = Test{pattern_.is_open ? Less : AtMost, *it_.high};
    outlasts_ = !dense ? Test{AtLeast, *it_.high - (pattern_.is_open ? 1 : 0)}
                       : Test{pattern_.is_open ? AtLeast : Greater, *it_.high};
  }

  Observer build() {
    Entries scope = with({.marks = opens}, body());
    if (it_.scope > Scope::Before) {
      scope = with({it_.chain('Q') + in_}, scope);
      Entries lead = phase({it_.chain('q')}, scope);
      if (!in_.empty()) lead = lead + phase({it_.chain('Q') + it_.chain('R')}, scope);
      scope = it_.ignores_rise() ? until({}, scope) : scope + until({}, lead);
    }
    return trimmed(scope);
  }

 private:
  Entries phase(Phase made, const Entries& next = {}) {
    sort_unique(made.holds);
    if (std::ranges::adjacent_find(made.holds, {}, &Literal::slot) != made.holds.end()) return {};
    made.next = made.next + next;
    phases_.push_back(std::move(made));
    return {phases_.size() - 1};
  }

  /// The same phases, for a state that is like `more` as well.
  Entries with(const Phase& more, const Entries& entries) {
    Entries made;
    for (const std::size_t entry : entries) {
      Phase copy = phases_[entry];
      copy.holds = copy.holds + more.holds;
      if (more.entry) copy.entry = more.entry;
      if (more.exit) copy.exit = more.exit;
      copy.marks |= more.marks;
      copy.starts_clock |= more.starts_clock;
      if (copy.starts_clock && copy.entry && !std::exchange(copy.entry, std::nullopt)->passes(0)) continue;
      made = made + phase(copy);
    }
    return made;
  }

  /// Any number of states like `meanwhile`, and then one of the entries.
  Entries until(const Phase& meanwhile, const Entries& entries) {
    const Entries loop = phase(meanwhile, entries + Entries{phases_.size()});
    return loop + entries;
  }

  Entries closing(Phase made) {
    made.holds = it_.chain('R');
    made.is_final = true;
    made.marks |= closes;
    return in_.empty() ? Entries{} : phase(made);
  }

  /// A state of the scope that settles the violation, but for the closing that the scope may need.
  Entries fault(Phase made) {
    made.holds = made.holds + in_;
    made.is_final = !it_.must_close();
    return phase(made, it_.must_close() ? until({in_}, closing({})) : Entries{});
  }

  Entries avoiding(Literal literal) {
    const Entries found =
        until({in_, in_time_}, fault({.holds = {literal}, .entry = in_time_, .exit = reaches_, .marks = offends}));
    return it_.forbids_early_close() ? found + until({in_, precedes_}, closing({.entry = precedes_, .marks = early}))
                                     : found;
  }

  /// What a state can do to a chain of which so many links have come, short of completing it: its values, and how many
  /// links have come after it.
  [[nodiscard]] std::vector<std::pair<Literals, std::size_t>> progress(const Literals& links, std::size_t come) const {
    const Literals free = links.size() > 1 ? free_ : Literals{};
    const Literal link = links[come];
    const bool is_last = come + 1 == links.size();
    std::vector<std::pair<Literals, std::size_t>> cases{{free + Literals{!link}, come}};
    if (!is_last) cases.emplace_back(free + Literals{link}, come + 1);
    if (!free.empty()) cases.emplace_back(Literals{!free.front()} + (is_last ? Literals{!link} : Literals{}), 0);
    return cases;
  }

  /// The states in which a chain stays incomplete. `ends` gives the violations in one such state, and after it.
  Entries tracking(
      const Literals& links,
      const std::function<std::pair<Entries, Entries>(Phase&, std::size_t before, std::size_t after)>& ends) {
    std::vector<Entries> entries(links.size());
    std::vector<std::pair<Entries, std::size_t>> open;
    for (std::size_t come = 0; come < links.size(); ++come) {
      for (const auto& [values, after] : progress(links, come)) {
        Phase made{values + in_};
        const auto [now, later] = ends(made, come, after);
        entries[come] = entries[come] + now + open.emplace_back(phase(made, later), after).first;
      }
    }
    for (const auto& [made, after] : open) {
      for (const std::size_t each : made) phases_[each].next = phases_[each].next + entries[after];
    }
    return entries.front();
  }

  Entries owing(const Literals& links) {
    const Literals breaker = it_.chain(pattern_.breaker);
    const Entries unfulfilled = pattern_.duty == Duty::Deliver ? closing({.marks = unmet}) : Entries{};
    const Entries inside = tracking(links, [&](Phase& made, std::size_t before, std::size_t after) {
      if (before == 0) made.entry = in_time_;
      made.is_lasting = !it_.must_close() && (!it_.high || after > 0);
      const Entries late =
          after == 0 && outlasts_ ? fault({.holds = made.holds, .exit = outlasts_, .marks = overdue}) : Entries{};
      return std::pair(
          breaker.empty() ? late : late + fault({.holds = made.holds + breaker, .entry = made.entry, .marks = offends}),
          unfulfilled);
    });
    if (!reaches_) return inside + unfulfilled;
    // A state that outlasts the window has reached it too.
    Entries first;
    for (const std::size_t each : inside)
      first = first + (phases_[each].exit ? Entries{each} : with({.exit = reaches_}, {each}));
    if (!breaker.empty()) first = first + broken_early(breaker, links.front());
    return until({.holds = in_, .exit = precedes_}, first);
  }

  /// Before the window, not even what is owed excuses the breaker.
  Entries broken_early(const Literals& breaker, Literal owed) {
    if (!dense_) return fault({.holds = breaker, .exit = precedes_, .marks = offends});
    // A state with what is owed may yet last into the window. Only the next one shows that it did not.
    return fault({.holds = breaker + Literals{!owed}, .entry = precedes_, .marks = offends}) +
           phase({.holds = in_ + breaker + Literals{owed}, .exit = precedes_, .marks = offends},
                 it_.must_close() ? until({in_}, closing({})) : phase({.is_final = true}));
  }

  /// A chain starts in this state, and the state of its last link is one of the entries.
  Entries occurring(std::span<const Literal> links, const Entries& last, bool rises) {
    if (links.size() == 1) return with({in_ + Literals{links.front()}}, last);
    const Literals between = in_ + free_;
    const Literals link = between + Literals{links.front()};
    const Entries rest = occurring(links.subspan(1), last, rises);
    if (!rises || links.size() > 2) return phase({link}, until({between}, rest));
    const Literals not_yet{!links.back()};
    return phase({link + not_yet}, rest) + phase({link}, until({between}, phase({between + not_yet}, rest)));
  }

  Entries body() {
    const Literals subjects = it_.chain('P');
    const Literal subject = subjects.front();
    if (pattern_.duty == Duty::Count) {
      Entries more = until({in_}, fault({.holds = {subject}, .marks = offends}));
      for (std::int64_t turn = 0; turn < it_.count; ++turn)
        more = until({in_}, phase({in_ + subjects}, until({in_}, phase({in_ + Literals{!subject}}, more))));
      return more;
    }
    if (pattern_.duty == Duty::Precede && subjects.size() > 1)
      return until({in_ + it_.chain('s')},
                   with({it_.chain('s')}, occurring(subjects, fault({.marks = offends}), false)));
    if (pattern_.duty == Duty::Precede) {
      return tracking(it_.chain('S'), [&](const Phase& made, std::size_t, std::size_t) {
        return std::pair(fault({.holds = made.holds + subjects, .marks = offends}), Entries{});
      });
    }
    const Literals objects = it_.chain(pattern_.object);
    const bool is_own = pattern_.trigger != Trigger::Opening;
    Entries duty = with({.starts_clock = true, .marks = is_own ? unsigned{triggers} : 0U},
                        pattern_.duty == Duty::Avoid ? avoiding(objects.front()) : owing(objects));
    if (!is_own) return duty;
    if (pattern_.trigger == Trigger::Always) return until({in_}, duty);
    const bool rises = it_.needs_rising_trigger();
    const Entries triggered = occurring(subjects, duty, rises);
    return rises && subjects.size() == 1 ? triggered + until({in_}, phase({in_ + Literals{!subject}}, triggered))
                                         : until({in_}, triggered);
  }

  /// Keeps the phases that lie on the way to an acceptance.
  [[nodiscard]] Observer trimmed(const Entries& initial) const {
    std::vector<bool> is_useful(phases_.size());
    for (bool grew = true; std::exchange(grew, false);) {
      for (std::size_t index = 0; index < phases_.size(); ++index) {
        const Phase& each = phases_[index];
        if (is_useful[index] || !(each.is_final || each.is_lasting ||
                                  std::ranges::any_of(each.next, [&](std::size_t next) { return is_useful[next]; })))
          continue;
        is_useful[index] = grew = true;
      }
    }
    Observer observer;
    std::map<std::size_t, std::size_t> numbers;
    const auto renumbered = [&](const Entries& entries) {
      Entries kept;
      for (const std::size_t each : entries) {
        if (!is_useful[each]) continue;
        if (numbers.try_emplace(each, numbers.size()).second) observer.phases.push_back(phases_[each]);
        kept.push_back(numbers[each]);
      }
      sort_unique(kept);
      return kept;
    };
    observer.initial = renumbered(initial);
    for (std::size_t index = 0; index < observer.phases.size(); ++index) {
      Entries next = renumbered(Entries(observer.phases[index].next));
      observer.phases[index].next = std::move(next);
    }
    return observer;
  }

  const Requirement& it_;
  const Pattern& pattern_;
  bool dense_;
  Literals in_;
  Literals free_;
  /// A state ends in the window or later; ends before it; begins before its end; is still there when it is over.
  std::optional<Test> reaches_;
  std::optional<Test> precedes_;
  std::optional<Test> in_time_;
  std::optional<Test> outlasts_;
  std::vector<Phase> phases_;
};

}  // namespace

bool Observer::Test::passes(const Rational& time) const {
  return sign == Less ? time < bound : sign == AtMost ? time <= bound : sign == AtLeast ? time >= bound : time > bound;
}

Observer observer_of(const Requirement& requirement, bool dense) { return Builder(requirement, dense).build(); }

std::optional<std::vector<std::size_t>> accepting_phases(const Observer& observer, const std::vector<Glimpse>& run,
                                                         bool is_whole, std::optional<std::size_t> suspect) {
  struct Guess {
    std::size_t phase;
    /// The state in which the clock started.
    std::size_t anchor;
    std::size_t before;
    /// For how many states it has been in lasting phases.
    std::size_t lasted;
  };
  std::vector<Guess> guesses;
  const auto path_to = [&](std::size_t guess) {
    std::vector<std::size_t> phases;
    for (; guess != SIZE_MAX; guess = guesses[guess].before) phases.push_back(guesses[guess].phase);
    std::ranges::reverse(phases);
    return phases;
  };
  // All readings of the clock above this pass the same tests.
  std::int64_t largest = -1;
  for (const Phase& each : observer.phases)
    largest = std::max({largest, each.entry ? each.entry->bound : -1, each.exit ? each.exit->bound : -1});
  // Each window that is open costs a guess in every state, so a long run has room for only so many at a time.
  const std::size_t room = 2 * observer.phases.size() + most_guesses / std::max<std::size_t>(run.size(), 1);
  std::size_t first_passed_over = SIZE_MAX;
  std::size_t first = 0;
  for (std::size_t step = 0; step < run.size(); ++step) {
    const Glimpse& state = run[step];
    const std::size_t last = guesses.size();
    const bool is_crowded = last - first > room;
    if (is_crowded && !suspect) first_passed_over = std::min(first_passed_over, step);
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> seen;
    const auto guess = [&](std::size_t number, std::size_t before) {
      const Phase& phase = observer.phases[number];
      if (phase.starts_clock && is_crowded && suspect != step) return;
      const std::size_t anchor = phase.starts_clock || before == SIZE_MAX ? step : guesses[before].anchor;
      const Rational age = state.begin - run[anchor].begin;
      const bool fits =
          std::ranges::all_of(phase.holds, [&](Literal each) { return state.values[each.slot] == each.value; }) &&
          (!phase.entry || phase.entry->passes(age)) &&
          (!phase.exit ||
           (state.end ? phase.exit->passes(*state.end - run[anchor].begin) : phase.exit->sign >= AtLeast));
      if (!fits) return;
      const std::size_t lasted = !phase.is_lasting ? 0 : before == SIZE_MAX ? 1 : guesses[before].lasted + 1;
      const Guess made{number, anchor, before, lasted};
      const auto [place, is_new] = seen.try_emplace({number, age > largest ? SIZE_MAX : anchor}, guesses.size());
      if (is_new) guesses.push_back(made);
      if (lasted > guesses[place->second].lasted) guesses[place->second] = made;
    };
    for (const std::size_t number : step == 0 ? observer.initial : Entries{}) guess(number, SIZE_MAX);
    for (; first < last; ++first) {
      for (const std::size_t number : observer.phases[guesses[first].phase].next) guess(number, first);
    }
    for (std::size_t each = last; each < guesses.size(); ++each) {
      if (observer.phases[guesses[each].phase].is_final) return path_to(each);
    }
  }
  // The one that has lasted longest, since a later one may be released when the run goes round again.
  const auto best =
      std::ranges::max_element(guesses.begin() + static_cast<std::ptrdiff_t>(first), guesses.end(), {}, &Guess::lasted);
  if (!is_whole || best == guesses.end() || best->lasted == 0 || best->anchor > first_passed_over) return std::nullopt;
  return path_to(best - guesses.begin());
}

}  // namespace quia::patterns
