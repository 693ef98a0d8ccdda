#pragma once

#include <functional>

#include "model/property.hpp"
#include "model/system.hpp"
#include "read/syntax.hpp"

namespace quia {

/// Turns the temporal layer of a property into a Formula. What has no temporal operator in it is an atom, and is left
/// to the model's own language.
class FormulaLowering {
 public:
  using LowerAtom = std::function<Expr(const Syntax&)>;

  FormulaLowering(System& system, LowerAtom lower_atom)
      : system_(system), formulas_(system.formulas), lower_atom_(std::move(lower_atom)) {}

  /// Throws InputError, also if CTL and LTL are mixed.
  const Formula* operator()(const Syntax& syntax);

 private:
  const Formula* lower(const Syntax& syntax);
  const Formula* connect(const Syntax& syntax);
  const Formula* temporal(const Syntax& syntax, Quantifier quantifier, const Syntax* paths);
  const Formula* future(const Syntax& syntax, Quantifier quantifier, const PathMode* mode);
  const PathMode* mode_of(const Syntax& paths);
  PathMode::Condition condition_of(const Syntax& syntax);

  System& system_;
  Formulas& formulas_;
  HashMap<const Syntax*, const PathMode*> modes_;
  LowerAtom lower_atom_;
  HashMap<const Syntax*, const Formula*> done_;
};

}  // namespace quia
