#pragma once

#include "engine/explicit/listing.hpp"
#include "engine/fixpoint/state_space.hpp"

/// A bit set for each step would make a path cost its length times the size of the graph.
template <>
struct quia::fixpoint::OneOf<quia::BitSet> {
  struct Type {
    StateId state = 0;
    std::size_t among = 0;

    Type(StateId own, std::size_t size) : state(own), among(size) {}
    Type(const BitSet& one) : Type(one.first(), one.bits.size()) {}  // NOLINT(google-explicit-constructor)
    operator BitSet() const {                                        // NOLINT(google-explicit-constructor)
      BitSet one = BitSet::none(among);
      one.bits.set(state);
      return one;
    }
    [[nodiscard]] bool intersects(const BitSet& states) const { return states.has(state); }
    friend void operator|=(BitSet& states, const Type& one) { states.bits.set(one.state); }
    bool operator==(const Type&) const = default;
  };
};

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
  /// Empty if there is none inside `within`. Waves would go through a whole set at each step.
  [[nodiscard]] fixpoint::Path<Set> shortest_path(const Set& from, const Set& target, const Set& within) const;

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
  [[nodiscard]] Graph::Follows staying_in(const Set& within) const;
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
