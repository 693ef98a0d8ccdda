#pragma once

#include "logic/formula.hpp"

namespace quia {

/// A CTL formula that holds in a state exactly when the LTL formula holds on all paths from it, if it is in the
/// fragment where no tableau is needed (after Maidl, FOCS 2000); otherwise null. The result keeps the spans, and its
/// counterexamples are single paths. The atoms must speak of states alone.
const Formula* as_ctl(Formulas& formulas, const Formula& ltl);

/// The way back: a formula of LTL that as_ctl() takes to this one, or null.
const Formula* as_ltl(Formulas& formulas, const Formula& ctl);

/// The condition p, if the formula is `G p` and p has no temporal operator; otherwise null.
const Formula* kept_for_ever(Formulas& formulas, const Formula& ltl);

/// Whether every path that violates the LTL formula has a finite part that shows it (Sistla's syntactic test).
bool is_safety(const Formula& ltl);

}  // namespace quia
