#pragma once

#include "circuit/netlist.hpp"
#include "encode/cone.hpp"
#include "monitor/violation.hpp"

namespace quia {

/// A part of the model, perhaps beside a monitor, as a netlist; with the way back from it.
struct Product {
  Netlist netlist;
  std::vector<BitId> bits;
  /// In the netlist: the value of each of those bits, and whether the step is a dead end's repetition.
  std::vector<Lit> values;
  Lit stuck = false_lit;
  /// Each input of the model that the netlist reads: its leaf in the encoding, and its value here.
  std::vector<std::pair<Lit, Lit>> inputs;
  /// In the encoding: each goal or justice condition of the netlist, and what the monitor asks of every step.
  std::vector<Lit> duties;
  Lit always = true_lit;
};

/// Whether a finite path shows the violation only together with a fair run from its end, which it may not have.
bool must_go_on(const Violation& violation, const Encoding& encoding);

/// These rely on the model's having an initial state. The netlists are not trimmed.

/// A goal for each violation, all of which have conditions.
Product product_for_conditions(Encoding& encoding, const Cones& cones, std::span<const Violation> violations);
/// One goal: that the formula, a safety property, is broken however the run goes on.
Product product_for_prefix(Encoding& encoding, const Cones& cones, const Formula& ltl);
/// Seeks a fair run that breaks the formula. It starts in the state given, if there is one: a value for each bit.
Product product_for_lasso(Encoding& encoding, const Cones& cones, const Formula& ltl, bool with_compassion,
                          const std::vector<bool>* start = nullptr);

}  // namespace quia
