#pragma once

#include "logic/expression.hpp"
#include "read/syntax.hpp"

namespace quia {

/// Applies operators to typed operands, by NuSMV's rules, and guards those that can fail. As in SMV before version
/// 2.5, the integers 0 and 1 may stand for Booleans, and Booleans for them. Throws InputError.
class Typing {
 public:
  /// If `positive_is_true`, any integer may stand as a condition.
  Typing(Expressions& expressions, bool positive_is_true)
      : expressions_(expressions), positive_is_true_(positive_is_true) {}

  Expr number(const Syntax& syntax, bool negative = false);
  Expr word(const Syntax& syntax);
  Expr unary(const Syntax& syntax, Expr a);
  Expr binary(const Syntax& syntax, Expr a, Expr b);
  Expr slice(const Syntax& syntax, Expr word, Expr high, Expr low);
  /// A built-in function other than `next`.
  Expr call(const Syntax& syntax, const std::vector<Expr>& arguments);

  /// The value of the first condition that holds. If none does, the result is undefined because of `fault`.
  Expr choice(const std::vector<Expr>& conditions, std::vector<Expr> values, const Remark& fault);
  Expr set_of(std::vector<Expr> elements, Span span);

  Expr condition(Expr a, Span span);
  Expr integer(Expr a, Span span);
  /// An integer, or a word read as one.
  Expr index(Expr a, Span span);
  std::int64_t constant_integer(Expr a, Span span);
  static std::uint32_t word_width(std::int64_t width, Span span);
  /// The value of an assignment to a variable of this type.
  Expr assignable(Expr value, Type type, Span span);

  /// Whether anything so far has needed the older dialect.
  [[nodiscard]] bool mixed_booleans_and_integers() const { return mixed_; }

 private:
  Expr converted(Expr a, Sort sort, Span span);
  void unify(std::vector<Expr>& values, Span span);
  Expr plain(Expr a, Span span) const;
  Expr require_word(Expr a, Span span) const;
  Expr logical(const Syntax& syntax, Expr a, Expr b);
  Expr arithmetic(const Syntax& syntax, Form form, Expr a, Expr b);
  Expr shift(const Syntax& syntax, Expr a, Expr b);
  Expr resize(Expr word, std::uint32_t width);
  Expr word_constant(const Syntax& syntax, Expr value, Expr width);
  Expr guarded(Expr valid, Expr value, Span span, const char* fault);
  [[noreturn]] void refuse(const Syntax& syntax, Expr a, Expr b) const;

  Expressions& expressions_;
  bool positive_is_true_;
  HashMap<Expr, Expr> converted_;
  HashSet<Expr> narrowed_;  // what is left of choices that mixed integers and symbols
  bool mixed_ = false;
};

}  // namespace quia
