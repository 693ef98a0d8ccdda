#pragma once

#include "read/lowering.hpp"
#include "read/reader.hpp"

namespace quia::rules {

/// What reaction rules and Boolean networks share: guarded events, runs that may end, and the language of properties.
class RuleReading : public Reading {
 public:
  RuleReading(Sources& sources, const Grammar& grammar, const ReadOptions& options, Budget& budget);

  Property read_property(Span text) override;

  Preprocessor& preprocessor() { return preprocessor_; }
  Names& names() { return names_; }
  SyntaxArena& arena() { return arena_; }
  Expr condition(const Syntax& syntax);
  VariableId add_variable(Entity& entity, Variable variable);
  /// Leaves out the events that are switched off, and gives the urgent ones their priority.
  void finish();

  /// Comments, the operators of expressions, and every usual spelling.
  static const Grammar& formula_grammar();

 private:
  static System& with_rule_semantics(System& blank);

  std::vector<std::string> switched_off_;
  Preprocessor preprocessor_;
  SyntaxArena arena_;
  Names names_;
  Lowering lowering_;
};

/// Calls `read` for each line that is not blank, with tokens that end where the line does, and the line's indentation.
void for_each_line(const Passage& passage, const Grammar& grammar,
                   const std::function<void(TokenStream&, const Passage& line, std::size_t indent)>& read);

}  // namespace quia::rules
