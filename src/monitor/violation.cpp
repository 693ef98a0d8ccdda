#include "monitor/violation.hpp"

#include "logic/fragments.hpp"

namespace quia {

std::optional<Violation> violation_of(const Property& property, System& system) {
  using Question = Property::Question;
  if (property.question == Question::Invariant)
    return Violation{.condition = property.formula, .on_steps = property.on_steps};
  const bool linear = property.question == Question::Linear;
  const Formula* ltl = linear                                     ? property.formula
                       : property.question == Question::Branching ? as_ltl(system.formulas, *property.formula)
                                                                  : nullptr;
  if (ltl == nullptr) return std::nullopt;
  const Formula* condition = kept_for_ever(system.formulas, *ltl);
  const auto of_steps = [&](Expr atom) {
    return system.expressions[atom].uses_input || system.expressions[atom].uses_next;
  };
  return Violation{.ltl = ltl,
                   .condition = condition,
                   .on_steps = condition != nullptr && std::ranges::any_of(atoms_of(*condition), of_steps),
                   .with_compassion = linear && !system.compassion.empty(),
                   .finite = is_safety(*ltl)};
}

}  // namespace quia
