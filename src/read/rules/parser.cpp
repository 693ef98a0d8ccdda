#include "read/rules/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "read/nesting.hpp"
#include "read/rules/rule_reading.hpp"

namespace quia::rules {
namespace {

Grammar make_rule_grammar() {
  enum : int { disjunction = 1, conjunction, negation, comparison, sum, product, sign };
  Grammar grammar;
  grammar.line_comments = {"#"};
  grammar.reserve("( ) [ ] { } , : .. | >> @ = += -= ++ -- ~");
  grammar.infix("or", {Form::Or, disjunction});
  grammar.infix("and", {Form::And, conjunction});
  grammar.prefix("not", {Form::Not, negation});
  for (const auto& [spelling, form] : {std::pair("==", Form::Equal),
                                       {"!=", Form::Unequal},
                                       {"<", Form::Less},
                                       {"<=", Form::AtMost},
                                       {">", Form::Greater},
                                       {">=", Form::AtLeast}}) {
    grammar.infix(spelling, {form, comparison});
  }
  grammar.infix("+", {Form::Add, sum});
  grammar.infix("-", {Form::Subtract, sum});
  grammar.infix("*", {Form::Multiply, product});
  grammar.infix("%", {Form::Modulo, product});
  grammar.prefix("-", {Form::Negate, sign});
  return grammar;
}

bool is_comparison(Form form) { return form >= Form::Equal && form <= Form::AtLeast; }

/// As in Python, `a < b < c` is `a < b and b < c`.
class IndexParser : public ExpressionParser {
 public:
  using ExpressionParser::ExpressionParser;

 protected:
  const Syntax* combine(const Token& token, const Syntax* left, const Syntax* right, Window window) override {
    const bool chains = is_comparison(token.entry->infix.form) && !left->parenthesized &&
                        (is_comparison(left->form) || left->form == Form::And);
    if (!chains) return ExpressionParser::combine(token, left, right, window);
    const Syntax& last = left->form == Form::And ? (*left)[1] : *left;
    return make(Form::And, left->span,
                {left, ExpressionParser::combine(token, repeated(last.operands[1]), right, window)});
  }
};

/// Reads one line.
class LineParser {
 public:
  LineParser(TokenStream& tokens, const Passage& line, SyntaxArena& arena)
      : tokens_(tokens), line_(line), arena_(arena) {}

  [[nodiscard]] std::string_view rest() const {
    return trimmed(
        line_.text.substr(tokens_.peek().offset, line_.text.find('#', tokens_.peek().offset) - tokens_.peek().offset));
  }

  std::int64_t integer() {
    const bool negative = tokens_.accept("-");
    if (!negative) tokens_.accept("+");
    const std::string_view text = tokens_.peek().text;
    std::int32_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) tokens_.refuse("a number of at most 32 bits");
    tokens_.take();
    return negative ? -value : value;
  }

  std::optional<std::int64_t> size() {
    if (!tokens_.accept("[")) return std::nullopt;
    const std::int64_t count = integer();
    if (count < 1) throw InputError(tokens_.previous(), "a size is at least 1");
    tokens_.expect("]");
    return count;
  }

  Declaration declaration() {
    Declaration result;
    if (tokens_.at("{") ||
        (tokens_.at("bool") && (tokens_.peek_second().is_name() || tokens_.peek_second().text == "["))) {
      typed(result);
    } else {
      result.name = tokens_.expect_name("a variable's name");
      const bool on = tokens_.at("+");
      if (!on && !tokens_.at("-") && !tokens_.at("*")) {
        if (rest().find(">>") != std::string_view::npos) refuse_stray_rule(result.name.span);
        if (tokens_.at_end() && is_any(result.name.text, {"rules", "constraints"}))
          throw InputError(result.name.span, "a heading ends with a colon",
                           fmt::format("write `{}:`", result.name.text));
        throw InputError(result.name.span, fmt::format("`{}` has no initial value", result.name.text),
                         fmt::format("write `{0}+`, `{0}-` or `{0}*`", result.name.text));
      }
      result.initial = {tokens_.take().text == "*" ? Declaration::Values()
                                                   : Declaration::Values({{on ? 1 : 0, on ? 1 : 0}})};
    }
    if (!tokens_.at(":") && rest().find(">>") != std::string_view::npos) refuse_stray_rule(result.name.span);
    if (!tokens_.at_end()) tokens_.expect(":");
    result.description = rest();
    return result;
  }

  Rule rule(bool is_constraint) {
    Rule result{tokens_.peek().span, is_constraint};
    if (tokens_.at("[")) result.tags = tags();
    do {
      result.conditions.push_back(clause(false));
    } while (tokens_.accept(","));
    if (!tokens_.accept(">>")) tokens_.refuse("`,` or `>>`");
    do {
      result.effects.push_back(clause(true));
    } while (tokens_.accept(","));
    while (tokens_.accept("for")) {
      if (!tokens_.at("any") && !tokens_.at("all")) tokens_.refuse("`any` or `all`");
      std::vector<Token>& names = tokens_.take().text == "any" ? result.any : result.all;
      do {
        names.push_back(tokens_.expect_name("an index's name"));
      } while (tokens_.accept(","));
    }
    if (result.any.size() + result.all.size() > 0 && tokens_.accept("if"))
      result.filter = IndexParser(tokens_, arena_).expression();
    if (!tokens_.at_end()) tokens_.refuse("`,` or the end of the line");
    result.span = result.span.to(tokens_.previous());
    return result;
  }

 private:
  [[noreturn]] static void refuse_stray_rule(Span span) {
    throw InputError(span, "a rule must stand under `rules:` or `constraints:`");
  }

  Declaration::Interval interval(bool needs_both) {
    const Span start = tokens_.peek().span;
    const std::int64_t low = integer();
    if (needs_both) tokens_.expect("..");
    const std::int64_t high = needs_both || tokens_.accept("..") ? integer() : low;
    if (low > high) throw InputError(start.to(tokens_.previous()), "this range is empty");
    return {low, high};
  }

  Declaration::Values values() {
    if (tokens_.accept("*")) return std::nullopt;
    std::vector<Declaration::Interval> intervals{interval(false)};
    while (tokens_.accept("|")) intervals.push_back(interval(false));
    return intervals;
  }

  void typed(Declaration& result) {
    if (tokens_.take().text == "{") {
      if (tokens_.peek().is_name() && tokens_.peek_second().text == ":") {
        result.clock = tokens_.take();
        tokens_.take();
      }
      result.range = interval(true);
      tokens_.expect("}");
    }
    result.size = size();
    result.name = tokens_.expect_name("a variable's name");
    tokens_.expect("=");
    const bool is_tuple = tokens_.accept("(");
    do {
      result.initial.push_back(values());
    } while (is_tuple && tokens_.accept(","));
    if (is_tuple) tokens_.expect(")");
    if (is_tuple && std::ssize(result.initial) != result.size) {
      throw InputError(result.name.span,
                       fmt::format("`{}` has {}, but {}", result.name.text, counted(result.size.value_or(1), "cell"),
                                   counted(result.initial.size(), "initial value")));
    }
  }

  std::vector<std::string> tags() {
    const std::size_t close = rest().find(']');
    if (close == std::string_view::npos) throw InputError(tokens_.peek().span, "these tags are never closed with `]`");
    std::vector<std::string> found;
    for (std::string_view list = rest().substr(1, close - 1); !list.empty();
         list.remove_prefix(std::min(list.find(','), list.size() - 1) + 1)) {
      if (const std::string_view tag = trimmed(list.substr(0, list.find(','))); !tag.empty()) found.emplace_back(tag);
    }
    tokens_.seek(tokens_.peek().offset + close + 1);
    return found;
  }

  const Syntax* subscript() {
    if (!tokens_.accept("[")) return nullptr;
    const Syntax* index = IndexParser(tokens_, arena_).expression();
    tokens_.expect("]");
    return index;
  }

  Operand operand() {
    Operand result{.span = tokens_.peek().span};
    if (tokens_.accept("*")) {
      result.kind = Operand::Kind::Star;
    } else if (tokens_.peek().kind == Token::Kind::Number || tokens_.at("-") || tokens_.at("+")) {
      result.number = integer();
    } else {
      result.name = tokens_.expect_name("a variable's name").text;
      result.index = subscript();
      result.kind = !tokens_.accept("@")  ? Operand::Kind::Own
                    : tokens_.accept("@") ? Operand::Kind::Outer
                                          : Operand::Kind::Inner;
      if (result.kind == Operand::Kind::Inner) result.location = tokens_.expect_name("a location's name").text;
      if (result.kind == Operand::Kind::Inner) result.replica = subscript();
    }
    result.span = result.span.to(tokens_.previous());
    return result;
  }

  Clause clause(bool is_effect) {
    const Operand left = operand();
    const bool is_variable = left.kind > Operand::Kind::Star;
    if (is_effect && !is_variable) throw InputError(left.span, "expected a variable");
    const auto shorthand = [&](std::string_view op, std::int64_t number) {
      const Token sign = tokens_.take();
      return Clause{left, op, {sign.text == "*" ? Operand::Kind::Star : Operand::Kind::Number, sign.span, number}};
    };
    if (is_variable && (tokens_.at("+") || tokens_.at("-") || tokens_.at("*")))
      return shorthand(is_effect ? "=" : "==", tokens_.at("+") ? 1 : 0);
    if (is_effect && (tokens_.at("++") || tokens_.at("--") || tokens_.at("~")))
      return shorthand(tokens_.at("~") ? "~" : tokens_.at("++") ? "+=" : "-=", 1);
    const bool fits = is_effect ? tokens_.at("=") || tokens_.at("+=") || tokens_.at("-=")
                                : is_comparison(tokens_.peek().entry->infix.form);
    if (!fits) tokens_.refuse(is_effect ? "`+`, `-` or an assignment" : "`+`, `-` or a comparison");
    const std::string_view op = tokens_.take().text;
    return {left, op, operand()};
  }

  TokenStream& tokens_;
  const Passage& line_;
  SyntaxArena& arena_;
};

}  // namespace

const Grammar& rule_grammar() {
  static const Grammar grammar = make_rule_grammar();
  return grammar;
}

Program parse_program(const Passage& passage, SyntaxArena& arena) {
  Program program;
  std::vector<std::pair<Location*, std::size_t>> open{{&program.top, 0}};  // each with the indentation of its heading
  std::string section;
  for_each_line(passage, rule_grammar(), [&](TokenStream& tokens, const Passage& line, std::size_t indent) {
    LineParser parser(tokens, line, arena);
    const std::string_view text = parser.rest();
    const bool is_heading =
        text.find(':') + 1 == text.size() && text.find_first_of("{=>") == std::string_view::npos &&
        !(tokens.peek().is_name() &&
          std::string_view("+-*").find(trimmed(text.substr(0, text.size() - 1)).back()) != std::string_view::npos);
    if (!is_heading) {
      if (section == "rules" || section == "constraints") {
        open.back().first->rules.push_back(parser.rule(section == "constraints"));
      } else if (section == "clocks" && tokens.peek_second().text == ":") {
        program.clocks.push_back(tokens.expect_name("a clock's name"));
      } else {
        open.back().first->variables.push_back(parser.declaration());
      }
      return;
    }
    while (open.size() > 1 && indent <= open.back().second) open.pop_back();
    section = trimmed(text.substr(0, text.size() - 1));
    std::ranges::transform(section, section.begin(), [](unsigned char letter) { return std::tolower(letter); });
    if (!tokens.at("location") || !tokens.peek_second().is_name()) return;
    require_shallow(open.size(), tokens.peek().span);
    tokens.take();
    Location& location = open.back().first->locations.emplace_back(Location{tokens.take()});
    location.size = parser.size();
    tokens.expect(":");
    open.emplace_back(&location, indent);
  });
  return program;
}

}  // namespace quia::rules
