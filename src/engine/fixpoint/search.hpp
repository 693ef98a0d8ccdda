#pragma once

#include <algorithm>

#include "engine/fixpoint/state_space.hpp"

namespace quia::fixpoint {

enum class Direction : std::uint8_t { Forward, Backward };

/// A breadth-first search that can be advanced a ring at a time. A step that is abandoned changes nothing but the cost.
///
/// To keep every ring would take most of the memory, and most of the time of sifting. So only some milestones are kept,
/// and a path between two of them is found again, from its far end, when it is needed.
template <StateSpace Space>
class Wave {
 public:
  using Set = typename Space::Set;

  /// All rings lie inside `within`.
  Wave(Space& space, Direction direction, const Set& start, Set within)
      : space_(space),
        direction_(direction),
        within_(std::move(within)),
        seen_(start & within_),
        frontier_(seen_),
        milestones_{{seen_, 0}},
        closed_(seen_.empty()) {}

  [[nodiscard]] const Set& start() const { return milestones_.front().seen; }
  [[nodiscard]] const Set& seen() const { return seen_; }
  [[nodiscard]] const Set& frontier() const { return frontier_; }
  [[nodiscard]] std::size_t depth() const { return depth_; }
  [[nodiscard]] bool closed() const { return closed_; }
  [[nodiscard]] Budget::Work cost() const { return cost_; }

  void advance() {
    struct Meter {
      Wave& wave;
      Budget::Work start;
      ~Meter() { wave.cost_ += wave.space_.budget().work() - start; }
    } const meter{*this, space_.budget().work()};
    space_.budget().spend(16);
    const Set ring = (step(space_.between(frontier_, seen_), direction_) & within_) - seen_;
    seen_ = seen_ | ring;
    closed_ = ring.empty();
    if (closed_) return;
    frontier_ = ring;
    if (++depth_ % stride_ == 0) add_milestone();
  }

  /// A shortest path back to the start from a set that seen() meets.
  [[nodiscard]] Path<Set> retrace(const Set& end) const {
    const auto misses = [&](const Milestone& milestone) { return !milestone.seen.intersects(end); };
    auto milestone = std::ranges::partition_point(milestones_, misses);
    Path<Set> path;
    Set from = end;
    for (; milestone != milestones_.begin(); --milestone) {
      const std::vector<Set> leg =
          descend(from, milestone == milestones_.end() ? seen_ : milestone->seen, (milestone - 1)->seen);
      path.states.insert(path.states.end(), leg.begin() + (path.states.empty() ? 0 : 1), leg.end());
      from = leg.back();
    }
    if (path.states.empty()) path.states.emplace_back(space_.pick(end & milestone->seen, space_.none()));
    return path;
  }

 private:
  struct Milestone {
    Set seen;
    std::size_t weight;
  };

  [[nodiscard]] Set step(const Set& set, Direction direction) const {
    return direction == Direction::Forward ? space_.successors(set) : space_.predecessors(set);
  }

  void add_milestone() {
    constexpr std::size_t light = 20000;
    milestones_.push_back({seen_, space_.weight(seen_)});
    weight_ += milestones_.back().weight;
    if (milestones_.size() % 2 == 0 || milestones_.size() < 5 || weight_ <= light + 2 * milestones_.back().weight)
      return;
    weight_ = 0;
    for (std::size_t i = 1; 2 * i < milestones_.size(); ++i) weight_ += (milestones_[i] = milestones_[2 * i]).weight;
    milestones_.resize(milestones_.size() / 2 + 1);
    stride_ *= 2;
  }

  /// A shortest path, against the wave's direction and inside `outer`, from a set into `inner`.
  [[nodiscard]] std::vector<Set> descend(const Set& from, const Set& outer, const Set& inner) const {
    const Direction back = direction_ == Direction::Forward ? Direction::Backward : Direction::Forward;
    std::vector<Set> layers{from & outer};
    while (!layers.back().intersects(inner)) layers.push_back(step(layers.back(), back) & outer);
    const Set first = space_.pick(layers.front(), space_.none());
    layers.back() = space_.pick(layers.back() & inner, first);
    for (std::size_t i = layers.size() - 1; i-- > 0;) {
      if (layers[i] != first) layers[i] = space_.pick(step(layers[i + 1], direction_) & layers[i], layers[i + 1]);
    }
    return layers;
  }

  Space& space_;
  Direction direction_;
  Set within_;
  Set seen_;
  Set frontier_;
  std::vector<Milestone> milestones_;  // all that was seen at each multiple of the stride
  std::size_t weight_ = 0;
  std::size_t stride_ = 1;
  std::size_t depth_ = 0;
  bool closed_;
  Budget::Work cost_ = 0;
};

/// Advances two waves until they meet or one closes, always the one that has cost less so far. Which direction is
/// cheap cannot be told in advance, and the two often differ a thousandfold.
template <class Space>
bool meet(Wave<Space>& forward, Wave<Space>& backward, Budget& budget) {
  constexpr Budget::Work least_allowance = 1 << 15;
  if (forward.seen().intersects(backward.seen())) return true;
  while (!forward.closed() && !backward.closed()) {
    const bool ahead = forward.cost() <= backward.cost();
    Wave<Space>& mover = ahead ? forward : backward;
    const Wave<Space>& other = ahead ? backward : forward;
    if (budget.attempt(least_allowance + other.cost(), [&] { mover.advance(); }) &&
        mover.frontier().intersects(other.seen()))
      return true;
  }
  return false;
}

/// A shortest path from where a forward wave starts to the target, inside `within`, as the wave is. Empty if there is
/// none.
template <class Space, class Set = typename Space::Set>
Path<Set> shortest_path(Space& space, Wave<Space>& forward, const typename Space::Set& target, const Set& within) {
  // Where a space has a search of its own, the waves run only if there is no path, to show how far they come.
  if constexpr (requires { space.shortest_path(target, target, within); }) {
    if (Path<Set> path = space.shortest_path(forward.start(), target, within); !path.states.empty()) return path;
  }
  Wave<Space> backward(space, Direction::Backward, target, within);
  if (!meet(forward, backward, space.budget())) return {};
  Path<Set> path = forward.retrace(backward.seen());
  std::ranges::reverse(path.states);
  path.append(backward.retrace(path.states.back()));
  return path;
}

template <StateSpace Space, class Set = typename Space::Set>
Path<Set> shortest_path(Space& space, const Set& from, const Set& target, const Set& within) {
  Wave<Space> forward(space, Direction::Forward, from, within);
  return shortest_path(space, forward, target, within);
}

}  // namespace quia::fixpoint
