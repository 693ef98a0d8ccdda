#include "api/patterns/outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "read/expression_parser.hpp"
#include "read/smv/grammars.hpp"

namespace quia {
namespace {

constexpr std::uint32_t deepest = 200;

bool is_constant(const Syntax& node) { return node.form == Form::True || node.form == Form::False; }
bool is_leaf(const Syntax& node) {
  return !node.temporal && !is_constant(node) && (node.form < Form::Not || node.form > Form::Implies);
}
bool is_quantified(const Syntax& node) { return node.quantifier != Quantifier::None || node.form == Form::LeadsTo; }
bool has_quantifier(const Syntax& node) {
  return is_quantified(node) ||
         std::ranges::any_of(node.operands, [](const Syntax* each) { return has_quantifier(*each); });
}

/// Papers on patterns name their conditions R, S and T, which also spell operators.
class LetterParser : public ExpressionParser {
 public:
  using ExpressionParser::ExpressionParser;

 protected:
  const Syntax* primary() override {
    const Token token = tokens().peek();
    if (token.kind != Token::Kind::Name || token.text.size() > 1 || !token.entry->reserved)
      return ExpressionParser::primary();
    return make(Form::Name, tokens().take().span, {}, token.text);
  }
};

class Outliner {
 public:
  explicit Outliner(const Sources& sources) : sources_(sources) {}

  Outline run(const Syntax& whole) {
    if (whole.modal || !whole.temporal) return {};
    collect(whole, false);
    outline_.leaves = leaves_.size();
    if (has_quantifier(whole)) outline_.branching = renamed(whole);
    outline_.linear = has_quantifier(whole) ? on_all_paths(whole) : renamed(whole);
    return outline_;
  }

 private:
  [[nodiscard]] std::string written(const Syntax& node) const {
    std::string_view text = sources_.text(node.span);
    while (without_outer_parentheses(text) != text) text = trimmed(without_outer_parentheses(text));
    return on_one_line(text);
  }

  std::size_t number_of(const Syntax& leaf) {
    std::string key = written(leaf);
    std::erase(key, ' ');
    return leaves_.try_emplace(key, leaves_.size()).first->second;
  }

  /// The operators stay as they were spelt.
  std::string renamed(const Syntax& node) {
    if (is_leaf(node)) return fmt::format(" a{} ", number_of(node));
    std::string text;
    Span rest = node.span;
    for (const Syntax* operand : node.operands) {
      text += sources_.text({rest.source, rest.begin, std::max(rest.begin, operand->span.begin)});
      text += renamed(*operand);
      rest.begin = std::min(operand->span.end, rest.end);
    }
    return text.append(sources_.text(rest));
  }

  /// Returns the leaves. What stands directly under a quantifier is no formula on its own.
  std::set<std::size_t> collect(const Syntax& node, bool is_path) {
    std::set<std::size_t> leaves;
    if (is_leaf(node)) {
      leaves.insert(number_of(node));
    } else {
      for (const Syntax* operand : node.operands) leaves.merge(collect(*operand, node.form == Form::Quantified));
    }
    if (node.window.bounded()) outline_.windows.emplace(node.window.low, node.window.high);
    const bool is_known = std::ranges::any_of(outline_.parts, [&](const Outline::Part& part) {
      return part.written == written(node) || (is_leaf(node) && part.renamed == renamed(node));
    });
    if (!is_known && !is_path && !leaves.empty() && node.form != Form::Not && (!node.temporal || has_quantifier(node)))
      outline_.parts.push_back({written(node), renamed(node), leaves, node.temporal});
    return leaves;
  }

  /// CTL whose quantifiers can be dropped: `A` passes through G, X and conjunction, and through a disjunction with a
  /// condition on the state.
  std::optional<std::string> on_all_paths(const Syntax& node) {
    if (!node.temporal) return renamed(node);
    const auto joined = [&](std::string_view joint) -> std::optional<std::string> {
      const auto left = on_all_paths(node[0]);
      const auto right = on_all_paths(node[1]);
      return left && right ? std::optional(fmt::format("({}) {} ({})", *left, joint, *right)) : std::nullopt;
    };
    if (node.form == Form::And) return joined("&");
    if (node.form == Form::Or && (!node[0].temporal || !node[1].temporal)) return joined("|");
    if (node.form == Form::Implies && !node[0].temporal) return joined("->");
    if (node.form == Form::LeadsTo && !node[0].temporal && !node[1].temporal) return "G (" + *joined("-> F") + ")";
    if (node.quantifier != Quantifier::All || node.paths != nullptr) return std::nullopt;
    const Syntax& path = node.form == Form::Quantified ? node[0] : node;
    if (!has_quantifier(path)) return renamed(path);
    if (&path != &node && is_quantified(path)) return std::nullopt;
    const bool passes = path.form == Form::Always || path.form == Form::Next;
    if (!passes && (path.form != Form::Eventually || path[0].temporal)) return std::nullopt;
    const auto inner = on_all_paths(path[0]);
    if (!inner) return std::nullopt;
    if (path.form == Form::Next) return "X (" + *inner + ")";
    return fmt::format("{}{} ({})", passes ? "G" : "F",
                       path.window.bounded() ? fmt::format("[{},{}]", path.window.low, path.window.high) : "", *inner);
  }

  const Sources& sources_;
  std::map<std::string, std::size_t> leaves_;
  Outline outline_;
};

}  // namespace

Outline outline_of(const Sources& sources, Span text) {
  Grammar grammar = smv::property_grammar();
  grammar.signs_follow = true;
  // Z is a condition too, unless an operand follows.
  const auto is_declared = [](std::string_view name) {
    return name == "Z" ? ExpressionParser::Declared::Value : ExpressionParser::Declared::No;
  };
  const Passage passage(sources, text);
  TokenStream tokens(passage, grammar);
  SyntaxArena arena;
  const Syntax* whole = LetterParser(tokens, arena, is_declared).property();
  if (!tokens.at_end()) tokens.refuse("an operator");
  if (whole->depth > deepest) throw InputError(text, "this formula nests too deeply to be read back");
  return Outliner(sources).run(*whole);
}

}  // namespace quia
