/// The part of ExpressionParser that reads the mu-calculus, as mCRL2 and CAAL write it.

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "read/expression_parser.hpp"
#include "read/nesting.hpp"

namespace quia {
namespace {

enum : int { alternative = 1, sequence, implication, disjunction, conjunction, negation };

/// Takes a bracket even from the front of a longer symbol, as in `<->` or `<a><b>`.
bool accept_bracket(TokenStream& tokens, std::string_view bracket) {
  if (!tokens.rest().starts_with(bracket)) return false;
  tokens.take_bytes(bracket.size());
  return true;
}

bool is_word(std::string_view text, std::string_view word) {
  return std::ranges::equal(text, word, {}, [](char letter) { return letter | ' '; });
}

/// Whether `Name min=` or `Name max=` comes next.
bool at_equation(TokenStream tokens) {
  if (tokens.take().kind != Token::Kind::Name) return false;
  const std::string_view kind = tokens.take().text;
  return (is_word(kind, "min") || is_word(kind, "max")) && tokens.rest().starts_with('=');
}

}  // namespace

bool ExpressionParser::at_modality() const {
  if (!tokens_.grammar().stacks_prefixes) return false;
  if (tokens_.at("[")) return tokens_.peek_second().kind != Token::Kind::Number && !at_paths(false);
  return (tokens_.rest().starts_with('<') && !tokens_.at("<>")) || tokens_.at("⟨");
}

bool ExpressionParser::at_binder() const {
  if (!tokens_.grammar().stacks_prefixes ||
      !(tokens_.at("mu") || tokens_.at("nu") || tokens_.at("μ") || tokens_.at("ν")))
    return false;
  TokenStream ahead = tokens_;
  ahead.take();
  return ahead.take().kind == Token::Kind::Name && ahead.at(".");
}

const Syntax* ExpressionParser::binder() {
  const Token keyword = tokens_.take();
  const std::string_view name = tokens_.take().text;
  const bool is_new = bound_.insert(name).second;
  tokens_.expect(".");
  const Form form = keyword.text == "mu" || keyword.text == "μ" ? Form::Least : Form::Greatest;
  const Syntax* body = expression();
  if (is_new) bound_.erase(name);
  return make(form, keyword.span, {body}, name);
}

const Syntax* ExpressionParser::equations() {
  const Span start = tokens_.peek().span;
  std::vector<std::string_view> names;
  for (TokenStream ahead = tokens_; at_equation(ahead);) {
    if (!bound_.insert(ahead.peek().text).second)
      throw InputError(ahead.peek().span, fmt::format("`{}` is defined twice", ahead.peek().text));
    names.push_back(ahead.peek().text);
    while (!ahead.at_end() && ahead.take().text != ";") {
    }
  }
  std::vector<const Syntax*> parts;
  for (const std::string_view expected : names) {
    // The `;` before a name that was bound above may have lain inside a label.
    if (!tokens_.at(expected) || !at_equation(tokens_)) tokens_.refuse(fmt::format("the definition of `{}`", expected));
    const Token name = tokens_.take();
    const Form form = is_word(tokens_.take().text, "min") ? Form::Least : Form::Greatest;
    tokens_.take_bytes(1);
    parts.push_back(make(form, name.span, {expression()}, name.text));
    if (!tokens_.at_end()) tokens_.expect(";");
  }
  // A lone definition stands for itself.
  parts.push_back(parts.size() == 1 && tokens_.at_end() ? make(Form::Recursion, start, {}, names.front())
                                                        : expression());
  for (const std::string_view name : names) bound_.erase(name);
  const Syntax* whole = parts.size() == 1 ? parts.front() : make(Form::Equations, start, parts);
  tokens_.accept(";");
  return whole;
}

const Syntax* ExpressionParser::modality() {
  struct Brackets {
    std::string_view open;
    std::string_view close;
    Form form;
  };
  constexpr std::array<Brackets, 6> all{{{"<<", ">>", Form::WeakDiamond},
                                         {"[[", "]]", Form::WeakBox},
                                         {"⟨⟨", "⟩⟩", Form::WeakDiamond},
                                         {"<", ">", Form::Diamond},
                                         {"[", "]", Form::Box},
                                         {"⟨", "⟩", Form::Diamond}}};
  const Span start = tokens_.peek().span;
  const Brackets& brackets =
      *std::ranges::find_if(all, [&](const Brackets& each) { return accept_bracket(tokens_, each.open); });
  const Syntax* steps = regular(0);
  if (!accept_bracket(tokens_, brackets.close)) tokens_.refuse(fmt::format("`{}`", brackets.close));
  return make(brackets.form, start, {steps, expression(tokens_.grammar().find("X")->prefix.power)}, brackets.open);
}

const Syntax* ExpressionParser::regular(int power) {
  const auto level = deeper(nesting_, tokens_.peek().span);
  const Syntax* left = regular_operand();
  for (;;) {
    const std::string_view after = tokens_.at_end() ? "" : tokens_.peek_second().text;
    const bool repeats = tokens_.at("*") || (tokens_.at("+") && (after.find_first_of(".>])*+") == 0 || after == "⟩"));
    if (repeats && power < implication) {
      left = make(tokens_.take().text == "*" ? Form::Star : Form::Plus, left->span, {left});
      continue;
    }
    const Form joint = tokens_.peek().entry->infix.form;
    const auto [form, own] = tokens_.at("+")                        ? std::pair(Form::Alternative, alternative)
                             : tokens_.at(".")                      ? std::pair(Form::Sequence, sequence)
                             : joint == Form::Implies               ? std::pair(joint, implication)
                             : joint == Form::Or || tokens_.at(",") ? std::pair(Form::Or, disjunction)
                                                                    : std::pair(joint, conjunction);
    if (own <= power || (own == conjunction && joint != Form::And)) break;
    tokens_.take();
    left = make(form, left->span, {left, regular(own)});
  }
  return left;
}

const Syntax* ExpressionParser::regular_operand() {
  const Token token = tokens_.peek();
  if (token.entry->prefix.form == Form::Not) {
    tokens_.take();
    return make(Form::Not, token.span, {regular(negation)});
  }
  if (tokens_.accept("(")) {
    const Syntax* inside = regular(0);
    tokens_.expect(")");
    return inside;
  }
  if (accept_bracket(tokens_, "-")) return make(Form::True, token.span, {}, "True");
  if (token.entry->constant == Form::Name || token.text.size() < 3) return label();
  return make(token.entry->constant, tokens_.take().span, {}, token.entry->constant == Form::True ? "True" : "False");
}

/// A label is quoted, or is a word with any arguments or indices that touch it, as in `'out`, `send(1)` or `p[2]`.
const Syntax* ExpressionParser::label() {
  const Span start = tokens_.peek().span;
  const std::string_view rest = tokens_.rest();
  std::size_t length = 0;
  if (tokens_.peek().kind == Token::Kind::Quoted) {
    // A label may hold quotes of its own: the last one is that which an operator or a bracket follows, with those
    // inside in pairs if they can be.
    const auto closes = [&](std::size_t at) {
      const std::string_view next = trimmed(rest.substr(at + 1, 8));
      return next.empty() || next.find_first_of(">]).*+,|&=") == 0 || next.starts_with("⟩") ||
             next.starts_with("or ") || next.starts_with("and ");
    };
    const auto first_close = [&](bool paired) {
      std::size_t at = rest.find('"', 1);
      for (bool even = true; at != std::string_view::npos && !((even || !paired) && closes(at)); even = !even)
        at = rest.find('"', at + 1);
      return at;
    };
    const std::size_t close = first_close(first_close(true) != std::string_view::npos);
    length = close == std::string_view::npos ? tokens_.peek().text.size() : close + 1;
  } else {
    for (int depth = 0; length < rest.size(); ++length) {
      const char byte = rest[length];
      const bool opens = length > 0 && (byte == '(' || byte == '[');
      const bool in_word = is_letter(byte) || is_digit(byte) || byte == '\'' ||
                           (length > 0 && std::string_view("?!-#^$/").find(byte) != std::string_view::npos);
      if (depth == 0 && !opens && !in_word) break;
      depth += opens ? 1 : byte == ')' || byte == ']' ? -1 : 0;
    }
  }
  if (length == 0) tokens_.refuse("a label");
  return make(Form::Name, start, {}, tokens_.take_bytes(length).text);
}

}  // namespace quia
