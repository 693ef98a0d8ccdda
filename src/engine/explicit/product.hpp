#pragma once

#include "base/fair_components.hpp"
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
  struct Pair {
    std::uint32_t memory;
    StateId state;

    [[nodiscard]] std::uint64_t key() const { return std::uint64_t{memory} << 32 | state; }
  };
  /// What the automaton can do on one letter. An arc leads to a memory, and its label is a place in `justices_`.
  struct Moves {
    std::vector<Automaton::Transition> transitions;
    std::vector<Arc> arcs;
  };
  /// By the kind of label.
  using Row = std::vector<std::unique_ptr<Moves>>;

  Row& row_of(Pair pair);
  const Moves& moves(Row& row, Pair pair, LabelId label);
  std::unique_ptr<Moves> new_moves(Pair pair, LabelId label);
  StateId& number_of(Pair pair);
  StateId add(Pair pair);
  /// Calls `visit` with each step of the listing, and each move of the automaton beside it.
  template <class Visit>
  void for_steps(Pair from, const Visit& visit);
  /// Breadth first, until so many pairs have their steps. If asked, it stops at the nearest one from which every run
  /// is accepted.
  void explore(std::size_t most, bool until_done);
  [[nodiscard]] FairComponents cycles_of(const Graph& graph) const;
  [[nodiscard]] std::optional<Route> lasso_in(const Graph& graph) const;
  [[nodiscard]] std::optional<Route> lasso();
  [[nodiscard]] std::optional<Route> bad_prefix();
  Route projected(Route route);

  const Listing& listing_;
  Automaton automaton_;
  std::vector<BitSet> truths_;          // by atom
  LargeVector<std::uint32_t> classes_;  // by state: equal where all atoms agree; empty if they do everywhere
  std::vector<std::uint32_t> kinds_;    // by label: 0 unless the formula names its event
  HashMap<std::uint64_t, Row> rows_;
  std::vector<std::vector<bool>> justices_;
  HashMap<std::vector<bool>, LabelId> justice_numbers_;

  LargeVector<Pair> pairs_;
  /// The first few memories, which are all that most formulas have, look a pair up by its state.
  std::array<LargeVector<StateId>, 8> near_numbers_;
  HashMap<std::uint64_t, StateId> far_numbers_;
  std::vector<StateId> initial_;
  Graph graph_;
  BitSet live_;
};

}  // namespace quia::enumerated
