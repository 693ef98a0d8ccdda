#pragma once

#include <boost/dynamic_bitset.hpp>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "base/pages.hpp"

namespace quia {

using StateId = std::uint32_t;
using LabelId = std::uint32_t;
constexpr StateId no_state = UINT32_MAX;

struct Arc {
  LabelId label;
  StateId state;

  [[nodiscard]] std::uint64_t rank() const { return std::uint64_t{label} << 32 | state; }
  bool operator==(const Arc&) const = default;
  bool operator<(const Arc& other) const { return rank() < other.rank(); }
};

/// A set of states, by their numbers.
struct BitSet {
  boost::dynamic_bitset<std::uint64_t> bits;

  static BitSet none(std::size_t size) { return {boost::dynamic_bitset<std::uint64_t>(size)}; }
  [[nodiscard]] bool empty() const { return bits.none(); }
  [[nodiscard]] bool has(StateId state) const { return bits[state]; }
  [[nodiscard]] bool intersects(const BitSet& other) const { return bits.intersects(other.bits); }
  [[nodiscard]] StateId first() const { return static_cast<StateId>(bits.find_first()); }
  BitSet operator&(const BitSet& other) const { return {bits & other.bits}; }
  BitSet operator|(const BitSet& other) const { return {bits | other.bits}; }
  BitSet operator-(const BitSet& other) const { return {bits - other.bits}; }
  BitSet operator~() const { return {~bits}; }
  bool operator==(const BitSet&) const = default;

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::size_t state = bits.find_first(); state < bits.size(); state = bits.find_next(state))
      visit(static_cast<StateId>(state));
  }
};

/// A path or a lasso in a graph.
struct Route {
  StateId start = 0;
  LargeVector<Arc> arcs;
  /// The position, from 0 for the start, to which the last arc returns.
  std::optional<std::size_t> loop;

  [[nodiscard]] StateId at(std::size_t position) const { return position == 0 ? start : arcs[position - 1].state; }
  [[nodiscard]] StateId end() const { return at(arcs.size()); }
};

/// Labelled arcs in compact arrays, eight bytes each. It is built a state at a time.
class Graph {
 public:
  using Follows = std::function<bool(Arc)>;

  Graph() = default;
  /// From arcs in any order, each with its source. They are sorted in place.
  Graph(StateId size, LargeVector<Arc> arcs, LargeVector<StateId> sources, Budget& budget);

  void add(Arc arc) { arcs_.push_back(arc); }
  /// The arcs added since the last call become those of the next state, sorted and without repeats.
  void end_state();

  [[nodiscard]] StateId size() const { return static_cast<StateId>(starts_.size() - 1); }
  [[nodiscard]] std::size_t arc_count() const { return arcs_.size(); }
  [[nodiscard]] std::span<const Arc> out(StateId state) const {
    return {arcs_.data() + starts_[state], arcs_.data() + starts_[state + 1]};
  }
  [[nodiscard]] std::span<const Arc> out(StateId state, LabelId label) const;
  /// The arcs that enter a state, each with its source. The first call builds them.
  [[nodiscard]] std::span<const Arc> in(StateId state, Budget& budget) const {
    if (in_starts_.empty()) reverse(budget);
    return {in_arcs_.data() + in_starts_[state], in_arcs_.data() + in_starts_[state + 1]};
  }

  [[nodiscard]] BitSet none() const { return BitSet::none(size()); }
  [[nodiscard]] BitSet set_of(std::span<const StateId> states) const;
  [[nodiscard]] BitSet dead_ends() const;
  [[nodiscard]] bool is_deterministic() const;

  /// The set, and all that arcs which pass the test join to it. With no test, all arcs do.
  [[nodiscard]] BitSet closure(BitSet states, bool forward, Budget& budget, const Follows& follows = {}) const;
  /// The states of the set that can stay in it for ever, by arcs that pass the test or by resting in `restful`.
  [[nodiscard]] BitSet lasting(BitSet states, const BitSet& restful, Budget& budget, const Follows& follows = {}) const;
  /// The fewest steps from each state to the goal, or no_state.
  [[nodiscard]] LargeVector<StateId> distances_to(const BitSet& goal, Budget& budget) const;
  [[nodiscard]] std::optional<Route> shortest_route(std::span<const StateId> from, const BitSet& goal, Budget& budget,
                                                    const Follows& follows = {}) const;
  /// Numbers the strongly connected components so that no arc leads to a higher one (Tarjan, 1972).
  [[nodiscard]] std::vector<StateId> components(Budget& budget, const Follows& follows = {}) const;

 private:
  void reverse(Budget& budget) const;

  LargeVector<std::uint32_t> starts_{0};
  LargeVector<Arc> arcs_;
  mutable LargeVector<std::uint32_t> in_starts_;
  mutable LargeVector<Arc> in_arcs_;
};

}  // namespace quia
