#pragma once

#include <functional>

#include "model/property.hpp"
#include "read/syntax.hpp"

namespace quia {

/// Turns the temporal layer of a property into a Formula. What has no temporal operator in it is an atom, and is left
/// to the model's own language.
class FormulaLowering {
 public:
  using LowerAtom = std::function<Expr(const Syntax&)>;

  FormulaLowering(Formulas& formulas, LowerAtom lower_atom) : formulas_(formulas), lower_atom_(std::move(lower_atom)) {}

  /// Throws InputError, also if CTL and LTL are mixed.
  const Formula* operator()(const Syntax& syntax);

 private:
  const Formula* lower(const Syntax& syntax);
  const Formula* connect(const Syntax& syntax);
  const Formula* temporal(const Syntax& syntax, Quantifier quantifier);

  Formulas& formulas_;
  LowerAtom lower_atom_;
  HashMap<const Syntax*, const Formula*> done_;
};

}  // namespace quia
