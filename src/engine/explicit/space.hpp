#pragma once

#include <boost/dynamic_bitset.hpp>
#include <memory>

#include "encode/encoding.hpp"
#include "engine/fixpoint/state_space.hpp"

namespace quia::enumerated {

/// A set of states, by their numbers.
struct BitSet {
  boost::dynamic_bitset<std::uint64_t> bits;

  [[nodiscard]] bool empty() const { return bits.none(); }
  [[nodiscard]] bool intersects(const BitSet& other) const { return bits.intersects(other.bits); }
  BitSet operator&(const BitSet& other) const { return {bits & other.bits}; }
  BitSet operator|(const BitSet& other) const { return {bits | other.bits}; }
  BitSet operator-(const BitSet& other) const { return {bits - other.bits}; }
  bool operator==(const BitSet&) const = default;
};

/// The reachable states of a system of guarded events, listed one by one: a model of fixpoint::StateSpace whose
/// closures take linear time.
class Space {
 public:
  using Set = BitSet;

  /// Throws InputError unless runs may end, each event has one outcome, and a state fits 64 bits.
  explicit Space(Encoding& encoding);

  [[nodiscard]] Set none() const { return {boost::dynamic_bitset<std::uint64_t>(graph_->states.size())}; }
  [[nodiscard]] Set universe() const { return {~none().bits}; }
  [[nodiscard]] Set initial() const;
  [[nodiscard]] Set satisfying(Expr atom) const { return where(encoding_->predicate(atom)); }
  /// For each state bit, where it is set.
  [[nodiscard]] std::vector<Set> bit_sets() const;
  [[nodiscard]] Set dead_ends() const { return stuck_; }
  [[nodiscard]] static Integer count(const Set& states) { return static_cast<std::int64_t>(states.bits.count()); }

  [[nodiscard]] Set successors(const Set& states) const { return step(states, true, allowed_); }
  [[nodiscard]] Set predecessors(const Set& states) const { return step(states, false, allowed_); }
  [[nodiscard]] Set descendants(const Set& states, const Set& within) const { return close(states, within, true); }
  [[nodiscard]] Set ancestors(const Set& states, const Set& within) const { return close(states, within, false); }
  [[nodiscard]] Set lasting(Set states) const;

  [[nodiscard]] std::size_t justice_count() const { return justice_.size(); }
  [[nodiscard]] Set just_successors(std::size_t justice, const Set& states) const;
  [[nodiscard]] Set just_predecessors(std::size_t justice, const Set& states) const;
  [[nodiscard]] bool is_settled_by_states(std::size_t justice) const {
    return std::ranges::count(justice_[justice].events, true) == 0;
  }
  /// Only sets are computed in this space, so no path's steps need names.
  [[nodiscard]] static fixpoint::Duty duty(std::optional<std::size_t> /*justice*/, const Set& /*state*/) {
    return true_lit.code;
  }
  [[nodiscard]] Space restricted(const EventSet& events, Expr can_move) const;
  [[nodiscard]] Space without(const EventSet& events) const;
  void require(const Set& states, const EventSet& events) { justice_.push_back({states, events}); }

  [[nodiscard]] Set pick(const Set& states, const Set& near) const;
  [[nodiscard]] static Set between(const Set& least, const Set& /*most*/) { return least; }
  [[nodiscard]] static std::size_t weight(const Set& states) { return states.bits.num_blocks() / 2; }
  [[nodiscard]] bool is_total() const { return total_; }
  [[nodiscard]] Budget& budget() const { return encoding_->budget(); }

 private:
  struct Arc {
    std::uint32_t state;
    std::uint32_t event;
  };
  struct Adjacency {
    std::vector<std::size_t> starts{0};
    std::vector<Arc> arcs;

    [[nodiscard]] std::span<const Arc> of(std::size_t state) const {
      return std::span(arcs).subspan(starts[state], starts[state + 1] - starts[state]);
    }
  };
  struct Graph {
    /// Bit i is the machine's i-th state bit. The initial states come first.
    std::vector<std::uint64_t> states;
    std::size_t initial_count = 0;
    Adjacency out;
    Adjacency in;
  };
  struct Justice {
    Set states;
    EventSet events;
  };
  class Explorer;

  [[nodiscard]] Set where(Lit condition) const;
  [[nodiscard]] Set step(const Set& states, bool forward, const EventSet& events) const;
  [[nodiscard]] Set close(Set reached, const Set& within, bool forward) const;
  [[nodiscard]] EventSet allowed_among(EventSet events) const;

  Encoding* encoding_;
  std::shared_ptr<const Graph> graph_;
  EventSet allowed_;
  Set stuck_;
  std::vector<Justice> justice_;
  bool total_ = true;
};

static_assert(fixpoint::StateSpace<Space>);

}  // namespace quia::enumerated
