#pragma once

#include <functional>

#include "read/tokenizer.hpp"

namespace quia {

/// Precedence climbing (Pratt, POPL 1973), driven by the stream's grammar. Throws InputError.
class ExpressionParser {
 public:
  /// What the model declares a name to be. Such a name is an atom, even if it spells an operator, unless an operand
  /// follows.
  enum class Declared : std::uint8_t { No, Value, Array };
  using IsDeclared = std::function<Declared(std::string_view)>;

  ExpressionParser(TokenStream& tokens, SyntaxArena& arena, IsDeclared is_declared = {})
      : tokens_(tokens), arena_(arena), is_declared_(std::move(is_declared)) {}
  virtual ~ExpressionParser() = default;

  /// Reads operators that bind tighter than `power`.
  const Syntax* expression(int power = 0);
  /// A whole property, which may start with the paths that all its quantifiers range over.
  const Syntax* property();
  /// A name with its fields and indices.
  const Syntax* reference(std::string_view what);
  /// Expressions separated by commas, up to and including `close`.
  std::vector<const Syntax*> list(std::string_view close);

  /// The node reaches from `start` to the token last taken.
  Syntax* make(Form form, Span start, std::vector<const Syntax*> operands = {}, std::string_view text = {});
  std::uint32_t step_count();

 protected:
  virtual const Syntax* operand();
  virtual const Syntax* combine(const Token& token, const Syntax* left, const Syntax* right, Window window);
  /// An expression between brackets of some kind.
  const Syntax* enclosed();
  virtual const Syntax* primary();
  virtual const Syntax* selectors(const Syntax* base);
  [[nodiscard]] TokenStream& tokens() const { return tokens_; }
  [[nodiscard]] SyntaxArena& arena() const { return arena_; }

 private:
  [[nodiscard]] bool at_modality() const;
  [[nodiscard]] bool at_binder() const;
  const Syntax* modality();
  const Syntax* binder();
  const Syntax* equations();
  const Syntax* regular(int power);
  const Syntax* regular_operand();
  const Syntax* label();
  const Syntax* prefixed();
  const Syntax* quantified(const Token& token);
  const Syntax* paths();
  [[nodiscard]] bool at_paths(bool leading) const;
  const Syntax* events();
  const Syntax* fairness();
  const Syntax* with_sign(const Syntax* variable);
  const Syntax* infix(const Syntax* left);
  const Syntax* cases(Span start);
  Window window(Operator::Bounds bounds);
  [[nodiscard]] bool is_atom(const Token& token) const;

  TokenStream& tokens_;
  SyntaxArena& arena_;
  IsDeclared is_declared_;
  bool under_quantifier_ = false;  // there, until is the loosest operator
  std::uint32_t nesting_ = 0;
  const Syntax* usual_paths_ = nullptr;
  HashSet<std::string_view> bound_;  // the fixpoint variables in scope
};

}  // namespace quia
