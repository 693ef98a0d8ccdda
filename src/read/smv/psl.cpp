#include "read/smv/psl.hpp"

#include <fmt/core.h>

#include <map>

#include "read/nesting.hpp"
#include "read/smv/grammars.hpp"
#include "read/smv/sequences.hpp"

namespace quia::smv {
namespace {

// NuSMV's order, which is not the standard's, nor that of SMV's own operators.
enum : int {
  invariance = 1,
  implication,
  occurrence,
  before,
  until,
  letter,
  membership,
  conditional,
  logical_or,
  logical_and,
  bit_or,
  bit_xor,
  bit_and,
  equality,
  order,
  shifting,
  adding,
  multiplying,
  unary,
};

constexpr std::uint32_t most_copies = 10'000;

Grammar psl_grammar() {
  Grammar grammar = lexical_rules();
  grammar.word_endings = {"!_", "!"};
  grammar.reserve(
      "[* [+] [= [-> |-> |=> forall forany next next! X! next_a next_a! next_e next_e! next_event next_event! "
      "next_event_a next_event_a! next_event_e next_event_e! never in");
  grammar.prefix("always G", {Form::Always, invariance});
  grammar.prefix("eventually!", {Form::Eventually, occurrence});
  grammar.prefix("next next!", {Form::Next, occurrence});
  grammar.prefix("X X!", {Form::Next, letter});
  grammar.prefix("F", {Form::Eventually, letter});
  add_path_quantifiers(grammar, letter);
  grammar.infix("U", {Form::Until, invariance});
  grammar.infix("W", {Form::WeakUntil, invariance});
  grammar.infix("->", {Form::Implies, implication});
  grammar.infix("<->", {Form::Iff, implication});
  grammar.infix("before! before!_", {Form::Until, before});
  grammar.infix("before before_", {Form::WeakUntil, before});
  grammar.infix("until! until!_", {Form::Until, until});
  grammar.infix("until until_", {Form::WeakUntil, until});
  grammar.infix("in", {Form::In, membership});
  grammar.infix("union", {Form::Union, membership});
  grammar.infix("?", {.form = Form::Conditional, .power = conditional, .grouping = Operator::Grouping::Right});
  grammar.infix("||", {Form::Or, logical_or});
  grammar.infix("&&", {Form::And, logical_and});
  grammar.infix("|", {Form::Or, bit_or});
  grammar.infix("^ xor", {Form::Xor, bit_xor});
  grammar.infix("xnor", {Form::Iff, bit_xor});
  grammar.infix("&", {Form::And, bit_and});
  grammar.infix("= ==", {Form::Equal, equality});
  grammar.infix("!=", {Form::Unequal, equality});
  grammar.infix("<", {Form::Less, order});
  grammar.infix("<=", {Form::AtMost, order});
  grammar.infix(">", {Form::Greater, order});
  grammar.infix(">=", {Form::AtLeast, order});
  grammar.infix("<<", {Form::ShiftLeft, shifting});
  grammar.infix(">>", {Form::ShiftRight, shifting});
  grammar.infix("+", {Form::Add, adding});
  grammar.infix("-", {Form::Subtract, adding});
  grammar.infix("*", {Form::Multiply, multiplying});
  grammar.infix("/", {Form::Divide, multiplying});
  grammar.infix("% mod", {Form::Modulo, multiplying});
  grammar.infix("::", {Form::Concat, multiplying});
  grammar.prefix("!", {Form::Not, unary});
  grammar.prefix("-", {Form::Negate, unary});
  grammar.prefix("+", {Form::Add, unary});
  return grammar;
}

class PslParser : public ExpressionParser {
 public:
  using ExpressionParser::ExpressionParser;

 protected:
  const Syntax* operand() override {
    const Token token = tokens().peek();
    if (const auto bound = replicated_.find(token.text); bound != replicated_.end()) {
      tokens().take();
      return bound->second;
    }
    if (tokens().accept("[")) return written(token, until_in_brackets());
    if (tokens().accept("never")) return make(Form::Always, token.span, {derived(Form::Not, {expression(invariance)})});
    if (tokens().at("forall") || tokens().at("forany")) return written(token, replicate());
    if (token.text.starts_with("next_event") && token.entry->reserved) return written(token, next_event());
    if (is_counted_next(token)) return counted_next();
    if (tokens().at("{") && !at_set()) return written(token, sequence_property());
    if (tokens().at("select") && tokens().peek_second().text == "(") {
      const Syntax* call = ExpressionParser::operand();
      if (call->operands.size() != 3) throw InputError(call->span, "`select` takes three arguments");
      return make(Form::Slice, token.span, call->operands, token.text);
    }
    return ExpressionParser::operand();
  }

  const Syntax* combine(const Token& token, const Syntax* left, const Syntax* right, Window window) override {
    const Span start = left->span;
    const bool overlapping = token.text.ends_with('_');
    if (token.text.starts_with("before")) {
      const Syntax* not_yet = derived(Form::Not, {right});
      right = overlapping ? left : derived(Form::And, {left, not_yet});
      left = not_yet;
    } else if (overlapping) {
      right = derived(Form::And, {left, right});
    }
    Syntax* node = make(token.entry->infix.form, start, {left, right}, token.text);
    node->window = window;
    return node;
  }

 private:
  Syntax* derived(Form form, std::vector<const Syntax*> operands = {}) { return make(form, {}, std::move(operands)); }
  const Syntax* written(const Token& start, const Syntax* node) {
    return make(Form::And, start.span, {node, derived(Form::True)});
  }

  const Syntax* until_in_brackets() {
    const Syntax* formula = enclosed();
    tokens().expect("]");
    return formula;
  }

  const Syntax* parenthesized() {
    tokens().expect("(");
    const Syntax* formula = enclosed();
    tokens().expect(")");
    return formula;
  }

  std::uint32_t count() {
    const auto bound = replicated_.find(tokens().peek().text);
    if (bound == replicated_.end() || bound->second->form != Form::Number) return step_count();
    tokens().take();
    return static_cast<std::uint32_t>(Integer::parse(bound->second->text.substr(0, 9), 10).small());
  }

  /// `n` or `n:m`, and the closing bracket.
  Window counts() {
    const Span start = tokens().peek().span;
    Window window{count()};
    window.high = !tokens().accept(":") ? window.low : tokens().accept("inf") ? Window::unbounded : count();
    if (window.low > window.high)
      throw InputError(start.to(tokens().previous()), "the lower bound is above the upper one");
    tokens().expect("]");
    return window;
  }

  bool is_counted_next(const Token& token) {
    if (token.text.starts_with("next_") && token.entry->reserved) return true;
    if (token.entry->prefix.form != Form::Next || token.entry->prefix.quantifier != Quantifier::None) return false;
    tokens().take();
    const Token inside = tokens().peek_second();
    const bool counted = tokens().at("[") && (inside.kind == Token::Kind::Number || replicated_.contains(inside.text));
    tokens().seek(token.offset);
    return counted;
  }

  const Syntax* counted_next() {
    const Token token = tokens().take();
    tokens().expect("[");
    const Window window = counts();
    Syntax* node =
        make(token.text.starts_with("next_a") ? Form::Always : Form::Eventually, token.span, {parenthesized()});
    node->window = window;
    return node;
  }

  const Syntax* next_event() {
    const Token token = tokens().take();
    const Syntax* event = parenthesized();
    const Window times = tokens().accept("[") ? counts() : Window::one_step();
    if (times.low == 0 || times.high > most_copies)
      throw InputError(token.span, fmt::format("events are counted from 1 to {}", most_copies));
    const Syntax* nth = parenthesized();
    const Syntax* result = nullptr;
    for (std::uint32_t n = 1; n <= times.high; ++n) {
      const Syntax* then = derived(Form::And, {event, n == 1 ? nth : derived(Form::Next, {nth})});
      nth = derived(token.text.ends_with('!') ? Form::Until : Form::WeakUntil, {derived(Form::Not, {event}), then});
      result =
          n <= times.low ? nth : derived(token.text.starts_with("next_event_a") ? Form::And : Form::Or, {result, nth});
    }
    return result;
  }

  std::vector<const Syntax*> value_set() {
    if (tokens().accept("boolean")) return {derived(Form::False), derived(Form::True)};
    std::vector<const Syntax*> values;
    tokens().expect("{");
    do {
      values.push_back(enclosed());
      if (!tokens().accept(":")) continue;
      const Syntax* low = values.back();
      const Syntax* high = enclosed();
      values.pop_back();
      const std::int64_t last = literal(*high);
      if (last < literal(*low) || last - literal(*low) > most_copies)
        throw InputError(low->span, fmt::format("a range has 1 to {} values", most_copies));
      for (std::int64_t value = literal(*low); value <= last; ++value) values.push_back(number(value));
    } while (tokens().accept(","));
    tokens().expect("}");
    return values;
  }

  static std::int64_t literal(const Syntax& syntax) {
    if (syntax.form == Form::Negate) return -literal(syntax[0]);
    if (syntax.form != Form::Number || syntax.text.size() > 9) throw InputError(syntax.span, "expected a number");
    return Integer::parse(syntax.text, 10).small();
  }

  const Syntax* number(std::int64_t value) {
    if (value < 0) return derived(Form::Negate, {number(-value)});
    return make(Form::Number, {}, {}, arena().texts.emplace_back(std::to_string(value)));
  }

  /// The body is read once for each value.
  const Syntax* replicate() {
    const Form join = tokens().take().text == "forall" ? Form::And : Form::Or;
    const Token name = tokens().expect_name("a name");
    if (replicated_.contains(name.text)) throw InputError(name.span, fmt::format("`{}` is already bound", name.text));
    tokens().expect("in");
    const std::vector<const Syntax*> values = value_set();
    tokens().expect(":");
    const std::size_t body = tokens().peek().offset;
    const Syntax* result = nullptr;
    for (const Syntax* value : values) {
      if (++copies_ > 10 * most_copies) throw InputError(name.span, "this makes too many copies of its formula");
      replicated_[name.text] = value;
      tokens().seek(body);
      const Syntax* copy = expression(membership);
      result = result == nullptr ? copy : derived(join, {result, copy});
    }
    replicated_.erase(name.text);
    return result;
  }

  /// Braces hold a set, and not a sequence, if they follow `in` or `union`, or have a comma of their own.
  bool at_set() {
    if (tokens().previous_text() == "in" || tokens().previous_text() == "union") return true;
    TokenStream ahead = tokens();
    for (int depth = 0; !ahead.at_end();) {
      const std::string_view text = ahead.take().text;
      depth += text == "{" || text == "(" ? 1 : text == "}" || text == ")" ? -1 : 0;
      if (depth == 0 || (depth == 1 && text == ",")) return depth == 1;
    }
    return false;
  }

  const Syntax* sequence_property() {
    const Span start = tokens().peek().span;
    const Sequence::Pointer premise = braced();
    const auto matches = [&](const Sequence& sequence, const Syntax* after) {
      return match_then(sequence, after, *this, start);
    };
    const Syntax* truth = derived(Form::True);
    const Syntax* consequence = nullptr;
    if (tokens().at("(")) {
      consequence = parenthesized();
    } else if (tokens().at("|->") || tokens().at("|=>")) {
      const Token arrow = tokens().take();
      consequence = matches(*braced(), truth);
      if (arrow.text == "|=>") consequence = derived(Form::Next, {consequence});
      if (!tokens().accept("!"))
        throw InputError(arrow.span, "weak suffix implication is not supported", "write `!` after the second sequence");
    } else {
      tokens().accept("!");
      return matches(*premise, truth);
    }
    // As in NuSMV, one match of the premise that leads to the consequence is enough.
    return derived(Form::Or, {derived(Form::Not, {matches(*premise, truth)}), matches(*premise, consequence)});
  }

  Sequence::Pointer braced() {
    const auto level = deeper(braces_, tokens().expect("{").span);
    Sequence::Pointer result = sequence(0);
    tokens().expect("}");
    return result;
  }

  Sequence::Pointer sequence(std::size_t level) {
    using Kind = Sequence::Kind;
    constexpr std::array<std::pair<std::string_view, Kind>, 5> levels{
        {{";", Kind::Then}, {":", Kind::Fused}, {"&&", Kind::BothAtOnce}, {"|", Kind::Either}, {"&", Kind::Both}}};
    if (level == levels.size()) return repetition();
    Sequence::Pointer left = sequence(level + 1);
    while (tokens().at(levels[level].first)) {
      const Span joint = tokens().take().span;
      left = Sequence::join(levels[level].second, left, sequence(level + 1), joint);
    }
    return left;
  }

  Sequence::Pointer repetition() {
    const Span start = tokens().peek().span;
    const bool bare = tokens().at("[*") || tokens().at("[+]");
    Sequence::Pointer body =
        tokens().at("{") ? braced() : Sequence::of(Sequence::Kind::Step, bare ? derived(Form::True) : enclosed());
    for (;;) {
      if (tokens().at("[=") || tokens().at("[->"))
        throw InputError(tokens().peek().span, "this kind of repetition is not supported");
      if (tokens().accept("[+]")) {
        body = Sequence::repeated(body, {1}, start);
      } else if (tokens().accept("[*")) {
        body = Sequence::repeated(body, tokens().accept("]") ? Window{} : counts(), start);
      } else {
        return body;
      }
    }
  }

  std::map<std::string_view, const Syntax*> replicated_;
  std::uint32_t copies_ = 0;
  std::uint32_t braces_ = 0;
};

}  // namespace

const Syntax* parse_psl(TokenStream& tokens, SyntaxArena& arena) {
  static const Grammar grammar = psl_grammar();
  const Grammar& outer = tokens.grammar();
  tokens.use(grammar);
  const Syntax* formula = PslParser(tokens, arena).expression();
  if (tokens.at("abort")) throw InputError(tokens.peek().span, "`abort` is not supported");
  tokens.use(outer);
  return formula;
}

}  // namespace quia::smv
