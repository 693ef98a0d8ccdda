#include "read/graphs/graph_reading.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "read/property_parser.hpp"
#include "read/spellings.hpp"

namespace quia::graphs {
namespace {

Grammar make_modal_grammar() {
  Grammar grammar;
  grammar.name_tail = "'";
  grammar.line_comments = {"%"};
  grammar.reserve("( ) [ ] { } , . < > * +");
  return with_usual_spellings(grammar);
}

/// A call's span takes in the parentheses around it.
std::string_view bare(std::string_view call) {
  while (call.starts_with('(')) call = trimmed(call.substr(1, call.size() - 2));
  return call;
}

}  // namespace

GraphReading::GraphReading(Sources& sources, std::shared_ptr<Transitions> transitions, const std::string& state)
    : sources_(sources) {
  system.runs_may_end = true;
  system.transitions = std::move(transitions);
  system.variables.push_back({state, Domain::range(0, INT32_MAX)});
}

/// In LTL a label says that the next step has it; elsewhere, that some step has.
Expr GraphReading::atom(const Syntax& syntax, bool on_steps, FormulaLowering& lowering) {
  Expressions& e = system.expressions;
  const auto operand = [&](std::size_t index) { return atom(syntax[index], on_steps, lowering); };
  switch (syntax.form) {
    case Form::True: return true_expr;
    case Form::False: return false_expr;
    case Form::Not: return e.negation(operand(0));
    case Form::And: return e.both(operand(0), operand(1));
    case Form::Or: return e.either(operand(0), operand(1));
    case Form::Implies: return e.either(e.negation(operand(0)), operand(1));
    case Form::Xor: return e.binary(Op::Xor, operand(0), operand(1));
    case Form::Iff: return e.negation(e.binary(Op::Xor, operand(0), operand(1)));
    case Form::Equal:
    case Form::Unequal: {
      if (syntax[0].text != "id" || !syntax[1].operands.empty()) break;
      const std::optional<StateId> state = system.transitions->find(std::string(unquoted(syntax[1].text)));
      if (!state) throw InputError(syntax[1].span, fmt::format("the model has no state `{}`", syntax[1].text));
      const Expr same = e.equal(system.expression_for(0), e.integer(*state));
      return syntax.form == Form::Equal ? same : e.negation(same);
    }
    case Form::Name:
    case Form::Call: {
      if (syntax.text == "deadlock" || syntax.text == "DEAD") return e.negation(system.can_move());
      const EventSet events = lowering.events_in(
          {.text = syntax.form == Form::Name ? syntax.text : bare(sources_.text(syntax.span)), .span = syntax.span});
      Expr fires = false_expr;
      for (std::uint32_t event = 0; on_steps && event < system.events.size(); ++event)
        fires = events[event] ? e.either(fires, e.fires(event)) : fires;
      return on_steps ? fires : system.can_move(events);
    }
    default: break;
  }
  throw InputError(syntax.span, "expected a label, `deadlock` or `id = STATE`",
                   "quote a label that is not a plain word");
}

Property GraphReading::read_property(Span text) {
  static const Grammar grammar = make_modal_grammar();
  const auto is_declared = [&](std::string_view name) {
    const bool known = name.starts_with('"') || std::ranges::count(system.events, name, &Event::name) > 0;
    return known ? ExpressionParser::Declared::Value : ExpressionParser::Declared::No;
  };
  // Once it is known to be LTL, so are its variants.
  const auto lower = [this, linear = std::make_shared<bool>()](const Syntax& syntax) {
    const auto read = [&](bool on_steps) {
      FormulaLowering* self = nullptr;
      FormulaLowering lowering(
          system, [&](const Syntax& each) { return atom(each, on_steps, *self); }, &warnings);
      return (*(self = &lowering))(syntax);
    };
    const Formula* formula = read(*linear);
    return formula->has_linear && !std::exchange(*linear, true) ? read(true) : formula;
  };
  return parsed_property(
      text, [&] { return Passage(sources_, text); }, grammar, arena_, is_declared, lower);
}

std::unique_ptr<Reading> reading_of(LabelledGraph graph, Sources& sources, Budget& budget) {
  auto reading = std::make_unique<GraphReading>(sources, std::make_shared<StoredGraph>(std::move(graph.stored)), "id");
  const std::string_view silent = graph.silent_label();
  reading->system.events.reserve(graph.labels.size());
  for (const std::string& label : graph.labels) {
    budget.spend(32 + label.size() / 8);
    reading->system.events.push_back({.name = label, .family = label, .silent = label == silent});
  }
  reading->warnings = std::move(graph.warnings);
  return reading;
}

}  // namespace quia::graphs
