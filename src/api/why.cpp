#include "explain/causes/why.hpp"

#include "api/timed.hpp"
#include "base/text.hpp"

namespace quia {
namespace {

void attempt(Model::State& state, Explanation& told, const std::function<void()>& job) {
  if (const std::optional<std::string> reason = state.stopped_by(job))
    std::tie(told.incomplete, told.stopped) = std::pair(*reason, true);
}

void explain_effect(Model::State& state, const causes::Request& options, WhyReport& report) {
  Explanation& told = report.explanations.emplace_back(Explanation{.effect = options.effect});
  attempt(state, told, [&] {
    const Property effect = state.sound_property(options.effect, "<effect>");
    if (effect.question != Property::Question::Branching)
      throw InputError(effect.span, "an effect is a set of states",
                       "to explain an LTL property's failure, give it with -p");
    causes::explain_effect(state.engine(), *effect.formula, options, told);
  });
  state.add_new_warnings(report);
}

void explain_properties(Model::State& state, const Questions& questions, const causes::Request& options,
                        WhyReport& report) {
  std::vector<Property> asked;
  std::vector<std::optional<Answer>> answers;
  // Causes start from the whole tree of evidence, which only the diagrams give.
  Questions by_diagrams = questions;
  by_diagrams.engine = name_of(Method::Diagrams);
  CheckReport checked = state.check(by_diagrams, asked, &answers);
  static_cast<Messages&>(report) = checked;
  for (Verdict& verdict : checked.properties)
    report.explanations.push_back({.verdict = std::move(verdict), .stopped = !checked.has_run});
  for (std::size_t index = 0; index < asked.size(); ++index) {
    const Property& property = asked[index];
    if (!answers[index] || answers[index]->value || property.formula == nullptr) continue;
    const Answer& answer = *answers[index];
    // A sentence has said for itself whether it holds for a poor reason.
    if (answer.holds && !property.slots.empty()) continue;
    Explanation& told = report.explanations[index];
    const auto chosen = state.starting_from(property.process);
    attempt(state, told, [&] {
      if (!answer.holds)
        return causes::explain_failure(state.engine(), property, answer.argument.value(), options, told);
      state.budget.announce("looking for subformulas that do not matter");
      for (const Span part : causes::vacuous_parts(state.engine(), property))
        told.vacuous.emplace_back(without_outer_parentheses(state.sources.text(part)));
    });
  }
}

}  // namespace

WhyReport Model::why(const Questions& questions, const WhyOptions& options) {
  WhyReport report{{{}, warnings()}};
  state_->guarded([&] {
    if (state_->is_timed()) return timed::explain(*state_, questions, options, report);
    const causes::Request request(options, state_->system(), [&](const std::string& text) {
      const Expr condition = state_->condition(text, "<fault>").atom;
      state_->engine().encoding().require_defined(condition);
      return condition;
    });
    options.effect.empty() ? explain_properties(*state_, questions, request, report)
                           : explain_effect(*state_, request, report);
  });
  for (Explanation& told : report.explanations) {
    if (options.faults.empty() || told.cut_sets || told.incomplete.empty()) continue;
    told.incomplete += "; there are no cut sets either";
    told.stopped = true;
  }
  return report;
}

}  // namespace quia
