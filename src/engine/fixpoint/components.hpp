#pragma once

#include "engine/fixpoint/state_space.hpp"

/// Strongly connected components, as sets.
namespace quia::fixpoint {

/// Shrinks a closed set to a smaller closed one with the same attractors. A state that can enter a trap, and is not in
/// it, is in no attractor; the traps tried are those in which a bit keeps one value. This is a form of
/// transition-guided reduction (Beneš, Brim, Pastva and Šafránek, CAV 2021). Cheap traps go first, since they make the
/// others cheap.
template <StateSpace Space, class Set = typename Space::Set>
Set trimmed_to_attractors(Space& space, Set region, const std::vector<Set>& bits) {
  std::vector<Set> waiting;
  for (const Set& bit : bits) waiting.insert(waiting.end(), {bit, space.universe() - bit});
  for (Budget::Work allowance = 1 << 14; !waiting.empty();) {
    const Set before = region;
    std::erase_if(waiting, [&](const Set& side) {
      return space.budget().attempt(allowance, [&] {
        const Set trap = region - space.ancestors(region - side, region);
        region = (region - space.ancestors(trap, region)) | trap;
      });
    });
    if (region == before || waiting.size() < bits.size() / 4) allowance *= 4;
  }
  return region;
}

/// One state of each attractor of a closed set, without visiting the attractors one by one. `bits` tell a state from
/// all that it can reach. A candidate is dropped if it can reach one that differs from it in a bit: that never drops
/// the last candidate of an attractor, and leaves no candidate that can reach another.
template <StateSpace Space, class Set = typename Space::Set>
Set attractor_representatives(Space& space, const Set& closed, const std::vector<Set>& bits) {
  const Set region = trimmed_to_attractors(space, closed, bits);
  Set candidates = region;
  for (const Set& bit : bits) {
    if (!space.successors(region & bit).intersects(region - bit) && !space.successors(region - bit).intersects(bit))
      continue;
    candidates = candidates - (space.ancestors(candidates - bit, region) & bit);
    candidates = candidates - (space.ancestors(candidates & bit, region) - bit);
  }
  return candidates;
}

/// The states on or between cycles inside a set. A dead end's repetition is no cycle.
template <StateSpace Space, class Set = typename Space::Set>
Set hull(Space& space, const Set& states, const Set& dead_ends) {
  Set kept = space.lasting(states - dead_ends);
  for (Set before = space.none(); before != kept;) kept = (before = kept) & space.successors(kept);
  return kept;
}

/// The components with two states or more inside a set, but no more than `most` of them (Xie and Beerel, 2000).
template <StateSpace Space, class Set = typename Space::Set>
std::vector<Set> cyclic_components(Space& space, const Set& states, const Set& dead_ends, std::size_t most) {
  std::vector<Set> found;
  for (std::vector<Set> pending{states}; !pending.empty() && found.size() < most;) {
    const Set region = hull(space, pending.back(), dead_ends);
    pending.pop_back();
    if (region.empty()) continue;
    const Set pivot = space.pick(region, space.none());
    const Set future = space.descendants(pivot, region);
    const Set component = space.ancestors(pivot, future);
    if (component != pivot) found.push_back(component);
    pending.insert(pending.end(), {region - future, future - component});
  }
  return found;
}

}  // namespace quia::fixpoint
