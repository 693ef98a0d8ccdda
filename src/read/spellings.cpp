#include "read/spellings.hpp"

namespace quia {

Grammar with_usual_spellings(Grammar grammar) {
  constexpr auto brackets = Operator::Bounds::Brackets;
  constexpr Quantifier linear = Quantifier::None;
  grammar.name_breakers = {"-->", "->"};
  grammar.word_endings = {"[]", "<>"};
  grammar.stacks_prefixes = true;
  grammar.reserve("⟨ ⟩ μ ν ;");

  grammar.constant("TRUE True true tt ⊤", Form::True);
  grammar.constant("FALSE False false ff ⊥", Form::False);
  grammar.prefix("! ~ ¬", {Form::Not, power::negation});
  grammar.prefix("not", {Form::Not, power::temporal});
  grammar.infix("& && and ∧", {Form::And, power::conjunction});
  grammar.infix("| || or ∨", {Form::Or, power::disjunction});
  grammar.infix("xor", {Form::Xor, power::disjunction});
  grammar.infix("<-> <=> ⇔ ↔", {Form::Iff, power::iff});
  grammar.infix("-> => imply ⇒ →",
                {.form = Form::Implies, .power = power::implies, .grouping = Operator::Grouping::Right});
  grammar.infix("= ==", {Form::Equal, power::comparison});
  grammar.infix("!= ≠", {Form::Unequal, power::comparison});
  grammar.infix("<= ≤", {Form::AtMost, power::comparison});
  grammar.infix(">= ≥", {Form::AtLeast, power::comparison});

  grammar.prefix("X ○", {Form::Next, power::temporal});
  grammar.prefix("F <> ◇ ◊ ♦", {Form::Eventually, power::temporal, linear, brackets});
  grammar.prefix("G [] □", {Form::Always, power::temporal, linear, brackets});
  grammar.prefix("Y", {Form::Yesterday, power::temporal});
  grammar.prefix("Z", {Form::WeakYesterday, power::temporal});
  grammar.prefix("O", {Form::Once, power::temporal, linear, brackets});
  grammar.prefix("H", {Form::Historically, power::temporal, linear, brackets});
  grammar.infix("U", {Form::Until, power::until, linear, brackets});
  grammar.infix("R V", {Form::Release, power::until});
  grammar.infix("W", {Form::WeakUntil, power::until});
  grammar.infix("M", {Form::StrongRelease, power::until});
  grammar.infix("S", {Form::Since, power::until, linear, brackets});
  grammar.infix("T", {Form::Trigger, power::until});
  grammar.prefix("A ∀", {Form::Quantified, power::temporal, Quantifier::All});
  grammar.prefix("E ∃", {Form::Quantified, power::temporal, Quantifier::Some});

  grammar.prefix("A[]", {Form::Always, power::leads_to, Quantifier::All});
  grammar.prefix("E[]", {Form::Always, power::leads_to, Quantifier::Some});
  grammar.prefix("A<>", {Form::Eventually, power::leads_to, Quantifier::All});
  grammar.prefix("E<>", {Form::Eventually, power::leads_to, Quantifier::Some});
  grammar.infix("-->", {Form::LeadsTo, power::leads_to});
  return grammar;
}

}  // namespace quia
