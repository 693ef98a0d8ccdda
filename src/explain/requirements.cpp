#include "explain/requirements.hpp"

#include <fmt/format.h>

#include "model/evaluator.hpp"

namespace quia {
namespace {

using patterns::Glimpse;
using patterns::Observer;
using patterns::Pattern;
using patterns::Requirement;
using patterns::Scope;

/// A loop is gone round until a window that starts in its first turn is over, or this long.
constexpr std::size_t longest_unrolled = 20'000;

std::string named(const Requirement& requirement, char letter) {
  std::vector<std::string> links;
  for (const patterns::Literal link : requirement.chain(letter))
    links.push_back("{" + requirement.slots[link.slot].text + "}");
  return fmt::to_string(fmt::join(links, " and then "));
}

/// Such as "{p} holds", or for a letter in lower case "{p} does not hold".
std::string state_of(const Requirement& requirement, char letter) {
  return named(requirement, letter) + (letter >= 'a' ? " does not hold" : " holds");
}

std::string lack_of(const Requirement& requirement) {
  const char object = requirement.pattern->object;
  return named(requirement, object) + (object >= 'a' ? " still holds" : " has not come");
}

std::string told(const Requirement& requirement, Observer::Mark mark) {
  const Pattern& pattern = *requirement.pattern;
  switch (mark) {
    case Observer::opens:
      return requirement.scope <= Scope::Before ? "" : state_of(requirement, 'Q') + ", which opens the scope";
    case Observer::triggers:
      return pattern.trigger == Pattern::Trigger::Always
                 ? fmt::format("the wait for {} begins", named(requirement, 'P'))
                 : named(requirement, 'P') + " has occurred";
    case Observer::overdue: return "the window is over, and " + lack_of(requirement);
    case Observer::closes: return state_of(requirement, 'R') + ", which closes the scope";
    case Observer::unmet: return lack_of(requirement);
    case Observer::early:
      return fmt::format("that is before the window opens at {}, which Absence forbids", requirement.low);
    default: break;
  }
  if (pattern.duty == Pattern::Duty::Count)
    return fmt::format("{} once more than the {} allowed", state_of(requirement, 'P'), requirement.count);
  if (pattern.duty == Pattern::Duty::Precede)
    return fmt::format("{} has occurred, without {} before it", named(requirement, 'P'), named(requirement, 'S'));
  return pattern.duty == Pattern::Duty::Avoid
             ? state_of(requirement, pattern.object)
             : fmt::format("{} before {} has come", state_of(requirement, pattern.breaker),
                           named(requirement, pattern.object));
}

void unroll(std::vector<Glimpse>& run, std::size_t loop, std::size_t length) {
  const std::size_t period = run.size() - 1 - loop;
  const Rational lap = run.back().begin - run[loop].begin;
  for (run.pop_back(); run.size() < length;) {
    Glimpse again = run[run.size() - period];
    run.push_back({std::move(again.values), again.begin + lap, *again.end + lap});
  }
}

}  // namespace

std::optional<std::string> tell_violation(const Requirement& requirement, std::vector<Glimpse> run, bool dense,
                                          Trace& trace, std::optional<std::size_t> suspect) {
  const std::size_t shown = trace.steps.size();
  const std::optional<std::size_t> loop = trace.loop || dense || !trace.dead_end ? trace.loop : shown - 1;
  if (!dense && !trace.loop) run.resize(shown);
  if (!dense && loop && !trace.loop) run.push_back({run.back().values, run.back().begin + 1, run.back().begin + 1});
  const std::size_t period = loop ? run.size() - 1 - *loop : 1;
  const auto window = static_cast<std::size_t>(dense ? 0 : requirement.high.value_or(requirement.low));
  if (loop && period > 0)
    unroll(
        run, *loop,
        run.size() + std::min(longest_unrolled, period * (requirement.slots.size() + 2 * requirement.count) + window));
  const Observer observer = observer_of(requirement, dense);
  const auto phases = accepting_phases(observer, run, loop || trace.end != Trace::End::Open, suspect);
  if (!phases) return std::nullopt;

  std::vector<std::string> sentences;
  Trace::Shade shade;
  Rational anchor;
  for (std::size_t step = 0; step < phases->size(); ++step) {
    const Observer::Phase& phase = observer.phases[(*phases)[step]];
    const std::size_t place = step < shown ? step : *loop + (step - *loop) % period;
    if (phase.starts_clock) anchor = run[step].begin;
    if ((phase.marks & Observer::opens) != 0) shade.opens = place;
    if ((phase.marks & Observer::closes) != 0 && step < shown) shade.closes = place;
    // What offends by lasting into the window, or past it, does so later than its state begins.
    const bool waits = phase.exit && phase.exit->sign >= Observer::Test::Sign::AtLeast &&
                       (phase.marks & (Observer::offends | Observer::overdue)) != 0;
    for (unsigned mark = 1; mark <= phase.marks; mark *= 2) {
      const std::string text = (phase.marks & mark) != 0 ? told(requirement, static_cast<Observer::Mark>(mark)) : "";
      if (text.empty()) continue;
      const Rational time =
          waits && mark > Observer::triggers ? std::max(run[step].begin, anchor + phase.exit->bound) : run[step].begin;
      const std::string lead = fmt::format("At {} {}, ", dense ? "time" : "step", time.to_string());
      const bool is_last_stay =
          dense && time > run[step].begin && place + 2 == shown && trace.steps.back().event.empty();
      trace.steps[is_last_stay ? shown - 1 : place].notes.push_back(text);
      if (mark >= Observer::unmet || (!sentences.empty() && sentences.back().starts_with(lead))) {
        sentences.back() += "; " + text;
      } else {
        sentences.push_back(lead + text);
      }
    }
  }
  if (!observer.phases[phases->back()].is_final)
    sentences.push_back(fmt::format("{} never comes", named(requirement, requirement.pattern->object)));
  if (requirement.is_timed()) shade.from = (anchor + requirement.low).to_string();
  const bool lacks_end = requirement.pattern->is_open;
  if (requirement.high) shade.to = (anchor + *requirement.high - (lacks_end && !dense ? 1 : 0)).to_string();
  if (requirement.is_timed())
    sentences.push_back(requirement.high ? fmt::format("The window is from {} to {}{}", shade.from,
                                                       lacks_end && dense ? "just before " : "", shade.to)
                                         : fmt::format("The window opens at {}", shade.from));
  trace.shade = shade;
  return fmt::format("{}.", fmt::join(sentences, ". "));
}

std::vector<Glimpse> glimpses_of(const Property& property, const System& system, const Run& run) {
  Evaluator evaluator(system.expressions);
  std::vector<Glimpse> glimpses;
  for (std::size_t step = 0; step < run.moments.size(); ++step) {
    const std::size_t at = step + 1 == run.moments.size() ? run.loop.value_or(step) : step;
    evaluator.at(run.moments[at], run.moments[std::min(at + 1, run.moments.size() - 1)].values);
    Glimpse& glimpse =
        glimpses.emplace_back(Glimpse{{}, static_cast<std::int64_t>(step), static_cast<std::int64_t>(step)});
    for (const Expr slot : property.slots) glimpse.values.push_back(evaluator.holds(slot));
  }
  return glimpses;
}

std::vector<std::pair<Requirement, std::string>> ways_to_be_vacuous(const Requirement& requirement) {
  std::vector<std::pair<Requirement, std::string>> ways;
  if (requirement.pattern->duty == Pattern::Duty::Branching) return ways;
  const auto text = [&](char letter) { return requirement.slots[requirement.chain(letter).front().slot].text; };
  const auto never = [&](Scope scope, std::vector<Requirement::Slot> slots, const std::string& subject,
                         const std::string& reason) {
    slots.push_back({'P', subject});
    ways.emplace_back(Requirement{patterns::catalogue().data(), scope, std::move(slots)},
                      "It holds only because " + reason + ".");
  };
  const bool can_close = !requirement.chain('R').empty();
  const std::string opening = requirement.scope <= Scope::Before ? ""
                              : can_close                        ? fmt::format("({}) && !({})", text('Q'), text('R'))
                                                                 : text('Q');
  if (!opening.empty())
    never(Scope::Globally, {}, opening,
          fmt::format("its scope never opens: {} never holds{}", named(requirement, 'Q'),
                      can_close ? " without " + named(requirement, 'R') : ""));
  if (requirement.must_close()) {
    never(opening.empty() ? Scope::Globally : Scope::After,
          opening.empty() ? std::vector<Requirement::Slot>{} : std::vector<Requirement::Slot>{{'Q', opening}},
          text('R'),
          fmt::format("its scope never closes: {} never {}", named(requirement, 'R'),
                      opening.empty() ? "holds" : "follows"));
  }
  if (requirement.pattern->trigger >= Pattern::Trigger::Rise || requirement.pattern->duty == Pattern::Duty::Precede) {
    std::vector<Requirement::Slot> scope = requirement.slots;
    std::erase_if(scope, [](const Requirement::Slot& slot) { return slot.letter != 'Q' && slot.letter != 'R'; });
    never(requirement.scope, scope, text('P'),
          fmt::format("{{{}}} never holds{}", text('P'), scope.empty() ? "" : " in its scope"));
  }
  return ways;
}

}  // namespace quia
