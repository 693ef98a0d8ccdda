#pragma once

#include "base/sequences.hpp"
#include "engine/explicit/listing.hpp"
#include "engine/sat/stepper.hpp"

namespace quia::enumerated {

/// The listing of a system with variables, on the bits of a machine. A label names enough of a step's inputs and
/// choices to tell where it leads, so the graph is deterministic unless a choice is wider than 62 bits.
class Unfolding : public Listing {
 public:
  /// The machine holds each variable whole or not at all.
  Unfolding(Encoding& encoding, Stepper& stepper, const Machine& machine, const Scope& scope);

  [[nodiscard]] BitSet satisfying(Expr atom) const override;
  [[nodiscard]] Valuation values(StateId state) const override;
  [[nodiscard]] StateId find(const Moment& moment) const override;
  [[nodiscard]] Run run_along(const Route& route, const Moment* first) const override;

  [[nodiscard]] bool bit(StateId state, BitId id) const { return has_bit(states_[state], places_[id]); }

 private:
  class Explorer;

  [[nodiscard]] std::vector<std::uint32_t> packed(const Moment& moment) const;

  Encoding& encoding_;
  Stepper& stepper_;
  std::vector<BitId> bits_;
  std::vector<std::size_t> places_;  // by bit
  Sequences states_;
  std::vector<Lit> duties_;  // by label: what a step must do to have it
};

}  // namespace quia::enumerated
