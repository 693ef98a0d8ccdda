#include "read/property_parser.hpp"

#include "read/strengthening.hpp"

namespace quia {

Property parsed_property(Span text, const std::function<Passage()>& expand, const Grammar& grammar, SyntaxArena& arena,
                         const ExpressionParser::IsDeclared& is_declared,
                         const std::function<const Formula*(const Syntax&)>& lower) {
  Property property{.kind = "ctl", .span = text};
  try {
    const Passage passage = expand();
    TokenStream tokens(passage, grammar);
    const Syntax* syntax = ExpressionParser(tokens, arena, is_declared).property();
    if (tokens.at(","))
      throw InputError(tokens.peek().span, "expected an operator, but found `,`", "join conditions with `&`");
    if (!tokens.at_end()) tokens.refuse("an operator");
    lower_property(property, *syntax, lower);
    if (property.formula->modal != nullptr) property.kind = "mu";
    if (property.formula->has_linear)
      std::tie(property.question, property.kind) = std::pair(Property::Question::Linear, "ltl");
  } catch (const InputError& error) {
    property.error = error.remark();
  }
  return property;
}

}  // namespace quia
