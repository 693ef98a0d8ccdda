#include "read/timed/grammars.hpp"

#include "read/spellings.hpp"

namespace quia::timed {
namespace {

enum : int { order = power::comparison + 1, extremum, shift, sum, product, exponent };
constexpr auto right = Operator::Grouping::Right;

Grammar arithmetic() {
  Grammar grammar;
  grammar.reserve("( ) [ ] { } , ; :");
  grammar.infix("&&", {Form::And, power::conjunction});
  grammar.infix("==", {Form::Equal, power::comparison});
  grammar.infix("!=", {Form::Unequal, power::comparison});
  grammar.infix("<", {Form::Less, order});
  grammar.infix("<=", {Form::AtMost, order});
  grammar.infix(">", {Form::Greater, order});
  grammar.infix(">=", {Form::AtLeast, order});
  grammar.infix("+ -", {Form::Operation, sum});
  grammar.infix("* / %", {Form::Operation, product});

  grammar.prefix("-", {Form::Negate, power::negation});
  grammar.prefix("+", {Form::Add, power::negation});
  return grammar;
}

/// The precedences are those of UPPAAL 4.1 and later.
Grammar uppaal_expressions() {
  Grammar grammar = arithmetic();
  grammar.line_comments = {"//"};
  grammar.block_comments = {{"/*", "*/"}};
  grammar.reserve(". '");
  grammar.constant("true", Form::True);
  grammar.constant("false", Form::False);
  grammar.infix("?", {.form = Form::Conditional, .power = power::conditional, .grouping = right});
  grammar.infix("|| or", {Form::Or, power::disjunction});
  grammar.infix("xor", {Form::Xor, power::disjunction});
  grammar.infix("imply", {Form::Implies, power::disjunction});
  grammar.infix("and", {Form::And, power::conjunction});
  // These two can join formulas as well as bits.
  grammar.infix("|", {Form::Or, power::bit_or});
  grammar.infix("&", {Form::And, power::bit_and});
  grammar.infix("^", {Form::Operation, power::bit_xor});
  grammar.infix("<? >?", {Form::Operation, extremum});
  grammar.infix("<< >>", {Form::Operation, shift});
  grammar.infix("**", {Form::Operation, exponent});
  grammar.prefix("! not", {Form::Not, power::negation});
  return grammar;
}

}  // namespace

const Grammar& uppaal_grammar() {
  static const Grammar grammar = [] {
    Grammar made = uppaal_expressions();
    made.infix("= := += -= *= /= %= &= |= ^= <<= >>=",
               {.form = Form::Assign, .power = power::implies, .grouping = right});
    made.prefix("++ --", {Form::Increment, power::negation});
    made.reserve("-> -u-> and or not imply true false forall exists if else for while do return typedef struct const");
    made.reserve("int bool clock chan void urgent broadcast");
    return made;
  }();
  return grammar;
}

const Grammar& tchecker_grammar() {
  static const Grammar grammar = [] {
    Grammar made = arithmetic();
    made.name_tail = ".";
    made.line_comments = {"#"};
    made.reserve("@ ?");
    made.prefix("!", {Form::Not, power::temporal});
    made.infix("=", {Form::Assign, power::implies});
    return made;
  }();
  return grammar;
}

const Grammar& query_grammar(bool names_have_dots) {
  const auto make = [](std::string_view name_tail) {
    Grammar made = with_usual_spellings(uppaal_expressions());
    made.name_tail = name_tail;
    return made;
  };
  if (names_have_dots) {
    static const Grammar dotted = make(".");
    return dotted;
  }
  static const Grammar plain = make("");
  return plain;
}

}  // namespace quia::timed
