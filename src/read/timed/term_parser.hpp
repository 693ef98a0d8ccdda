#pragma once

#include "read/expression_parser.hpp"

namespace quia::timed {

/// Expressions of UPPAAL and TChecker: calls, increments, rates and quantifiers.
class TermParser : public ExpressionParser {
 public:
  /// In a query, `is_callable` tells `F(1).idle` from "eventually".
  TermParser(TokenStream& tokens, SyntaxArena& arena, std::vector<Remark>& warnings, IsDeclared is_declared = {},
             std::function<bool(std::string_view)> is_callable = {})
      : ExpressionParser(tokens, arena, std::move(is_declared)),
        warnings_(warnings),
        is_callable_(std::move(is_callable)) {}

  /// Expressions with commas between them, as one of this form.
  const Syntax* joined(Form form);
  /// The values that a name runs through, or the size of an array: a Range, a type's name or a number.
  const Syntax* range();

 protected:
  const Syntax* operand() override;
  const Syntax* primary() override;
  const Syntax* selectors(const Syntax* base) override;
  const Syntax* combine(const Token& token, const Syntax* left, const Syntax* right, Window window) override;

 private:
  [[nodiscard]] bool at_quantifier() const;

  std::vector<Remark>& warnings_;
  std::function<bool(std::string_view)> is_callable_;
};

}  // namespace quia::timed
