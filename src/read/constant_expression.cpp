#include "read/constant_expression.hpp"

#include "read/expression_parser.hpp"

namespace quia {
namespace {

Grammar c_grammar() {
  Grammar grammar;
  grammar.reserve("( ) :");
  grammar.infix("?", {.form = Form::Conditional, .power = 1, .grouping = Operator::Grouping::Right});
  using Level = std::vector<std::pair<std::string_view, Form>>;
  int power = 1;
  for (const Level& level :
       {Level{{"||", Form::Or}}, Level{{"&&", Form::And}}, Level{{"==", Form::Equal}, {"!=", Form::Unequal}},
        Level{{"<", Form::Less}, {"<=", Form::AtMost}, {">", Form::Greater}, {">=", Form::AtLeast}},
        Level{{"+", Form::Add}, {"-", Form::Subtract}},
        Level{{"*", Form::Multiply}, {"/", Form::Divide}, {"%", Form::Modulo}}}) {
    ++power;
    for (const auto& [spelling, form] : level) grammar.infix(spelling, {form, power});
  }
  grammar.prefix("!", {Form::Not, power});
  grammar.prefix("-", {Form::Negate, power});
  return grammar;
}

[[noreturn]] void refuse_size(const Syntax& syntax) {
  throw InputError(syntax.span, "this number does not fit 64 bits");
}

}  // namespace

Integer constant_value(const Syntax& syntax, const std::function<Integer(const Syntax&)>& value_of_name) {
  const auto value_of = [&](const Syntax& part) { return constant_value(part, value_of_name); };
  const auto truth = [](bool value) { return Integer(value ? 1 : 0); };
  switch (syntax.form) {
    case Form::Name: return value_of_name(syntax);
    case Form::Number:
      if (syntax.text.size() > std::numeric_limits<std::int64_t>::digits) refuse_size(syntax);
      return Integer::parse(syntax.text, 10);
    case Form::Not: return truth(value_of(syntax[0]) == 0);
    case Form::Negate: return 0 - value_of(syntax[0]);
    case Form::And: return truth(value_of(syntax[0]) != 0 && value_of(syntax[1]) != 0);
    case Form::Or: return truth(value_of(syntax[0]) != 0 || value_of(syntax[1]) != 0);
    case Form::Conditional: return value_of(syntax[value_of(syntax[0]) != 0 ? 1 : 2]);
    default: break;
  }
  if (syntax.form < Form::Add) throw InputError(syntax.span, "expected integer arithmetic");
  const Integer a = value_of(syntax[0]);
  const Integer b = value_of(syntax[1]);
  if (!a.is_small() || !b.is_small()) refuse_size(syntax[a.is_small() ? 1 : 0]);
  switch (syntax.form) {
    case Form::Equal: return truth(a == b);
    case Form::Unequal: return truth(a != b);
    case Form::Less: return truth(a < b);
    case Form::AtMost: return truth(a <= b);
    case Form::Greater: return truth(a > b);
    case Form::AtLeast: return truth(a >= b);
    case Form::Add: return a + b;
    case Form::Subtract: return a - b;
    case Form::Multiply: return a * b;
    default: break;
  }
  if (b == 0) throw InputError(syntax.span, "division by zero");
  return syntax.form == Form::Divide ? a / b : a % b;
}

bool c_condition_holds(std::string_view text, Span line) {
  static const Grammar grammar = c_grammar();
  Passage passage;
  passage.text = text;
  passage.pieces = {{0, line, false}};
  TokenStream tokens(passage, grammar);
  SyntaxArena arena;
  const Syntax* condition = ExpressionParser(tokens, arena).expression();
  if (!tokens.at_end()) tokens.refuse("an operator");
  return constant_value(*condition, [](const Syntax&) { return 0; }) != 0;
}

}  // namespace quia
