#pragma once

/// Sets of events on which an effect hangs.

#include "explain/causes/arena.hpp"
#include "quia/causes.hpp"

namespace quia::causes {

/// The faults of each label, or of each of the listing's states.
using Naming = std::vector<EventNames>;

/// The minimal sets of names without which no start reaches the effect. Each label has one name.
EventSets removal_sets(const Arena& arena, std::span<const StateId> starts, const std::vector<std::string>& names,
                       std::size_t most, Budget& budget);

/// The minimal sets of faults with which some start reaches it. `by_state` may be empty.
EventSets cut_sets(const Arena& arena, std::span<const StateId> starts, const Naming& by_label, const Naming& by_state,
                   Budget& budget);

/// The minimal ones among the sets of either family, or else among the unions of one from each. At most `most`.
EventSets combined(const EventSets& a, const EventSets& b, bool unions, std::size_t most);

constexpr std::size_t most_cut_sets = 10'000;

}  // namespace quia::causes
