/// What can be said of sentences and formulas with no model.

#include <fmt/core.h>

#include <charconv>

#include "api/patterns/reading_back.hpp"
#include "api/state.hpp"
#include "base/text.hpp"
#include "explain/catalogue_examples.hpp"
#include "explain/catalogue_observer.hpp"
#include "read/sentences.hpp"

namespace quia {
namespace {

using patterns::Pattern;
using patterns::Requirement;

/// A slot is written {P} in a sentence and P in a formula, a number as its letter, and a window as TIME.
std::string readable(std::string_view row, bool braces) {
  std::string text;
  for (std::size_t open = 0; (open = row.find('<')) != std::string_view::npos;
       row.remove_prefix(row.find('>', open) + 1)) {
    const std::string_view item = row.substr(open + 1, row.find('>', open) - open - 1);
    const bool is_slot = item.back() <= 'Z';
    text += row.substr(0, open);
    text += item == "time" ? "TIME" : is_slot && braces ? fmt::format("{{{}}}", item.back()) : std::string(item);
  }
  return text.append(row);
}

PatternReport::Catalogue listed() {
  PatternReport::Catalogue catalogue{.time_bounds = {"within t", "after t", "between t1 and t2"}};
  for (const std::string_view phrase : patterns::scope_phrases()) catalogue.scopes.push_back(readable(phrase, true));
  for (const Pattern& row : patterns::catalogue())
    catalogue.patterns.push_back({std::string(row.name), readable(row.sentence, true), readable(row.formula, false)});
  return catalogue;
}

PatternReport::Sentence described(const Requirement& requirement) {
  PatternReport::Sentence sentence{requirement.sentence(), std::string(requirement.pattern->name)};
  if (requirement.pattern->duty == Pattern::Duty::Branching) {
    sentence.ctl = formula_of(requirement, false);
    return sentence;
  }
  sentence.ltl = formula_of(requirement, false);
  if (requirement.is_timed()) sentence.mtl = formula_of(requirement, true);
  sentence.observer = drawn_observer(requirement);
  sentence.examples = examples_of(requirement);
  return sentence;
}

std::int64_t number_at(const Sources& sources, Span span) {
  const std::string_view text = sources.text(span);
  std::int32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc() && end == text.data() + text.size() && number >= 0) return number;
  if (text.find_first_not_of("0123456789.-") == std::string_view::npos)
    throw InputError(span, fmt::format("expected a whole number from 0 to {}", INT32_MAX));
  throw InputError(span, fmt::format("`{}` has no value without a model", text),
                   "write a number here; `quia check` takes the model's constants");
}

void describe_sentence(Sentence sentence, const Model::State& state, PatternReport& report) {
  sentence.settle([&](Span span) { return number_at(state.sources, span); });
  for (const Remark& warning : sentence.warnings) report.warnings.push_back(state.located(warning));
  report.sentence = described(sentence.requirement);
  std::string lead;
  for (const auto& [name, range] : sentence.quantifiers)
    lead += fmt::format("{} each {} in {}, ", lead.empty() ? "For" : "for", name, state.sources.text(range));
  std::string& text = report.sentence->text;
  if (!lead.empty()) text = lead + static_cast<char>(std::tolower(text.front())) + text.substr(1);
}

void describe_formula(const Outline& outline, PatternReport& report) {
  try {
    const auto [matches, nearest] = read_back(outline);
    if (!matches.empty()) report.sentence = described(matches.front());
    if (matches.size() > 1) report.also = matches.back().sentence();
    if (nearest) report.nearest = nearest->sentence();
  } catch (const LimitReached& limit) {
    report.reason = limit.what();
  }
}

void describe(Span text, const Model::State& state, PatternReport& report) {
  std::optional<Remark> complaint;
  if (const auto sentence = parse_sentence(state.sources, text, complaint))
    return describe_sentence(*sentence, state, report);
  Outline outline;
  try {
    outline = outline_of(state.sources, text);
  } catch (const InputError& error) {
    throw InputError(is_better(complaint, error.remark(), state.sources.text(text)) ? *complaint : error.remark());
  }
  report.formula = state.sources.text(text);
  describe_formula(outline, report);
}

}  // namespace

PatternReport describe_pattern(const std::string& text) {
  PatternReport report;
  if (trimmed(text).empty()) {
    report.catalogue = listed();
    return report;
  }
  // It holds no model, and serves to locate errors.
  Model::State state;
  try {
    state.guarded([&] { describe(state.sources.add("<text>", text), state, report); });
  } catch (const Error& error) {
    report.errors.push_back(error.diagnostic());
  }
  return report;
}

}  // namespace quia
