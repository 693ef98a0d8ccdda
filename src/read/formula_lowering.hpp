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

  /// With `warnings`, a label that nothing has gives one, and not an error.
  FormulaLowering(System& system, LowerAtom lower_atom, std::vector<Remark>* warnings = nullptr)
      : system_(system), formulas_(system.formulas), lower_atom_(std::move(lower_atom)), warnings_(warnings) {}

  /// Throws InputError, also if CTL and LTL are mixed.
  const Formula* operator()(const Syntax& syntax);

  /// The events whose name or tags satisfy a Boolean combination of labels.
  EventSet events_in(const Syntax& syntax);

 private:
  class ModalBuilder;

  /// With `may_fold`, a formula that only asks which events are enabled becomes an atom, which LTL can use too.
  const Formula* modal(const Syntax& syntax, bool may_fold);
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
  std::vector<Remark>* warnings_;
  HashMap<const Syntax*, const Formula*> done_;
};

}  // namespace quia
