#include "api/timed.hpp"

#include <fmt/core.h>

#include "explain/timed/why.hpp"

namespace quia::timed {
namespace {

constexpr Budget::Work first_turn = 1 << 20;

/// Runs the job as `stopped_by` does, but a Fault that it meets becomes an error.
std::optional<std::string> attempt(Model::State& state, Messages& messages, const std::function<void()>& job) {
  return state.stopped_by([&] {
    try {
      job();
    } catch (const Accident& accident) {
      Remark remark = state.judge().explain(accident).first;
      remark.hint = "`quia check -p 'A[] true'` shows the run that leads there";
      messages.errors.push_back(state.located(remark));
    }
  });
}

}  // namespace

TermId condition(Model::State& state, const std::string& text, const std::string& origin) {
  return term_of(state.condition(text, origin), state.system(), *state.reading->network);
}

void check(Model::State& state, const std::vector<Property>& asked, bool wants_witness, CheckReport& report) {
  std::vector<std::size_t> open;
  for (const Property& property : asked) {
    if (state.list(property, report).result != Result::Error) open.push_back(report.properties.size() - 1);
  }
  std::vector<std::int64_t> precisions(asked.size());
  // Each has a short turn first, so that a hard one does not use up the time of the easy ones after it.
  for (const Budget::Work allowance : {open.size() > 1 ? first_turn : Budget::unlimited, Budget::unlimited}) {
    for (const std::size_t index : std::exchange(open, {})) {
      Verdict& verdict = report.properties[index];
      state.budget.announce(fmt::format("checking property {} of {}", index + 1, asked.size()));
      std::optional<Remark> error;
      const auto decide = [&] { error = state.judge().decide(asked[index], wants_witness, verdict); };
      const auto take_turn = [&] {
        if (state.budget.attempt(allowance, decide)) return;
        precisions[index] = state.judge().precision(asked[index]);
        open.push_back(index);
      };
      verdict.reason = state.stopped_by(take_turn).value_or("");
      if (!error) continue;
      verdict.reason = error->message;
      const Diagnostic located = state.located(*error);
      if (std::ranges::count(report.errors, located.message, &Diagnostic::message) == 0)
        report.errors.push_back(located);
    }
    std::ranges::stable_sort(open, std::greater(), [&](std::size_t each) { return precisions[each]; });
  }
}

void count(Model::State& state, const Questions& questions, const SetOptions& options, StatesReport& report) {
  if (options.attractors || options.rows > 0 || !options.cuts.empty() || !options.over.empty())
    throw InputError({}, "the states of a timed model can be counted, but not listed, described or split");
  std::vector<TermId> conditions;
  std::vector<std::size_t> places;
  for (Property& formula : state.properties(questions, false)) {
    if (!formula.error && (formula.formula == nullptr || formula.formula->is_temporal() || !formula.measured.empty()))
      formula.error = {formula.span, "on a timed model, a set of states is a condition with no temporal operator",
                       "`quia check` answers queries"};
    if (formula.error) {
      report.errors.push_back(state.located(*formula.error));
    } else {
      conditions.push_back(term_of(*formula.formula, state.system(), *state.reading->network));
      places.push_back(report.sets.size());
    }
    report.sets.push_back({std::string(state.sources.text(formula.span))});
  }
  state.budget.announce("counting states");
  report.reason =
      attempt(state, report, [&] {
        const Checker::Census census = state.judge().checker.count(conditions);
        report.initial = std::to_string(census.initial);
        if (census.approximate)
          throw LimitReached(fmt::format(
              "with stopwatches, zones are larger than the truth: at most {} states are reachable", census.reachable));
        report.reachable = std::to_string(census.reachable);
        for (std::size_t index = 0; index < places.size(); ++index) {
          report.sets[places[index]].states = std::to_string(census.selected[index].first);
          report.sets[places[index]].initial_states = std::to_string(census.selected[index].second);
        }
      }).value_or("");
  state.add_new_warnings(report);
}

void explain(Model::State& state, const Questions& questions, const WhyOptions& options, WhyReport& report) {
  const auto inquire = [&](Explanation& told, const std::function<void()>& job) {
    if (const std::optional<std::string> reason = attempt(state, report, job))
      std::tie(told.incomplete, told.stopped) = std::pair(*reason, true);
  };
  if (!options.effect.empty()) {
    const TermId effect = condition(state, options.effect, "<effect>");
    Explanation& told = report.explanations.emplace_back(Explanation{.effect = options.effect});
    inquire(told, [&] { explain_effect(state.judge(), effect, options, told); });
    return state.add_new_warnings(report);
  }
  std::vector<Property> asked;
  CheckReport checked = state.check(questions, asked);
  static_cast<Messages&>(report) = checked;
  for (std::size_t index = 0; index < asked.size(); ++index) {
    Explanation& told = report.explanations.emplace_back(Explanation{.verdict = std::move(checked.properties[index])});
    if (told.verdict->result <= Result::Fails)
      inquire(told, [&] { explain_verdict(state.judge(), asked[index], state.sources, options, told); });
  }
}

}  // namespace quia::timed
