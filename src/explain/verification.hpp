#pragma once

#include "base/budget.hpp"
#include "model/answer.hpp"
#include "model/property.hpp"
#include "model/system.hpp"

namespace quia {

/// Replays an engine's argument on the plain evaluator: each run, the fairness of each loop, each claim about an atom,
/// and for LTL the formula itself. Throws std::logic_error if anything is amiss, since that is a fault in quia.
void verify(const System& system, const Property& property, const Answer& answer, Budget& budget);
void verify(const System& system, const Run& run, Budget& budget);

}  // namespace quia
