#pragma once

#include "encode/encoding.hpp"

namespace quia {

/// An automaton that runs beside a model, on state bits of its own. The fair runs of the product are the fair runs
/// of the model that the automaton accepts.
struct Monitor {
  std::vector<BitId> bits;
  std::vector<Lit> initial;
  /// Conditions on every step.
  std::vector<Lit> rules;
  std::vector<Lit> justice;
  /// States from which every run is accepted.
  Lit done = true_lit;
};

/// Accepts the runs that violate an LTL formula, and if asked meet the system's compassion constraints.
Monitor violations_of(const Formula& ltl, Encoding& encoding, bool with_compassion = true);

/// Of a formula with no temporal operator.
Lit truth_of(const Formula& condition, Encoding& encoding);

}  // namespace quia
