#pragma once

#include "model/property.hpp"
#include "model/system.hpp"
#include "model/timed/network.hpp"

namespace quia::timed {

/// UPPAAL's five forms of query, as one search for a run.
struct Query {
  /// Whether it holds if there is such a run, or if there is none.
  bool seeks = true;
  /// The run reaches a state that satisfies this; if there is none, what follows is asked of its start.
  std::optional<TermId> goal;
  /// From there the run is maximal, and satisfies this throughout.
  std::optional<TermId> lasting;
};

/// What a formula with no temporal operator says.
TermId term_of(const Formula& formula, const System& system, Network& network);
TermId term_of(Expr atom, const System& system, const Network& network);

/// Nothing if the formula has none of the five forms.
std::optional<Query> query_of(const Formula& formula, const System& system, Network& network);

}  // namespace quia::timed
