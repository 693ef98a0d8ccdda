#include "read/timed/term_parser.hpp"

#include <fmt/core.h>

#include "read/nesting.hpp"
#include "read/spellings.hpp"
#include "read/timed/grammars.hpp"

namespace quia::timed {
namespace {

/// The length of a number with a fraction or an exponent at the front, or zero.
std::size_t real_length(std::string_view text) {
  const auto digits_from = [&](std::size_t start) {
    return std::min(text.find_first_not_of("0123456789", start), text.size());
  };
  const std::size_t whole = digits_from(0);
  std::size_t length = text.substr(whole).starts_with('.') ? digits_from(whole + 1) : whole;
  if (length + 1 < text.size() && (text[length] | ' ') == 'e') {
    const std::size_t start = length + (text[length + 1] == '-' || text[length + 1] == '+' ? 2 : 1);
    if (digits_from(start) > start) length = digits_from(start);
  }
  return whole > 0 && length > whole ? length : 0;
}

}  // namespace

const Syntax* TermParser::joined(Form form) {
  const Syntax* all = expression();
  while (tokens().accept(",")) all = make(form, all->span, {all, expression()}, ",");
  return all;
}

const Syntax* TermParser::range() {
  const Token first = tokens().peek();
  if (first.text == "const") tokens().take();
  const bool has_brackets = tokens().peek_second().text == "[";
  if (has_brackets && tokens().accept("scalar")) {
    tokens().take();
    const Syntax* size = enclosed();
    tokens().expect("]");
    return size;
  }
  if (!tokens().at("int") && !tokens().at("bool")) return enclosed();
  const Token keyword = tokens().take();
  if (!tokens().accept("[")) return make(Form::Name, keyword.span, {}, keyword.text);
  const Syntax* low = enclosed();
  tokens().expect(",");
  const Syntax* high = enclosed();
  tokens().expect("]");
  return make(Form::Range, first.span, {low, high});
}

bool TermParser::at_quantifier() const {
  if (!tokens().at("forall") && !tokens().at("exists") && !tokens().at("sum")) return false;
  TokenStream ahead = tokens();
  const bool may_be_a_name = ahead.take().is_name();
  return !may_be_a_name || (ahead.accept("(") && ahead.take().is_name() && ahead.at(":"));
}

const Syntax* TermParser::operand() {
  if (is_callable_ && is_callable_(tokens().peek().text) && tokens().peek_second().text == "(")
    return selectors(primary());
  if (!at_quantifier()) return ExpressionParser::operand();
  const Token keyword = tokens().take();
  tokens().expect("(");
  const Token name = tokens().expect_name("a name");
  const Syntax* variable = make(Form::Name, name.span, {}, name.text);
  tokens().expect(":");
  const Syntax* values = range();
  tokens().expect(")");
  return make(Form::Over, keyword.span, {variable, values, expression(power::leads_to)}, keyword.text);
}

const Syntax* TermParser::primary() {
  const Token token = tokens().peek();
  if (const std::size_t length = real_length(tokens().rest()); length > 0) {
    const Token number = tokens().take_bytes(length);
    return make(Form::Word, number.span, {}, number.text);
  }
  if (token.text == "if" && token.is_name()) {
    tokens().take();
    const Syntax* condition = enclosed();
    tokens().expect("then");
    const Syntax* then = enclosed();
    tokens().expect("else");
    return make(Form::Conditional, token.span, {condition, then, enclosed()}, "if");
  }
  if (token.text == "{" || token.text == "[") tokens().refuse("a name or a value");
  if (token.kind == Token::Kind::Number && !std::ranges::all_of(token.text, is_digit))
    tokens().refuse("a number in decimal digits");
  if (token.kind != Token::Kind::Name || token.entry->constant != Form::Name) return ExpressionParser::primary();
  return make(Form::Name, tokens().expect_name("a name or a value").span, {}, token.text);
}

const Syntax* TermParser::selectors(const Syntax* base) {
  for (;;) {
    base = ExpressionParser::selectors(base);
    if (tokens().at("(") && (base->form == Form::Name || base->form == Form::Field)) {
      tokens().take();
      std::vector<const Syntax*> operands = tokens().accept(")") ? std::vector<const Syntax*>{} : list(")");
      operands.insert(operands.begin(), base);
      base = make(Form::Apply, base->span, std::move(operands), base->text);
    } else if (tokens().at("++") || tokens().at("--") || tokens().at("'")) {
      const std::string_view sign = tokens().take().text;
      base = make(sign == "'" ? Form::Derivative : Form::PostIncrement, base->span, {base}, sign);
    } else {
      return base;
    }
  }
}

/// Early versions of UPPAAL let `not` and `and` bind looser than every symbol.
const Syntax* TermParser::combine(const Token& token, const Syntax* left, const Syntax* right, Window window) {
  const auto compares = [](Form form) { return form >= Form::Equal && form <= Form::AtLeast; };
  // TChecker reads `a < b < c` as mathematicians do.
  if (&tokens().grammar() == &tchecker_grammar() && compares(token.entry->infix.form) && compares(left->form) &&
      !left->parenthesized)
    return make(Form::And, left->span,
                {left, ExpressionParser::combine(token, repeated(left->operands[1]), right, window)}, "&&");
  const Syntax* node = ExpressionParser::combine(token, left, right, window);
  const auto is_bare = [](const Syntax* each, std::string_view word) {
    return !each->parenthesized && each->text == word;
  };
  const bool is_symbol = token.kind == Token::Kind::Symbol && node->form >= Form::Operation && node->form <= Form::Or;
  const Syntax* last = left;
  while (!last->parenthesized && last->form >= Form::Equal && last->operands.size() == 2) last = last->operands[1];
  const char* word = is_symbol && is_bare(last, "not")                                       ? "not"
                     : token.text == "||" && (is_bare(left, "and") || is_bare(right, "and")) ? "and"
                                                                                             : nullptr;
  if (word != nullptr) {
    warnings_.push_back(
        {node->span,
         fmt::format("`{}` binds tighter than `{}` here, but looser in early versions of UPPAAL", word, token.text),
         "add parentheses"});
  }
  return node;
}

}  // namespace quia::timed
