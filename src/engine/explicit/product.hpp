#pragma once

#include "base/fair_components.hpp"
#include "base/sequences.hpp"
#include "engine/explicit/listing.hpp"
#include "monitor/automaton.hpp"

namespace quia::enumerated {

/// A listing's runs beside the automaton for the violations of an LTL formula. Fairness constraints are left out.
class Product {
 public:
  /// Throws LimitReached if the formula reads an input or a next value, which a listing does not keep.
  Product(const Listing& listing, const Formula& ltl);

  /// The label is Moment::stutter where a dead end repeats.
  const std::vector<Automaton::Transition>& transitions(std::uint32_t memory, StateId state, LabelId label);
  [[nodiscard]] bool is_done(std::uint32_t memory) const { return automaton_.is_done(memory); }

  /// A shortest violation if the formula is one of safety, and else a short lasso. Nothing else has been asked.
  std::optional<Route> violation(bool safety) &&;
  /// Whether the automaton, in this state, accepts some run from that state of the listing. The pair is reachable.
  bool can_accept(std::uint32_t memory, StateId state);

 private:
  /// Breadth first, and if asked only as far as the nearest state from which every run is accepted.
  void explore(bool until_done);
  [[nodiscard]] Route projected(Route route) const;

  const Listing& listing_;
  Automaton automaton_;
  std::vector<BitSet> truths_;          // by atom
  std::vector<std::uint32_t> classes_;  // by state: equal where all atoms agree
  HashMap<std::array<std::uint32_t, 3>, std::vector<Automaton::Transition>> transitions_;

  Sequences pairs_;
  std::vector<StateId> initial_;
  Graph graph_;
  std::vector<std::pair<LabelId, std::vector<bool>>> steps_;  // by label of the product
  std::optional<FairComponents> cycling_;
  BitSet live_;
};

}  // namespace quia::enumerated
