#pragma once

#include "engine/explicit/listing.hpp"
#include "engine/fixpoint/state_space.hpp"
#include "logic/modal.hpp"

namespace quia::enumerated {

/// The model-checking game of the mu-calculus (Stirling, 1995), solved with a winning strategy. What is decided spreads
/// backwards by counters, which takes linear time without alternation (Cleaveland and Steffen, 1993); what is left of
/// a block goes to Zielonka's algorithm (TCS 1998).
class Game {
 public:
  using Id = Modal::Id;

  /// Whatever depends on the steps of an open state is `assumed` to hold there, or not to.
  Game(const Listing& listing, const Modal& modal, Id root, const fixpoint::Where<BitSet>& where, bool assumed = false);

  /// The node lies under the root.
  [[nodiscard]] BitSet holds(Id node) const;
  [[nodiscard]] bool holds(Id node, StateId state) const { return winners_[node][state] == Player::Prover; }

  /// Lengthens the route by the winner's play from its end, for as long as the loser has no real choice.
  Commentary play(Id node, Route& route) const;

 private:
  enum class Player : std::uint8_t { Nobody, Prover, Refuter };

  struct Position {
    Id node;
    StateId state;

    [[nodiscard]] std::uint64_t key() const { return std::uint64_t{node} << 32 | state; }
  };

  /// These can fill gigabytes, so none is copied or filtered in one piece, where no limit could stop it.
  using Positions = Growing<Position>;

  static Player other(Player player) { return player == Player::Prover ? Player::Refuter : Player::Prover; }
  [[nodiscard]] Player owner(Id node) const { return modal_[node].is_universal() ? Player::Refuter : Player::Prover; }
  template <class Visit>
  void for_successors(Position from, const Visit& visit) const;
  template <class Visit>
  void for_predecessors(Position to, const Visit& visit) const;
  template <class IsOpen, class Settle>
  void spread(Positions& decided, const IsOpen& is_open, const Settle& settle);

  template <class Test>
  void drop_if(Positions& positions, const Test& test) const;

  void seed(Id node, const fixpoint::Where<BitSet>& where, bool assumed, Positions& decided);
  void concede(const Positions& region, Player winner);
  void solve(Positions region, std::uint32_t depth);
  [[nodiscard]] Positions copy_of(const Positions& positions) const;
  void set_depth(const Positions& region, std::uint32_t depth);
  void attract(Positions targets, Player player, Positions& region, std::uint32_t depth);
  [[nodiscard]] std::vector<std::pair<Position, LabelId>> onward(Position from) const;
  void add_part(Position from, Commentary& commentary) const;

  const Listing& listing_;
  const Graph& graph_;
  const Modal& modal_;
  // Each of these is by node, and then by label or by state.
  std::vector<std::vector<Id>> parents_;
  std::vector<std::vector<bool>> labels_;
  std::vector<LargeVector<Player>> winners_;
  /// The owner's move, as a state or a node, where the owner wins. Until then, the moves that are not yet lost.
  std::vector<LargeVector<std::uint32_t>> moves_;
  /// How deep the recursion is whose subgame holds the position.
  std::vector<LargeVector<std::uint32_t>> depths_;
};

}  // namespace quia::enumerated
