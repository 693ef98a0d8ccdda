#pragma once

#include <numeric>

#include "engine/fixpoint/search.hpp"

namespace quia::fixpoint {

/// The states that start a fair path inside the set: Emerson and Lei's fixpoint, with the trimming of
/// Fisler, Fraer, Kamhi, Vardi and Yang (TACAS 2001).
template <StateSpace Space, class Set = typename Space::Set>
Set fairly_lasting(Space& space, Set states) {
  const std::size_t count = space.justice_count();
  if (count == 0) return space.lasting(states);
  for (std::size_t justice = 0, unchanged = 0; unchanged < count && !states.empty(); justice = (justice + 1) % count) {
    const Set kept = space.ancestors(states & space.just_predecessors(justice, states), states);
    unchanged = kept == states ? unchanged + 1 : 0;
    states = unchanged == 0 && justice + 1 == count ? space.lasting(kept) : kept;
  }
  return states;
}

/// Builds a short fair lasso (after Clarke, Grumberg, McMillan and Zhao, DAC 1995): visit the nearest unmet justice
/// condition until all are met, and return; if there is no way back, start again from deeper down.
template <StateSpace Space>
class LassoSearch {
 public:
  using Set = typename Space::Set;

  /// Every state of `region` starts a fair path inside it.
  LassoSearch(Space& space, Set region) : space_(space), region_(std::move(region)) {
    for (std::size_t justice = 0; justice < space.justice_count(); ++justice) {
      ready_.push_back(region_ & space.just_predecessors(justice, region_));
    }
  }

  /// `from` meets the region.
  Path<Set> from(const Set& start) {
    Set anchor = space_.pick(start & region_, space_.none());
    Path<Set> cycle;
    while (!close_cycle(anchor, cycle)) {
    }
    // The cycle may pass closer to the start than where it was begun.
    Set on_cycle = space_.none();
    for (const auto& state : cycle.states) on_cycle |= state;
    Path<Set> lasso = shortest_path(space_, start, on_cycle, region_);
    cycle.states.pop_back();
    cycle.duties.resize(cycle.states.size());
    const auto entry = std::ranges::find(cycle.states, lasso.states.back()) - cycle.states.begin();
    std::rotate(cycle.states.begin(), cycle.states.begin() + entry, cycle.states.end());
    std::rotate(cycle.duties.begin(), cycle.duties.begin() + entry, cycle.duties.end());
    cycle.states.push_back(cycle.states.front());
    cycle.loop = 0;
    lasso.append(cycle);
    lasso.duties.resize(lasso.states.size());
    for (std::optional<Duty>& duty : lasso.duties) duty = duty.value_or(space_.duty(std::nullopt, start));
    return lasso;
  }

 private:
  /// On failure, moves the anchor to a state from which the old one cannot be reached.
  bool close_cycle(Set& anchor, Path<Set>& cycle) {
    std::vector<std::size_t> unmet(ready_.size());
    std::iota(unmet.begin(), unmet.end(), 0);
    cycle = {};
    Set options = anchor;
    do {
      Set wanted = unmet.empty() ? region_ : space_.none();
      for (const std::size_t justice : unmet) wanted = wanted | ready_[justice];
      for (auto& state : shortest_path(space_, options, wanted, region_).states)
        cycle.states.push_back(std::move(state));
      cycle.duties.resize(cycle.states.size());
      options = best_step(cycle.states.back(), unmet, cycle.duties.back());
    } while (!unmet.empty());

    // A cycle through the first state that had a duty is as good as one through the anchor, and shorter.
    const auto is_ready = [&](const auto& state) {
      return ready_.empty() || std::ranges::any_of(ready_, [&](const Set& each) { return state.intersects(each); });
    };
    const auto idle = std::ranges::find_if(cycle.states, is_ready) - cycle.states.begin();
    cycle.states.erase(cycle.states.begin(), cycle.states.begin() + idle);
    cycle.duties.erase(cycle.duties.begin(), cycle.duties.begin() + idle);

    Wave<Space> onward(space_, Direction::Forward, options, region_);
    const Path<Set> back = shortest_path(space_, onward, cycle.states.front(), region_);
    if (back.states.empty()) anchor = space_.pick(onward.frontier(), anchor);
    cycle.states.insert(cycle.states.end(), back.states.begin(), back.states.end());
    return !back.states.empty();
  }

  /// The successors by steps that meet as many of the conditions as are easily had together. Those are struck off.
  Set best_step(const Set& state, std::vector<std::size_t>& unmet, std::optional<Duty>& duty) {
    Set options = space_.successors(state) & region_;
    std::erase_if(unmet, [&](std::size_t justice) {
      const bool settled = space_.is_settled_by_states(justice);
      if ((duty && !settled) || !ready_[justice].intersects(state)) return false;
      const Set narrowed = options & space_.just_successors(justice, state);
      if (narrowed.empty()) return false;
      options = narrowed;
      if (!settled) duty = space_.duty(justice, state);
      return true;
    });
    return options;
  }

  Space& space_;
  Set region_;
  std::vector<Set> ready_;  // by condition: where a step that meets it starts
};

}  // namespace quia::fixpoint
