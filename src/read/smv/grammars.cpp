#include "read/smv/grammars.hpp"

#include "read/spellings.hpp"

namespace quia::smv {
namespace {

enum : int { in = power::comparison + 1, set_union, range, shift, older_mod, sum, product, concatenation };

Grammar make_grammar(Dialect dialect) {
  constexpr auto linear = Quantifier::None;
  constexpr auto brackets = Operator::Bounds::Brackets;
  constexpr auto dots = Operator::Bounds::Dots;
  constexpr auto right = Operator::Grouping::Right;
  Grammar grammar = lexical_rules();
  grammar.reserve(
      "MODULE VAR IVAR FROZENVAR DEFINE MDEFINE CONSTANTS ASSIGN INIT INVAR TRANS FAIRNESS JUSTICE COMPASSION ISA "
      "SPEC CTLSPEC LTLSPEC PSLSPEC INVARSPEC COMPUTE process array of boolean word mod union in xor xnor "
      "A E F G H O S T U V X Y Z AX AF AG EX EF EG ABF ABG EBF EBG BU");

  grammar.infix("->", {.form = Form::Implies, .power = power::implies, .grouping = right});
  grammar.infix("<->", {Form::Iff, power::iff});
  grammar.infix("?", {.form = Form::Conditional, .power = power::conditional, .grouping = right});
  grammar.infix("|", {Form::Or, power::disjunction});
  grammar.infix("xor", {Form::Xor, power::disjunction});
  grammar.infix("xnor", {Form::Iff, power::disjunction});
  grammar.infix("&", {Form::And, power::conjunction});
  grammar.infix("=", {Form::Equal, power::comparison});
  grammar.infix("!=", {Form::Unequal, power::comparison});
  grammar.infix("<", {Form::Less, power::comparison});
  grammar.infix("<=", {Form::AtMost, power::comparison});
  grammar.infix(">", {Form::Greater, power::comparison});
  grammar.infix(">=", {Form::AtLeast, power::comparison});
  grammar.infix("in", {Form::In, in});
  grammar.infix("union", {Form::Union, set_union});
  grammar.infix("..", {Form::Range, range});
  grammar.infix("<<", {Form::ShiftLeft, shift});
  grammar.infix(">>", {Form::ShiftRight, shift});
  grammar.infix("+", {Form::Add, sum});
  grammar.infix("-", {Form::Subtract, sum});
  grammar.infix("*", {Form::Multiply, product});
  grammar.infix("/", {Form::Divide, product});
  grammar.infix("mod", {Form::Modulo, dialect == Dialect::Older ? older_mod : product});
  grammar.infix("::", {Form::Concat, concatenation});
  grammar.prefix("!", {Form::Not, power::negation});
  grammar.prefix("-", {Form::Negate, power::negation});
  grammar.prefix("+", {Form::Add, power::negation});

  grammar.prefix("X", {Form::Next, power::temporal});
  grammar.prefix("Y", {Form::Yesterday, power::temporal});
  grammar.prefix("Z", {Form::WeakYesterday, power::temporal});
  grammar.prefix("F", {Form::Eventually, power::temporal, linear, brackets});
  grammar.prefix("G", {Form::Always, power::temporal, linear, brackets});
  grammar.prefix("O", {Form::Once, power::temporal, linear, brackets});
  grammar.prefix("H", {Form::Historically, power::temporal, linear, brackets});
  grammar.infix("U", {Form::Until, power::until, linear, brackets});
  grammar.infix("S", {Form::Since, power::until, linear, brackets});
  grammar.infix("V", {Form::Release, power::until});
  grammar.infix("T", {Form::Trigger, power::until});
  grammar.infix("BU", {Form::Until, power::until, linear, dots});
  grammar.prefix("ABF", {Form::Eventually, power::temporal, Quantifier::All, dots});
  grammar.prefix("ABG", {Form::Always, power::temporal, Quantifier::All, dots});
  grammar.prefix("EBF", {Form::Eventually, power::temporal, Quantifier::Some, dots});
  grammar.prefix("EBG", {Form::Always, power::temporal, Quantifier::Some, dots});
  add_path_quantifiers(grammar, power::temporal);
  return grammar;
}

}  // namespace

Grammar lexical_rules() {
  Grammar grammar;
  grammar.name_tail = "$#-";
  grammar.line_comments = {"--"};
  grammar.block_comments = {{"/--", "--/"}};
  grammar.reserve("( ) [ ] { } , . : ; := case esac TRUE FALSE");
  grammar.constant("TRUE", Form::True);
  grammar.constant("FALSE", Form::False);
  return grammar;
}

void add_path_quantifiers(Grammar& grammar, int power) {
  grammar.prefix("A", {Form::Quantified, power, Quantifier::All});
  grammar.prefix("AX", {Form::Next, power, Quantifier::All});
  grammar.prefix("AF", {Form::Eventually, power, Quantifier::All});
  grammar.prefix("AG", {Form::Always, power, Quantifier::All});
  grammar.prefix("E", {Form::Quantified, power, Quantifier::Some});
  grammar.prefix("EX", {Form::Next, power, Quantifier::Some});
  grammar.prefix("EF", {Form::Eventually, power, Quantifier::Some});
  grammar.prefix("EG", {Form::Always, power, Quantifier::Some});
}

const Grammar& model_grammar(Dialect dialect) {
  static const Grammar current = make_grammar(Dialect::Current);
  if (dialect == Dialect::Current) return current;
  static const Grammar older = make_grammar(Dialect::Older);
  return older;
}

const Grammar& property_grammar() {
  static const Grammar grammar = with_usual_spellings(model_grammar(Dialect::Current));
  return grammar;
}

}  // namespace quia::smv
