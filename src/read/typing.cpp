#include "read/typing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "read/tokenizer.hpp"

namespace quia {
namespace {

constexpr std::int64_t widest_word = 1 << 16;
constexpr std::int64_t longest_tested_range = 1 << 16;

bool is_scalar(Sort sort) { return sort == Sort::Integer || sort == Sort::Symbol || sort == Sort::Mixed; }

/// Whether a set has a range that is too long for its values to be tested one by one.
bool has_long_range(const Expressions& e, Expr set, HashSet<Expr>& seen) {
  const Expressions::Node& node = e[set];
  if (!node.type.is_set || !seen.insert(set).second) return false;
  if (node.op == Op::Range) return e.value(node.in[1]) - e.value(node.in[0]) >= longest_tested_range;
  return std::ranges::any_of(node.in, [&](Expr part) { return has_long_range(e, part, seen); });
}

}  // namespace

void Typing::refuse(const Syntax& syntax, Expr a, Expr b) const {
  const Type left = expressions_.type(a);
  const Type right = expressions_.type(b);
  std::string hint;
  if (left.is_set || right.is_set) {
    hint = "use `in` to test for membership of a set";
  } else if (const Type& word = left.sort == Sort::Word ? left : right;
             word.sort == Sort::Word && left.sort != right.sort) {
    hint = fmt::format("a word constant is written like `0{}d{}_1`", word.is_signed ? 's' : 'u', word.width);
  }
  throw InputError(syntax.span, fmt::format("`{}` does not apply to {} and {}", syntax.text, left.name(), right.name()),
                   hint);
}

Expr Typing::guarded(Expr valid, Expr value, Span span, const char* fault) {
  if (valid == true_expr) return value;
  return expressions_.ite(valid, value, expressions_.undefined(expressions_.type(value), {span, fault}));
}

Expr Typing::plain(Expr a, Span span) const {
  if (expressions_.type(a).is_set) throw InputError(span, "expected one value, but this is a set");
  return a;
}

Expr Typing::require_word(Expr a, Span span) const {
  if (expressions_.type(plain(a, span)).sort == Sort::Word) return a;
  throw InputError(span, fmt::format("expected a word, but this is {}", expressions_.type(a).name()));
}

Expr Typing::converted(Expr a, Sort sort, Span span) {
  Expressions& e = expressions_;
  const Expressions::Node& node = e[a];
  if (node.type.sort == sort) return a;
  if (node.type.sort != (sort == Sort::Boolean ? Sort::Integer : Sort::Boolean) ||
      (sort == Sort::Boolean && e.is_constant(a) && e.value(a) != 0 && e.value(a) != 1)) {
    throw InputError(span, fmt::format("expected {}, but this is {}", Type::of(sort).name(), node.type.name()));
  }
  mixed_ = true;
  if (const auto known = converted_.find(a); known != converted_.end()) return known->second;
  Expr result;
  if (node.op == Op::Union || node.op == Op::Range) {
    result = e.binary(Op::Union, converted(node.in[0], sort, span), converted(node.in[1], sort, span));
  } else if (node.op == Op::Ite && node.type.is_set) {
    result = e.ite(node.in[0], converted(node.in[1], sort, span), converted(node.in[2], sort, span));
  } else if (sort == Sort::Integer) {
    result = e.ite(a, e.integer(1), e.integer(0));
  } else if (positive_is_true_) {
    result = e.at_most(e.integer(1), a);
  } else {
    const Expr one = e.equal(a, e.integer(1));
    result = guarded(e.either(one, e.equal(a, e.integer(0))), one, span,
                     "an integer other than 0 and 1 is used as a boolean");
  }
  converted_.emplace(a, result);
  return result;
}

Expr Typing::condition(Expr a, Span span) { return converted(plain(a, span), Sort::Boolean, span); }
Expr Typing::integer(Expr a, Span span) { return converted(plain(a, span), Sort::Integer, span); }

Expr Typing::index(Expr a, Span span) {
  Expressions& e = expressions_;
  const Type type = e.type(plain(a, span));
  if (type.sort == Sort::Boolean) return e.ite(a, e.integer(1), e.integer(0));
  if (type.sort != Sort::Word) return integer(a, span);
  const Expr value = e.extract(a, 0, Type::integer());
  if (type.width < integer_width) return value;
  const Expr fits =
      e.both(e.equal(e.extract(value, 0, type), a), type.is_signed ? true_expr : e.at_most(e.integer(0), value));
  return guarded(fits, value, span, "this word does not fit a 32-bit integer");
}

std::int64_t Typing::constant_integer(Expr a, Span span) {
  a = integer(a, span);
  if (expressions_[a].op == Op::Undefined) throw InputError(expressions_.fault(a).span, expressions_.fault(a).message);
  if (!expressions_.is_constant(a)) throw InputError(span, "expected a constant");
  return expressions_.value(a).small();
}

std::uint32_t Typing::word_width(std::int64_t width, Span span) {
  if (width < 1 || width > widest_word) throw InputError(span, fmt::format("a word has 1 to {} bits", widest_word));
  return static_cast<std::uint32_t>(width);
}

Expr Typing::assignable(Expr value, Type type, Span span) {
  const Type given = expressions_.type(value).as_set(false);
  if (given == type || (is_scalar(given.sort) && is_scalar(type.sort))) return value;
  if (type.sort == Sort::Boolean && given.sort == Sort::Integer) return converted(value, Sort::Boolean, span);
  if (given.sort == Sort::Boolean && is_scalar(type.sort)) return converted(value, Sort::Integer, span);
  throw InputError(span, fmt::format("a variable of type {} cannot be given {}", type.name(), given.name()));
}

void Typing::unify(std::vector<Expr>& values, Span span) {
  const auto type_of = [&](Expr value) { return expressions_.type(value).as_set(false); };
  const bool scalar = std::ranges::any_of(values, [&](Expr value) { return is_scalar(type_of(value).sort); });
  const bool numeric = std::ranges::any_of(
      values, [&](Expr value) { return type_of(value).sort == Sort::Integer || type_of(value).sort == Sort::Mixed; });
  for (Expr& value : values) {
    if (numeric && type_of(value).sort == Sort::Boolean) value = converted(value, Sort::Integer, span);
  }
  for (const Expr value : values) {
    if (scalar ? is_scalar(type_of(value).sort) : type_of(value) == type_of(values.front())) continue;
    const Expr other = *std::ranges::find_if(values, [&](Expr each) { return type_of(each) != type_of(value); });
    throw InputError(span, fmt::format("this mixes {} with {}", type_of(other).name(), type_of(value).name()));
  }
}

Expr Typing::choice(const std::vector<Expr>& conditions, std::vector<Expr> values, const Remark& fault) {
  unify(values, fault.span);
  Expr result =
      conditions.back() == true_expr ? values.back() : expressions_.undefined(expressions_.type(values.back()), fault);
  for (std::size_t arm = conditions.size(); arm-- > 0;) result = expressions_.ite(conditions[arm], values[arm], result);
  const auto differs = [&](Expr value) { return expressions_.type(value).sort != expressions_.type(result).sort; };
  if (std::ranges::any_of(values, differs)) narrowed_.insert(result);
  return result;
}

Expr Typing::set_of(std::vector<Expr> elements, Span span) {
  unify(elements, span);
  Expr result = elements.front();
  for (std::size_t i = 1; i < elements.size(); ++i) result = expressions_.binary(Op::Union, result, elements[i]);
  return result;
}

Expr Typing::number(const Syntax& syntax, bool negative) {
  constexpr std::size_t longest_number = 100;
  const Integer magnitude = Integer::parse(syntax.text.substr(0, longest_number), 10);
  const Integer value = negative ? 0 - magnitude : magnitude;
  if (syntax.text.size() > longest_number || Type::integer().wrap(value) != value) {
    throw InputError(syntax.span, "this number does not fit 32 bits", "use a word for wider values");
  }
  return expressions_.integer(value.small());
}

Expr Typing::word(const Syntax& syntax) {
  std::string_view rest = syntax.text.substr(1);
  const bool is_signed = rest.starts_with('s');
  if (is_signed || rest.starts_with('u')) rest.remove_prefix(1);
  const std::size_t letter =
      rest.empty() ? std::string_view::npos : std::string_view("bodh").find(static_cast<char>(rest.front() | ' '));
  const std::size_t bar = rest.find_first_not_of("0123456789", 1);
  if (syntax.text.front() != '0' || letter == std::string_view::npos || bar == std::string_view::npos ||
      rest[bar] != '_') {
    throw InputError(syntax.span, fmt::format("`{}` is neither a number nor a name", syntax.text),
                     "a name cannot start with a digit, and a word constant is written like `0ud8_5`");
  }
  const int base = std::array{2, 8, 10, 16}[letter];
  std::string digits(rest.substr(bar));
  std::erase(digits, '_');
  const auto in_base = [&](char digit) { return (is_digit(digit) ? digit - '0' : (digit | ' ') - 'a' + 10) < base; };
  if (digits.empty() || !std::ranges::all_of(digits, in_base))
    throw InputError(syntax.span, fmt::format("expected digits of base {}", base));
  if (bar == 1 && base == 10) throw InputError(syntax.span, "a decimal word constant needs its width, as in `0ud8_5`");
  const Integer written = bar > 1 ? Integer::parse(rest.substr(1, std::min<std::size_t>(bar - 1, 10)), 10)
                                  : std::ssize(digits) * std::array{1, 3, 0, 4}[letter];
  const Type type = Type::word(word_width(written.small(), syntax.span), is_signed);
  // A signed decimal may be the magnitude of the least value, which a minus sign then leaves as it is.
  const Integer most =
      is_signed && base == 10 ? Integer::power_of_two(type.width - 1) : Integer::power_of_two(type.width) - 1;
  const Integer value = std::ssize(digits) > widest_word ? most + 1 : Integer::parse(digits, base);
  if (value > most) throw InputError(syntax.span, fmt::format("this value does not fit {}", type.name()));
  return expressions_.constant(type, type.wrap(value));
}

Expr Typing::unary(const Syntax& syntax, Expr a) {
  const bool is_word = expressions_.type(plain(a, syntax[0].span)).sort == Sort::Word;
  if (syntax.form == Form::Not) {
    if (const Type type = expressions_.type(a); type.has_symbols()) {
      throw InputError(syntax.span, fmt::format("`{}` does not apply to {}", syntax.text, type.name()),
                       "negation binds tighter than `=`: write `!(a = b)` or `a != b`");
    }
    return expressions_.negation(is_word ? a : condition(a, syntax[0].span));
  }
  if (!is_word) a = integer(a, syntax[0].span);
  return expressions_.binary(Op::Subtract, expressions_.constant(expressions_.type(a), 0), a);
}

Expr Typing::binary(const Syntax& syntax, Expr a, Expr b) {
  Expressions& e = expressions_;
  switch (syntax.form) {
    case Form::Union: return set_of({a, b}, syntax.span);
    case Form::In: {
      std::vector<Expr> sides{a, b};
      unify(sides, syntax.span);
      if (HashSet<Expr> seen; e[sides[1]].op != Op::Range && has_long_range(e, sides[0], seen)) {
        throw InputError(syntax[0].span,
                         fmt::format("a range of more than {} values can only be tested against another range",
                                     longest_tested_range));
      }
      return e.within(sides[0], sides[1]);
    }
    case Form::Range: {
      const std::int64_t low = constant_integer(a, syntax[0].span);
      const std::int64_t high = constant_integer(b, syntax[1].span);
      if (low > high) throw InputError(syntax.span, fmt::format("the range {}..{} is empty", low, high));
      return e.binary(Op::Range, e.integer(low), e.integer(high));
    }
    default: break;
  }
  if (e.type(a).is_set || e.type(b).is_set) refuse(syntax, a, b);
  if (syntax.form == Form::Concat) {
    word_width(e.type(require_word(a, syntax[0].span)).width + e.type(require_word(b, syntax[1].span)).width,
               syntax.span);
    return e.binary(Op::Concat, a, b);
  }
  if (syntax.form == Form::ShiftLeft || syntax.form == Form::ShiftRight) return shift(syntax, a, b);
  if ((e.type(a).sort == Sort::Word || e.type(b).sort == Sort::Word) && e.type(a) != e.type(b)) refuse(syntax, a, b);
  if (syntax.form >= Form::And) return logical(syntax, a, b);
  if (syntax.form != Form::Equal && syntax.form != Form::Unequal) return arithmetic(syntax, syntax.form, a, b);
  // Folding narrows a mixed type to one of its halves, so only what is plainly of the other sort is refused.
  const auto plainly = [&](Sort sort, Expr side, const Syntax& written) {
    return e.type(side).sort == sort && written.form <= Form::Field && !narrowed_.contains(side);
  };
  const bool clash = (plainly(Sort::Symbol, a, syntax[0]) && plainly(Sort::Integer, b, syntax[1])) ||
                     (plainly(Sort::Integer, a, syntax[0]) && plainly(Sort::Symbol, b, syntax[1]));
  if (clash && !(e.is_constant(a) && e.is_constant(b))) refuse(syntax, a, b);
  std::vector<Expr> sides{a, b};
  unify(sides, syntax.span);
  const Expr equal = e.equal(sides[0], sides[1]);
  return syntax.form == Form::Equal ? equal : e.negation(equal);
}

Expr Typing::logical(const Syntax& syntax, Expr a, Expr b) {
  Expressions& e = expressions_;
  if (e.type(a).sort != Sort::Word) {
    a = condition(a, syntax[0].span);
    b = condition(b, syntax[1].span);
  }
  switch (syntax.form) {
    case Form::And: return e.both(a, b);
    case Form::Or: return e.either(a, b);
    case Form::Xor: return e.binary(Op::Xor, a, b);
    case Form::Iff: return e.negation(e.binary(Op::Xor, a, b));
    default: return e.either(e.negation(a), b);
  }
}

Expr Typing::arithmetic(const Syntax& syntax, Form form, Expr a, Expr b) {
  Expressions& e = expressions_;
  if (e.type(a).has_symbols() || e.type(b).has_symbols()) refuse(syntax, a, b);
  if (e.type(a).sort != Sort::Word) {
    a = integer(a, syntax.span);
    b = integer(b, syntax.span);
  }
  if (e.type(a) != e.type(b)) refuse(syntax, a, b);
  switch (form) {
    case Form::Add: return e.binary(Op::Add, a, b);
    case Form::Subtract: return e.binary(Op::Subtract, a, b);
    case Form::Multiply: return e.binary(Op::Multiply, a, b);
    case Form::Less: return e.binary(Op::Less, a, b);
    case Form::Greater: return e.binary(Op::Less, b, a);
    case Form::AtMost: return e.at_most(a, b);
    case Form::AtLeast: return e.at_most(b, a);
    default: break;
  }
  const Expr nonzero = e.negation(e.equal(b, e.constant(e.type(b), 0)));
  return guarded(nonzero, e.binary(form == Form::Divide ? Op::Divide : Op::Modulo, a, b), syntax.span,
                 "division by zero");
}

Expr Typing::shift(const Syntax& syntax, Expr a, Expr b) {
  Expressions& e = expressions_;
  const Integer width = e.type(require_word(a, syntax[0].span)).width;
  if (e.type(b).sort != Sort::Word) b = integer(b, syntax[1].span);
  const Type type = e.type(b);
  const Expr small_enough = type.wrap(width) == width ? e.at_most(b, e.constant(type, width)) : true_expr;
  const Expr valid = e.both(small_enough, type.is_signed ? e.at_most(e.constant(type, 0), b) : true_expr);
  const Expr shifted = e.binary(syntax.form == Form::ShiftLeft ? Op::ShiftLeft : Op::ShiftRight, a, b);
  return guarded(valid, shifted, syntax.span, "the shift is negative, or longer than the word");
}

Expr Typing::slice(const Syntax& syntax, Expr word, Expr high, Expr low) {
  const std::int64_t width = expressions_.type(require_word(word, syntax[0].span)).width;
  const std::int64_t top = constant_integer(high, syntax[1].span);
  const std::int64_t bottom = constant_integer(low, syntax[2].span);
  if (bottom < 0 || top < bottom || top >= width) {
    throw InputError(syntax.span, fmt::format("bits [{}:{}] are not within [{}:0]", top, bottom, width - 1));
  }
  return expressions_.extract(word, static_cast<std::uint32_t>(bottom),
                              Type::word(word_width(top - bottom + 1, syntax.span), false));
}

Expr Typing::resize(Expr word, std::uint32_t width) {
  Expressions& e = expressions_;
  const Type type = e.type(word);
  if (type.is_signed && width < type.width) {
    // Narrowing keeps the sign bit.
    const Expr sign = e.extract(word, type.width - 1, Type::word(1, false));
    word = width == 1 ? sign : e.binary(Op::Concat, sign, e.extract(word, 0, Type::word(width - 1, false)));
  }
  return e.extract(word, 0, Type::word(width, type.is_signed));
}

Expr Typing::word_constant(const Syntax& syntax, Expr value, Expr width) {
  const Type type =
      Type::word(word_width(constant_integer(index(width, syntax[1].span), syntax[1].span), syntax[1].span),
                 syntax.text == "swconst");
  const Integer number = constant_integer(value, syntax[0].span);
  // An unsigned word takes a negative number as its two's complement.
  if (type.wrap(number) != number && number.wrapped(type.width, true) != number && !(type.is_signed && type.width == 1))
    throw InputError(syntax.span, fmt::format("{} does not fit {}", number.to_string(), type.name()));
  return expressions_.constant(type, type.wrap(number));
}

Expr Typing::call(const Syntax& syntax, const std::vector<Expr>& arguments) {
  Expressions& e = expressions_;
  const std::string_view name = syntax.text;
  const std::vector<std::string_view> names{"count",  "abs", "bool", "word1",  "toint",  "signed",  "unsigned",
                                            "sizeof", "min", "max",  "extend", "resize", "uwconst", "swconst"};
  const auto position = std::ranges::find(names, name);
  if (position == names.end()) {
    throw InputError(syntax.span, fmt::format("there is no function `{}`", name),
                     name == "init" ? "`init(x)` stands only on the left of `:=`" : suggest_spelling(name, names));
  }
  if (name == "count") {
    Expr sum = e.integer(0);
    for (const Expr argument : arguments)
      sum = e.binary(Op::Add, sum, index(condition(argument, syntax.span), syntax.span));
    return sum;
  }
  const std::size_t arity = position >= std::ranges::find(names, "min") ? 2 : 1;
  if (arguments.size() != arity)
    throw InputError(syntax.span, fmt::format("`{}` takes {}", name, arity == 1 ? "one argument" : "two arguments"));
  const Span first = syntax[0].span;
  const Expr a = plain(arguments.front(), first);
  const Expr b = plain(arguments.back(), syntax.span);
  const Expr zero = e.constant(e.type(a), 0);
  if (name == "abs")
    return e.ite(arithmetic(syntax, Form::Less, a, zero), arithmetic(syntax, Form::Subtract, zero, a),
                 arithmetic(syntax, Form::Add, a, zero));
  if (name == "min" || name == "max")
    return choice({arithmetic(syntax, name == "min" ? Form::Less : Form::Greater, a, b), true_expr}, {a, b},
                  {syntax.span});
  if (name == "bool") return e.negation(e.equal(index(a, first), e.integer(0)));
  if (name == "toint") return index(a, first);
  if (name == "word1")
    return e.ite(condition(a, first), e.constant(Type::word(1, false), 1), e.constant(Type::word(1, false), 0));
  if (name.ends_with("const")) return word_constant(syntax, a, b);
  const std::uint32_t width = e.type(require_word(a, first)).width;
  if (name == "sizeof") return e.integer(width);
  if (name.ends_with("signed")) return e.extract(a, 0, Type::word(width, name == "signed"));
  const std::int64_t amount =
      constant_integer(e.type(b).sort == Sort::Word ? index(b, syntax[1].span) : b, syntax[1].span);
  if (amount < 0) throw InputError(syntax[1].span, "expected a number of bits");
  return resize(a, word_width(name == "extend" ? width + amount : amount, syntax[1].span));
}

}  // namespace quia
