#include "explain/narration.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "explain/traces.hpp"
#include "model/run_truth.hpp"

namespace quia {
namespace {

std::string condition_text(const System& system, const Description::Condition& condition) {
  const Variable& variable = system.variables[condition.variable];
  const Domain& domain = variable.domain;
  const std::string& name = variable.name;
  const auto text = [&](const Integer& code) { return system.text(domain.type(), domain.value_at(code)); };
  if (domain.type().sort == Sort::Boolean && system.uses_signs)
    return name + (condition.codes.front().first == 0 ? "-" : "+");
  if (domain.type().sort == Sort::Boolean) return (condition.codes.front().first == 0 ? "!" : "") + name;

  Integer count;
  for (const auto& [low, high] : condition.codes) count = count + high - low + 1;
  if (count == 1) return fmt::format("{} = {}", name, text(condition.codes.front().first));
  if (count + 1 == domain.size()) {
    const auto& [low, high] = condition.codes.front();
    return fmt::format("{} != {}", name, text(low == 0 ? high + 1 : 0));
  }
  std::vector<std::string> parts;
  for (const auto& [low, high] : condition.codes) {
    if (!domain.list().empty()) {
      for (Integer code = low; code <= high; code = code + 1) parts.push_back(text(code));
    } else if (domain.value_at(low) > domain.value_at(high)) {  // a signed word's codes pass from greatest to least
      parts.push_back(fmt::format("{0} >= {1} | {0} <= {2}", name, text(low), text(high)));
    } else if (low == high) {
      parts.push_back(fmt::format("{} = {}", name, text(low)));
    } else {
      const bool signed_word = domain.type().sort == Sort::Word && domain.type().is_signed;
      const std::string above = low == 0 && !signed_word ? "" : fmt::format("{} >= {}", name, text(low));
      const std::string below =
          high + 1 == domain.size() && !signed_word ? "" : fmt::format("{} <= {}", name, text(high));
      parts.push_back(above + (above.empty() || below.empty() ? "" : " & ") + below);
    }
  }
  if (!domain.list().empty()) return fmt::format("{} in {{{}}}", name, fmt::join(parts, ", "));
  const std::string joined = fmt::to_string(fmt::join(parts, " | "));
  return joined.find(" | ") == std::string::npos ? joined : "(" + joined + ")";
}

class Narrator {
 public:
  Narrator(System& system, const Sources& sources, const Property& property)
      : system_(system), sources_(sources), property_(property), can_move_(system.can_move()) {}

  [[nodiscard]] Trace trace(const Argument& argument, const Formula* subject) const {
    Trace result = trace_of(system_, argument.run);
    result.shortest = argument.shortest;
    const std::size_t end = result.steps.size() - 1;
    bool stuck = std::exchange(result.dead_end, false);
    for (auto claim = argument.claims.rbegin(); claim != argument.claims.rend(); ++claim) {
      // The only unwritten atom of a rule model's formula is that a step is possible.
      const Formula& said_of = *claim->formula;
      stuck |= system_.runs_may_end && !said_of.is_temporal() && said_of.span.source == 0 && !claim->holds &&
               !system_.expressions.is_constant(said_of.atom);
      if (!is_worth_a_note(*claim, argument, subject)) continue;
      std::string note = said(*claim->formula, claim->holds);
      if (claim->last == Claim::for_ever && claim->first < end) note += " from here on";
      if (claim->last != Claim::for_ever && std::min(claim->last, end) > claim->first)
        note += fmt::format(" up to step {}", std::min(claim->last, end));
      const Expressions::Node& atom = system_.expressions[claim->formula->atom];
      std::vector<std::string>& notes =
          result.steps[std::min(end, claim->first + (atom.uses_input || atom.uses_next ? 1 : 0))].notes;
      if (std::ranges::find(notes, note) == notes.end()) notes.push_back(std::move(note));
    }
    const bool restricted = argument.mode != nullptr && argument.mode->can_move != can_move_;
    result.dead_end = stuck && !restricted;
    if (stuck && restricted) result.steps.back().notes.emplace_back("none of the chosen rules is enabled");
    return result;
  }

  [[nodiscard]] std::vector<Evidence> evidence(const Argument& argument) const {
    std::vector<Evidence> all;
    for (const auto& [claim, branch] : argument.branches) {
      all.push_back({.step = claim.first,
                     .claim = said(*claim.formula, claim.holds),
                     .trace = trace(branch, claim.formula),
                     .evidence = evidence(branch)});
    }
    for (const auto& [claim, until, states] : argument.closures) {
      all.push_back({claim.first, said(*claim.formula, claim.holds), closure_text(*until),
                     states && states->count != 0 ? std::optional(state_set_of(system_, *states)) : std::nullopt});
    }
    const auto& moments = argument.run.moments;
    const auto end =
        static_cast<std::size_t>(std::ranges::find(moments, Moment::stutter, &Moment::event) - moments.begin());
    for (Evidence& each : all) each.step = std::min(each.step, end);
    std::ranges::stable_sort(all, {}, &Evidence::step);
    return all;
  }

  [[nodiscard]] std::string said(const Formula& formula, bool holds) const {
    constexpr std::size_t longest_quote = 60;
    if (formula.span.source == 0) {
      return formula.connective == Connective::Not ? said(*formula.left, !holds)
             : holds                               ? "the operand holds"
                                                   : "the operand fails";
    }
    const char* verb = formula.is_temporal() ? (holds ? "holds" : "fails") : (holds ? "is true" : "is false");
    return fmt::format(
        "`{}` {}", shortened(without_outer_parentheses(on_one_line(sources_.text(formula.span))), longest_quote), verb);
  }

 private:
  [[nodiscard]] bool is_worth_a_note(const Claim& claim, const Argument& argument, const Formula* subject) const {
    const Formula* core = claim.formula;
    if (core->span.source == 0 || (core->is_temporal() && (core == subject || core->span == property_.formula->span)))
      return false;
    while (core->connective == Connective::Not && core->left->span.source == 0) core = core->left;
    if (core->connective == Connective::Atom) return !system_.expressions.is_constant(core->atom);
    const auto is_this = [&](const auto& each) {
      return each.claim.formula == claim.formula && each.claim.first == claim.first;
    };
    const bool told_below = claim.last == claim.first && (std::ranges::any_of(argument.branches, is_this) ||
                                                          std::ranges::any_of(argument.closures, is_this));
    return (core->connective == Connective::Until || core->modal != nullptr) && !told_below;
  }

  [[nodiscard]] std::string closure_text(const Formula& until) const {
    const bool some = until.quantifier == Quantifier::Some;
    const Window window = until.window;
    const std::string goal = said(*until.right, !some);
    const std::string way = until.left->span.source == 0 && until.left->connective != Connective::Not
                                ? ""
                                : fmt::format(" while {}", said(*until.left, true));
    const char* fair = system_.runs_may_end && until.mode == nullptr ? ""
                       : until.mode != nullptr                       ? "allowed "
                                                                     : "fair ";
    if (window == Window::one_step())
      return fmt::format(
          "{} in every successor{}{}", goal,
          *fair == 0 ? "" : fmt::format(" on {} {}run", until.mode != nullptr ? "an" : "an infinite", fair), way);
    const std::string when = window.bounded() ? fmt::format(" in {} to {} steps", window.low, window.high) : "";
    if (!some) return fmt::format("every {}run from here leaves this set{}, for a state where {}", fair, when, goal);
    if (way.empty() && when.empty())
      return fmt::format("no {}run leaves this set of states, and {} in all of them", fair, goal);
    return fmt::format("{} in every state that {}runs reach{}{}", goal, fair, when, way);
  }

  const System& system_;
  const Sources& sources_;
  const Property& property_;
  Expr can_move_;
};

}  // namespace

StateSet state_set_of(const System& system, const Description& description) {
  const auto conjunction = [&](const Description::Conjunction& conditions) {
    std::vector<std::string> parts;
    for (const auto& condition : conditions) parts.push_back(condition_text(system, condition));
    return fmt::to_string(fmt::join(parts, " & "));
  };
  std::vector<std::string> alternatives;
  for (const auto& each : description.alternatives) alternatives.push_back(conjunction(each));
  std::ranges::stable_sort(alternatives, {}, &std::string::size);
  const std::string common = conjunction(description.common);
  std::string text = fmt::to_string(fmt::join(alternatives, " | "));
  if (!common.empty())
    text = text.empty() ? common
                        : fmt::format(fmt::runtime(alternatives.size() > 1 ? "{} & ({})" : "{} & {}"), common, text);
  if (text.empty()) text = description.count == 0 ? "FALSE" : "TRUE";
  return {description.count.to_string(), text, description.exact, description.partial};
}

void narrate(System& system, const Sources& sources, const Property& property, const Answer& answer, Verdict& verdict) {
  const Narrator narrator(system, sources, property);
  const Run& run = answer.argument->run;
  Trace& trace = verdict.trace.emplace(narrator.trace(*answer.argument, property.formula));
  verdict.evidence = narrator.evidence(*answer.argument);
  const std::size_t end = trace.steps.size() - 1;

  const auto& [notes, part, part_size] = answer.commentary;
  std::string claim = narrator.said(*property.formula, answer.holds);
  for (const auto& [step, span, holds] : notes)
    trace.steps[std::min(step, end)].notes.push_back(claim = narrator.said({.span = span, .has_future = true}, holds));
  if (part) {
    const char* first = part_size > part->edges.size() ? ", which start so" : "";
    verdict.evidence.push_back({.step = end,
                                .claim = claim,
                                .explanation = fmt::format("of {} from there{}", counted(part_size, "step"), first),
                                .part = graph_of(system, *part)});
  }

  Formulas& f = system.formulas;
  const Formula* ltl = property.question == Property::Question::Linear ? property.formula
                       : property.question == Property::Question::Invariant
                           ? f.negation(f.until(Quantifier::None, f.truth(), f.negation(property.formula)))
                           : answer.as_ltl;
  if (system.transitions || ltl == nullptr) return;
  for (const auto& [step, id] : to_blame(system, run, *ltl)) {
    const Moment& moment = run.moments[system.variables[id].is_input() ? step - 1 : step];
    if (step <= end) trace.steps[step].marks.push_back({id, shown_value(system, id, moment.values[id])});
  }
}

}  // namespace quia
