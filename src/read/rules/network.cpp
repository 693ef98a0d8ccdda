#include <fmt/core.h>

#include "read/rules/rule_reading.hpp"
#include "read/rules/rules.hpp"
#include "read/spellings.hpp"

namespace quia::rules {
namespace {

Grammar make_network_grammar() {
  Grammar grammar;
  grammar.line_comments = {"#"};
  grammar.reserve("( ) ,");
  grammar.constant("true True TRUE", Form::True);
  grammar.constant("false False FALSE", Form::False);
  grammar.prefix("! ~", {Form::Not, power::negation});
  grammar.infix("& &&", {Form::And, power::conjunction});
  grammar.infix("| ||", {Form::Or, power::disjunction});
  return grammar;
}

bool is_header(const Token& target, const TokenStream& tokens) {
  const auto is = [](std::string_view text, std::string_view word) {
    return std::ranges::equal(text, word, {}, [](char letter) { return letter | ' '; });
  };
  return is(target.text, "targets") && (is(tokens.peek().text, "factors") || is(tokens.peek().text, "functions"));
}

class NetworkReader {
 public:
  explicit NetworkReader(RuleReading& reading) : reading_(reading), system_(reading.system) {}

  void read_line(TokenStream& tokens) {
    const Token target = tokens.expect_name("a variable's name");
    tokens.expect(",");
    if (updates_.empty() && is_header(target, tokens)) return;
    if (reading_.names().field(reading_.names().main(), target.text) != nullptr)
      throw InputError(target.span, fmt::format("`{}` has two lines", target.text));
    declare(target.text, target.span);
    updates_.push_back(ExpressionParser(tokens, reading_.arena()).expression());
    if (tokens.at(",")) throw InputError(tokens.peek().span, "probabilities are not supported");
    if (!tokens.at_end()) tokens.refuse("`&` or `|`");
  }

  void finish(bool synchronous, Span file) {
    if (updates_.empty())
      throw InputError({file.source, 0, 0}, "the network has no variable", "each line is `target, expression`");
    // A name with no line of its own is an input.
    for (const Syntax& node : reading_.arena().nodes) {
      if (node.form == Form::Call || (node.form == Form::Number && node.text != "0" && node.text != "1"))
        throw InputError(node.span, "expected 0, 1 or a name");
      if (node.form == Form::Name && reading_.names().field(reading_.names().main(), node.text) == nullptr)
        declare(node.text, node.span);
    }
    Expressions& e = system_.expressions;
    for (VariableId id = 0; id < updates_.size(); ++id) {
      const Expr now = system_.expression_for(id);
      const Expr next = reading_.condition(*updates_[id]);
      const Variable& variable = system_.variables[id];
      if (next != now)
        system_.events.push_back({.name = variable.name,
                                  .step = {{{id, next, updates_[id]->span}}},
                                  .guard = e.binary(Op::Xor, now, next),
                                  .span = variable.span});
    }
    reading_.finish();
    if (!synchronous) return;
    Event all{.name = "update", .guard = system_.can_move()};
    for (const Event& event : system_.events) all.step.assignments.push_back(event.step.assignments.front());
    system_.events = {all};
  }

 private:
  void declare(std::string_view name, Span span) {
    reading_.add_variable(reading_.names().make_field(reading_.names().main(), name, span),
                          {.domain = Domain::of(Type::boolean()), .span = span});
  }

  RuleReading& reading_;
  System& system_;
  std::vector<const Syntax*> updates_;  // by variable
};

}  // namespace

std::unique_ptr<Reading> read_network(Sources& sources, Span file, const ReadOptions& options, Budget& budget) {
  static const Grammar grammar = make_network_grammar();
  auto reading = std::make_unique<RuleReading>(sources, grammar, options, budget);
  NetworkReader reader(*reading);
  for_each_line({sources, file, &budget}, grammar,
                [&](TokenStream& tokens, const Passage&, std::size_t) { reader.read_line(tokens); });
  reader.finish(options.synchronous, file);
  return reading;
}

}  // namespace quia::rules
