#include "read/expression_parser.hpp"

#include <algorithm>
#include <charconv>

#include "read/nesting.hpp"

namespace quia {
namespace {

bool is_until_like(const Operator& op) {
  return op.power > 0 && op.form >= Form::Until && op.form <= Form::StrongRelease;
}

bool ends_operand(const Token& token) {
  const Form joint = token.entry->infix.form;
  return token.kind == Token::Kind::End || token.text == ")" || token.text == ";" || joint == Form::And ||
         joint == Form::Or;
}

bool starts_operand(const Token& token) {
  if (token.entry->infix.power > 0 || token.text == "THEN") return false;
  return token.is_name() || token.kind == Token::Kind::Number || token.entry->prefix.power > 0 ||
         token.entry->constant != Form::Name || token.text == "(" || token.text == "case";
}

}  // namespace

Syntax* ExpressionParser::make(Form form, Span start, std::vector<const Syntax*> operands, std::string_view text) {
  Syntax& node = arena_.nodes.emplace_back(Syntax{.form = form,
                                                  .temporal = form >= Form::Box,
                                                  .modal = form >= Form::Box && form <= Form::Equations,
                                                  .text = text,
                                                  .span = start.to(tokens_.previous())});
  for (const Syntax* operand : operands) {
    node.temporal |= operand->temporal;
    node.modal |= operand->modal && form >= Form::Not && form <= Form::Implies;
    node.depth = std::max(node.depth, operand->depth + 1);
  }
  require_shallow(node.depth, tokens_.previous());
  node.operands = std::move(operands);
  return &node;
}

const Syntax* ExpressionParser::expression(int power) {
  const auto level = deeper(nesting_, tokens_.peek().span);
  const Syntax* left = operand();
  for (;;) {
    const Operator& op = tokens_.peek().entry->infix;
    if (op.power <= power || (under_quantifier_ && is_until_like(op))) return left;
    left = infix(left);
  }
}

const Syntax* ExpressionParser::infix(const Syntax* left) {
  const Token token = tokens_.take();
  const Operator& op = token.entry->infix;
  const int power = op.grouping == Operator::Grouping::Right ? op.power - 1 : op.power;
  if (op.form == Form::Conditional) {
    const Syntax* then = enclosed();
    tokens_.expect(":");
    return make(op.form, left->span, {left, then, expression(power)}, "?:");
  }
  const Window bounds = window(op.bounds);
  return combine(token, left, expression(under_quantifier_ && is_until_like(op) ? 0 : power), bounds);
}

const Syntax* ExpressionParser::combine(const Token& token, const Syntax* left, const Syntax* right, Window window) {
  Syntax* node = make(token.entry->infix.form, left->span, {left, right}, token.text);
  node->window = window;
  if (node->form == Form::LeadsTo) node->paths = usual_paths_;
  return node;
}

const Syntax* ExpressionParser::enclosed() {
  const Scoped plain(under_quantifier_, false);
  return expression();
}

bool ExpressionParser::is_atom(const Token& token) const {
  const Declared declared = token.is_name() && is_declared_ ? is_declared_(token.text) : Declared::No;
  // What is left of a stack of prefixes is no name.
  const bool in_stack =
      token.kind == Token::Kind::Name && tokens_.touches() && word_length(tokens_.previous_text()) > 0;
  if (declared == Declared::No || in_stack) return false;
  const Token after = tokens_.peek_second();
  return after.text == "[" ? declared == Declared::Array : after.text != "{" && !starts_operand(after);
}

const Syntax* ExpressionParser::operand() {
  const Token& token = tokens_.peek();
  if (!bound_.empty() && bound_.contains(token.text)) {
    const Token variable = tokens_.take();
    return make(Form::Recursion, variable.span, {}, variable.text);
  }
  if ((token.text == "T" || token.text == "F") && tokens_.grammar().stacks_prefixes && !is_atom(token) &&
      ends_operand(tokens_.peek_second())) {
    const Token constant = tokens_.take();  // CAAL's spelling
    return make(constant.text == "T" ? Form::True : Form::False, constant.span, {}, constant.text);
  }
  if (at_modality()) return modality();
  if (at_binder()) return binder();
  const bool stacked = tokens_.grammar().stacks_prefixes && token.kind == Token::Kind::Name &&
                       token.text.find_first_not_of("AEXFG") == std::string_view::npos;
  if ((token.entry->prefix.power > 0 || stacked) && !is_atom(token)) return prefixed();
  return with_sign(selectors(primary()));
}

const Syntax* ExpressionParser::prefixed() {
  const Token token = tokens_.peek().entry->prefix.power > 0 ? tokens_.take() : tokens_.take_bytes(1);
  const Operator& op = token.entry->prefix;
  if (op.form == Form::Quantified) return quantified(token);
  const Syntax* own_paths = op.form >= Form::Next && at_paths(false) ? paths() : nullptr;
  const Window bounds = window(op.bounds);
  const Syntax* body = expression(op.power);
  if (op.form == Form::Add) return body;
  Syntax* node = make(op.form, token.span, {body}, token.text);
  node->quantifier = op.quantifier;
  node->paths = own_paths != nullptr || op.quantifier == Quantifier::None ? own_paths : usual_paths_;
  node->window = bounds;
  return node;
}

const Syntax* ExpressionParser::quantified(const Token& token) {
  const Syntax* own_paths = at_paths(false) ? paths() : usual_paths_;
  const Scoped inside(under_quantifier_, true);
  const std::string_view close = tokens_.accept("[") ? "]" : tokens_.accept("(") ? ")" : "";
  const Syntax* path = expression(close.empty() ? token.entry->prefix.power : 0);
  if (is_until_like(tokens_.peek().entry->infix)) {
    under_quantifier_ = !close.empty();
    path = infix(path);
  }
  if (!close.empty()) tokens_.expect(close);
  Syntax* node = make(Form::Quantified, token.span, {path}, token.text);
  node->quantifier = token.entry->prefix.quantifier;
  node->paths = path->paths != nullptr && path->quantifier == Quantifier::None ? path->paths : own_paths;
  return node;
}

const Syntax* ExpressionParser::property() {
  if (at_paths(true)) usual_paths_ = paths();
  return tokens_.grammar().stacks_prefixes ? equations() : expression();
}

bool ExpressionParser::at_paths(bool leading) const {
  if (!tokens_.grammar().stacks_prefixes) return false;
  if (tokens_.at("[")) return tokens_.peek_second().text.size() == 5 && tokens_.peek_second().text.ends_with("FAIR");
  if (!tokens_.at("{")) return false;
  // Braces that an operator follows hold a set.
  TokenStream ahead = tokens_;
  while (!ahead.at_end() && ahead.take().text != "}") {
  }
  return starts_operand(ahead.peek()) || ahead.at("[") || (!leading && ahead.peek().is_name() && !ahead.at("in"));
}

const Syntax* ExpressionParser::paths() {
  const Span start = tokens_.peek().span;
  std::vector<const Syntax*> parts;
  if (tokens_.at("{")) parts.push_back(events());
  while (tokens_.at("[") && at_paths(false)) parts.push_back(fairness());
  return make(Form::Paths, start, std::move(parts));
}

const Syntax* ExpressionParser::events() {
  const Span start = tokens_.expect("{").span;
  const Scoped all_are_labels(
      is_declared_, IsDeclared([](std::string_view name) { return name == "not" ? Declared::No : Declared::Value; }));
  const Syntax* labels = enclosed();
  tokens_.expect("}");
  return make(Form::Events, start, {labels});
}

const Syntax* ExpressionParser::fairness() {
  const Scoped all_paths(usual_paths_, static_cast<const Syntax*>(nullptr));
  const auto condition = [&] { return tokens_.at("{") ? events() : enclosed(); };
  const Span start = tokens_.expect("[").span;
  if (!tokens_.at("UFAIR") && !tokens_.at("WFAIR") && !tokens_.at("SFAIR"))
    tokens_.refuse("`UFAIR`, `WFAIR` or `SFAIR`");
  const char kind = tokens_.take().text.front();
  std::vector<const Syntax*> conditions{condition()};
  if (kind != 'U' && (conditions[0]->form != Form::Events || tokens_.at("THEN"))) {
    tokens_.expect("THEN");
    conditions.push_back(condition());
  }
  tokens_.expect("]");
  return make(kind == 'U'   ? Form::Unconditional
              : kind == 'W' ? Form::Weak
                            : Form::Strong,
              start, std::move(conditions));
}

/// A sign that touches a variable is its suffix, unless an operand follows.
const Syntax* ExpressionParser::with_sign(const Syntax* variable) {
  if (!tokens_.grammar().signs_follow || !(tokens_.at("+") || tokens_.at("-")) || !tokens_.touches()) return variable;
  if (starts_operand(tokens_.peek_second())) return variable;
  const std::string_view sign = tokens_.take().text;
  return make(Form::Signed, variable->span, {variable}, sign);
}

std::uint32_t ExpressionParser::step_count() {
  const std::string_view text = tokens_.peek().text;
  std::int32_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || end != text.data() + text.size()) tokens_.refuse("a number of steps");
  tokens_.take();
  return static_cast<std::uint32_t>(count);
}

Window ExpressionParser::window(Operator::Bounds bounds) {
  const Span start = tokens_.peek().span;
  const bool brackets = bounds == Operator::Bounds::Brackets && !at_modality() && tokens_.accept("[");
  if (!brackets && bounds != Operator::Bounds::Dots) return {};
  Window window{step_count()};
  tokens_.expect(brackets ? "," : "..");
  window.high = step_count();
  if (brackets) tokens_.expect("]");
  if (window.low > window.high)
    throw InputError(start.to(tokens_.previous()), "the lower bound is above the upper one");
  return window;
}

std::vector<const Syntax*> ExpressionParser::list(std::string_view close) {
  std::vector<const Syntax*> items{enclosed()};
  while (tokens_.accept(",")) items.push_back(enclosed());
  tokens_.expect(close);
  return items;
}

const Syntax* ExpressionParser::primary() {
  const Token token = tokens_.peek();
  if (token.entry->constant != Form::Name && !is_atom(token))
    return make(token.entry->constant, tokens_.take().span, {}, token.text);
  if (token.kind == Token::Kind::Number) {
    return make(std::ranges::all_of(token.text, is_digit) ? Form::Number : Form::Word, tokens_.take().span, {},
                token.text);
  }
  if (tokens_.accept("(")) {
    Syntax& copy = arena_.nodes.emplace_back(*enclosed());
    copy.span = token.span.to(tokens_.expect(")").span);
    copy.parenthesized = true;
    return &copy;
  }
  if (tokens_.accept("{")) return make(Form::Set, token.span, list("}"));
  if (tokens_.accept("[")) return make(Form::Array, token.span, list("]"));
  if (tokens_.accept("case")) return cases(token.span);
  if (token.kind == Token::Kind::Quoted && is_declared_ && is_declared_(token.text) == Declared::No) {
    // Quotes around something that is not a name only group it.
    tokens_.seek(token.offset + 1);
    const Syntax* inside = enclosed();
    const std::size_t close = token.offset + token.text.size() - 1;
    if (tokens_.peek().offset != close) tokens_.refuse("`\"`");
    tokens_.take_bytes(1);
    return inside;
  }
  tokens_.expect_name("a name or a value");
  if (tokens_.accept("(")) return make(Form::Call, token.span, list(")"), token.text);
  return make(Form::Name, token.span, {}, token.text);
}

const Syntax* ExpressionParser::cases(Span start) {
  std::vector<const Syntax*> arms;
  do {
    arms.push_back(enclosed());
    if (arms.size() > 1 && tokens_.at(":="))
      throw InputError(tokens_.peek().span, "expected `:`, but found `:=`", "is an `esac;` missing before this line?");
    tokens_.expect(":");
    arms.push_back(enclosed());
    tokens_.expect(";");
    if (tokens_.at(")") || tokens_.at_end()) tokens_.refuse("`esac`");
  } while (!tokens_.accept("esac"));
  return make(Form::Case, start, std::move(arms), "case");
}

const Syntax* ExpressionParser::selectors(const Syntax* base) {
  for (;;) {
    if (tokens_.accept(".")) {
      const Token field = tokens_.peek().kind == Token::Kind::Number || tokens_.peek().kind == Token::Kind::Name
                              ? tokens_.take()
                              : tokens_.expect_name("a name");
      if (base->form == Form::Number) throw InputError(base->span.to(field.span), "real numbers are not supported");
      base = make(Form::Field, base->span, {base}, field.text);
    } else if (tokens_.accept("[")) {
      std::vector<const Syntax*> operands{base, enclosed()};
      if (tokens_.accept(":")) operands.push_back(enclosed());
      tokens_.expect("]");
      const Form form = operands.size() == 2 ? Form::Index : Form::Slice;
      base = make(form, base->span, std::move(operands), "[]");
    } else {
      return base;
    }
  }
}

const Syntax* ExpressionParser::reference(std::string_view what) {
  const Token name = tokens_.expect_name(what);
  return selectors(make(Form::Name, name.span, {}, name.text));
}

}  // namespace quia
