#pragma once

#include "model/property.hpp"
#include "model/system.hpp"

namespace quia {

/// What one run must do to refute a property.
struct Violation {
  /// The formula of LTL that the run breaks. It is null for an invariant, where the run need not go on.
  const Formula* ltl = nullptr;
  /// If the run need only come to where a condition is false, that condition.
  const Formula* condition = nullptr;
  bool on_steps = false;
  bool with_compassion = false;
  /// Whether a finite part of any such run shows it.
  bool finite = true;
};

/// Nothing if single runs do not decide the property.
std::optional<Violation> violation_of(const Property& property, System& system);

}  // namespace quia
