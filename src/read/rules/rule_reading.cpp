#include "read/rules/rule_reading.hpp"

#include <fmt/core.h>

#include "base/spelling.hpp"
#include "read/formula_lowering.hpp"
#include "read/property_parser.hpp"
#include "read/spellings.hpp"

namespace quia::rules {
namespace {

Grammar make_formula_grammar() {
  enum : int { in = power::comparison + 1, range, sum, product };
  Grammar grammar;
  grammar.line_comments = {"#"};
  grammar.signs_follow = true;
  grammar.reserve("( ) [ ] { } , . :");
  grammar.infix("<", {Form::Less, power::comparison});
  grammar.infix(">", {Form::Greater, power::comparison});
  grammar.infix("in", {Form::In, in});
  grammar.infix("..", {Form::Range, range});
  grammar.infix("+", {Form::Add, sum});
  grammar.infix("-", {Form::Subtract, sum});
  grammar.infix("*", {Form::Multiply, product});
  grammar.infix("/", {Form::Divide, product});
  grammar.infix("%", {Form::Modulo, product});
  grammar.prefix("-", {Form::Negate, power::negation});
  return with_usual_spellings(grammar);
}

}  // namespace

const Grammar& RuleReading::formula_grammar() {
  static const Grammar grammar = make_formula_grammar();
  return grammar;
}

System& RuleReading::with_rule_semantics(System& blank) {
  blank.runs_may_end = blank.uses_signs = true;
  return blank;
}

RuleReading::RuleReading(Sources& sources, const Grammar& grammar, const ReadOptions& options, Budget& budget)
    : switched_off_(options.switched_off),
      preprocessor_(sources, grammar, options.definitions, budget),
      names_(system, budget),
      lowering_(with_rule_semantics(system), names_, budget) {}

Expr RuleReading::condition(const Syntax& syntax) {
  return lowering_.typing().condition(lowering_.value(syntax, names_.main()), syntax.span);
}

VariableId RuleReading::add_variable(Entity& entity, Variable variable) {
  entity.kind = Entity::Kind::Variable;
  entity.index = static_cast<VariableId>(system.variables.size());
  variable.name = entity.name;
  system.variables.push_back(std::move(variable));
  return entity.index;
}

void RuleReading::finish() {
  for (const std::string& label : switched_off_) {
    if (std::ranges::any_of(system.events, [&](const Event& event) { return event.answers_to(label); })) continue;
    std::vector<std::string_view> labels;
    for (const Event& event : system.events) {
      labels.emplace_back(event.name);
      labels.insert(labels.end(), event.tags.begin(), event.tags.end());
    }
    throw InputError({}, fmt::format("no rule has the name or tag `{}`", label), suggest_spelling(label, labels));
  }
  std::erase_if(system.events, [&](const Event& event) {
    if (std::ranges::none_of(switched_off_, [&](const std::string& label) { return event.answers_to(label); }))
      return false;
    system.switched_off.insert(system.switched_off.end(), {event.name, event.family});
    system.switched_off.insert(system.switched_off.end(), event.tags.begin(), event.tags.end());
    return true;
  });

  Expressions& e = system.expressions;
  Expr stable = true_expr;
  for (const Event& event : system.events) stable = event.urgent ? e.both(stable, e.negation(event.guard)) : stable;
  for (Event& event : system.events) {
    if (!event.urgent) event.guard = e.both(event.guard, stable);
    // A firing that would leave a domain is cancelled. That comes after priority: as in ecco, it still blocks the
    // rules.
    for (const Constraint& fits : std::exchange(event.step.constraints, {}))
      event.guard = e.both(event.guard, fits.condition);
  }
  system.freeze_unassigned();
  for (const std::string_view name : {"deadlock", "DEAD"}) {
    if (names_.field(names_.main(), name) != nullptr) continue;
    names_.make_field(names_.main(), name, {}).kind = Entity::Kind::Dead;
  }
  for (const std::string& name : preprocessor_.unused_overrides())
    warnings.push_back({{}, fmt::format("the model never mentions `{}`, given with -D", name)});
}

Property RuleReading::read_property(Span text) {
  const auto lower_atom = [this](const Syntax& atom) {
    const Expr expr = condition(atom);
    if (system.expressions[expr].uses_next) throw InputError(atom.span, "`next` belongs to SMV", "use X");
    return expr;
  };
  return parsed_property(
      text, [&] { return preprocessor_.expand(text); }, formula_grammar(), arena_,
      [&](std::string_view name) { return names_.declared(name); },
      [this, lower_atom](const Syntax& syntax) { return FormulaLowering(system, lower_atom)(syntax); });
}

void for_each_line(const Passage& passage, const Grammar& grammar,
                   const std::function<void(TokenStream&, const Passage&, std::size_t)>& read) {
  constexpr std::size_t tab_width = 4;
  Passage line = passage;
  for (std::size_t start = 0; start < passage.text.size(); start = line.text.size() + 1) {
    line.text = passage.text.substr(0, passage.text.find_first_of("\r\n", start));
    TokenStream tokens(line, grammar, start);
    if (tokens.at_end()) continue;
    const std::string_view lead = line.text.substr(start, tokens.peek().offset - start);
    read(tokens, line, lead.size() + (tab_width - 1) * std::ranges::count(lead, '\t'));
  }
}

}  // namespace quia::rules
