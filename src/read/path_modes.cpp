#include <fmt/core.h>

#include "base/spelling.hpp"
#include "read/formula_lowering.hpp"

namespace quia {
namespace {

std::string label_of(const Syntax& syntax) {
  if (syntax.form == Form::Signed) return label_of(syntax[0]) + std::string(syntax.text);
  if (syntax.form == Form::Field) return fmt::format("{}.{}", label_of(syntax[0]), syntax.text);
  if (syntax.form == Form::Index) return fmt::format("{}[{}]", label_of(syntax[0]), label_of(syntax[1]));
  if (!syntax.operands.empty())
    throw InputError(syntax.span, "expected tags or names, joined by `~`, `&` and `|`",
                     "quote a tag that is not a plain word");
  return std::string(unquoted(syntax.text));
}

}  // namespace

EventSet FormulaLowering::events_in(const Syntax& syntax) {
  const std::vector<Event>& all = system_.events;
  EventSet events(all.size() + 1);
  if (syntax.form == Form::Not || syntax.form == Form::And || syntax.form == Form::Or || syntax.form == Form::Implies) {
    const EventSet a = events_in(syntax[0]);
    const EventSet b = syntax.form == Form::Not ? a : events_in(syntax[1]);
    for (std::size_t i = 0; i < all.size(); ++i)
      events[i] = syntax.form == Form::Not   ? !a[i]
                  : syntax.form == Form::And ? a[i] && b[i]
                                             : a[i] == (syntax.form == Form::Or) || b[i];
    return events;
  }
  const std::string label = label_of(syntax);
  const bool is_constant = syntax.text == "True" || syntax.text == "False";
  std::vector<std::string_view> labels;
  for (std::size_t i = 0; i < all.size(); ++i) {
    events[i] = is_constant ? label == "True" : all[i].answers_to(label);
    labels.insert(labels.end(), all[i].tags.begin(), all[i].tags.end());
    labels.emplace_back(all[i].name);
  }
  if (is_constant || std::ranges::count(events, true) > 0 || std::ranges::count(system_.switched_off, label) > 0)
    return events;
  const std::string hint = suggest_spelling(label, labels);
  if (warnings_ == nullptr) throw InputError(syntax.span, fmt::format("nothing has the tag or name `{}`", label), hint);
  if (std::ranges::count(*warnings_, syntax.span, &Remark::span) == 0)
    warnings_->push_back({syntax.span, fmt::format("no step has the label `{}`", label), hint});
  return events;
}

PathMode::Condition FormulaLowering::condition_of(const Syntax& syntax) {
  if (syntax.form == Form::Events) return {formulas_.atom(false_expr), events_in(syntax[0])};
  const Formula* states = lower(syntax);
  if (states->has_linear) throw InputError(syntax.span, "a fairness condition is a CTL formula, or tags in braces");
  return {states, EventSet(system_.events.size() + 1)};
}

const PathMode* FormulaLowering::mode_of(const Syntax& paths) {
  PathMode mode{EventSet(system_.events.size(), true)};
  mode.events.push_back(false);
  for (const Syntax* part : paths.operands) {
    if (part->form == Form::Events) {
      mode.events = events_in((*part)[0]);
      continue;
    }
    const PathMode::Condition response = condition_of(*part->operands.back());
    if (part->form == Form::Unconditional) {
      mode.justice.push_back(response);
      continue;
    }
    // With one condition, the trigger is that one of its events is enabled.
    EventSet offered = response.events;
    for (std::size_t event = 0; event < offered.size(); ++event) offered[event] = offered[event] && mode.events[event];
    const PathMode::Condition trigger =
        part->operands.size() == 2
            ? condition_of((*part)[0])
            : PathMode::Condition{formulas_.atom(system_.can_move(offered)), EventSet(offered.size())};
    if (part->form == Form::Strong) {
      mode.compassion.emplace_back(trigger, response);
      continue;
    }
    // Weak fairness is justice: again and again, the trigger is not met or the response is.
    PathMode::Condition& either = mode.justice.emplace_back(response);
    if (part->operands.size() == 2 && (*part)[0].form == Form::Events) {
      for (std::size_t event = 0; event < offered.size(); ++event)
        either.events[event] = either.events[event] || !trigger.events[event];
    } else if (trigger.states->is_temporal() || response.states->is_temporal()) {
      either.states = formulas_.either(formulas_.negation(trigger.states), response.states);
    } else {
      either.states = formulas_.atom(
          system_.expressions.either(system_.expressions.negation(trigger.states->atom), response.states->atom));
    }
  }
  mode.can_move = system_.can_move(mode.events);
  return formulas_.keep(std::move(mode));
}

}  // namespace quia
