#pragma once

#include "engine/explicit/listing.hpp"
#include "engine/fixpoint/state_space.hpp"

namespace quia::enumerated {

/// The reachable states of a whole listing whose runs may end: a model of fixpoint::StateSpace whose closures take
/// linear time.
class Space {
 public:
  using Set = BitSet;

  /// Throws LimitReached if the listing is not whole.
  explicit Space(const Listing& listing);

  [[nodiscard]] Set none() const { return graph_->none(); }
  [[nodiscard]] const Set& universe() const { return universe_; }
  [[nodiscard]] Set initial() const { return graph_->set_of(listing_->initial); }
  [[nodiscard]] Set satisfying(Expr atom) const { return universe_ & listing_->satisfying(atom); }
  [[nodiscard]] Set satisfying(const Formula& modal, const fixpoint::Where<Set>& where) const;
  /// For each bit of a state's number, where it is set.
  [[nodiscard]] std::vector<Set> bit_sets() const;
  [[nodiscard]] Set dead_ends() const { return stuck_; }
  [[nodiscard]] static Integer count(const Set& states) { return static_cast<std::int64_t>(states.bits.count()); }

  [[nodiscard]] Set successors(const Set& states) const { return step(states, true, allowed_); }
  [[nodiscard]] Set predecessors(const Set& states) const { return step(states, false, allowed_); }
  [[nodiscard]] Set descendants(const Set& states, const Set& within) const { return close(states, within, true); }
  [[nodiscard]] Set ancestors(const Set& states, const Set& within) const { return close(states, within, false); }
  [[nodiscard]] Set lasting(const Set& states) const;

  [[nodiscard]] std::size_t justice_count() const { return justice_.size(); }
  [[nodiscard]] Set just_successors(std::size_t justice, const Set& states) const;
  [[nodiscard]] Set just_predecessors(std::size_t justice, const Set& states) const;
  [[nodiscard]] bool is_settled_by_states(std::size_t justice) const {
    return std::ranges::count(justice_[justice].events, true) == 0;
  }
  [[nodiscard]] fixpoint::Duty duty(std::optional<std::size_t> justice, const Set& state) const;
  /// The arcs of a path that was found in this space.
  [[nodiscard]] Route route_of(const fixpoint::Path<Set>& path) const;

  [[nodiscard]] Space restricted(const EventSet& events, Expr can_move) const;
  [[nodiscard]] Space without(const EventSet& events) const;
  void require(const Set& states, const EventSet& events) { justice_.push_back({states, events}); }

  [[nodiscard]] Set pick(const Set& states, const Set& near) const;
  [[nodiscard]] static Set between(const Set& least, const Set& /*most*/) { return least; }
  [[nodiscard]] static std::size_t weight(const Set& states) { return states.bits.num_blocks() / 2; }
  [[nodiscard]] bool is_total() const { return total_; }
  [[nodiscard]] Budget& budget() const { return listing_->budget; }

 private:
  struct Justice {
    Set states;
    EventSet events;
  };

  [[nodiscard]] Set step(const Set& states, bool forward, const EventSet& events) const;
  [[nodiscard]] Set close(const Set& reached, const Set& within, bool forward) const;
  [[nodiscard]] EventSet allowed_among(EventSet events) const;

  const Listing* listing_;
  const Graph* graph_;
  Set universe_;
  EventSet allowed_;
  Set stuck_;
  std::vector<Justice> justice_;
  bool total_ = true;
  /// A duty is the events that a step may be by. All spaces derived from one another share the numbering.
  std::shared_ptr<std::vector<EventSet>> duties_ = std::make_shared<std::vector<EventSet>>();
};

static_assert(fixpoint::StateSpace<Space>);

}  // namespace quia::enumerated
