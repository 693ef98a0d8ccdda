#pragma once

#include "base/budget.hpp"
#include "engine/timed/ranges.hpp"

namespace quia::timed {

/// The conjuncts of a goal that can never become true again once they are false: a deadline on a clock that is never
/// set, or a flag that is only ever cleared. No state outside them needs successors.
TermId horizon_of(TermId goal, Network& network, const Ranges& ranges, Budget& budget);

}  // namespace quia::timed
