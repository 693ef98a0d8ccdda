#include "engine/timed/store.hpp"

namespace quia::timed {

void Store::make_sieve(List& list, const std::vector<StateId>& members, const Symbolic& symbolic,
                       const zone::Workbench& judge) {
  constexpr std::size_t most_sampled = 16;
  constexpr std::uint32_t growth = 4;
  std::vector<zone::Zone> sample;
  for (std::size_t index = 0; index < most_sampled; ++index)
    sample.push_back(zone_of(members[index * members.size() / most_sampled]));
  zone::Sieve sieve(sample, symbolic.limits, judge);
  for (const StateId node : members) sieve.add(node, sieve.sign(zone_of(node), judge));
  list.size = static_cast<std::uint32_t>(members.size()) * growth;
  if (members.size() > sieved) {
    sieves_[list.newest] = std::move(sieve);
  } else {
    list.newest = static_cast<StateId>(sieves_.size());
    sieves_.push_back(std::move(sieve));
  }
}

StateId Store::add(std::uint32_t state, const Symbolic& symbolic, const zone::Workbench& judge,
                   std::vector<StateId>* dropped) {
  const auto node = static_cast<StateId>(nodes.size());
  if (node == no_state / 8) throw LimitReached("there are too many zones to list");
  nodes.push_back({state, zones.add(symbolic.zone).first, no_state});
  if (!symbolic.meta.empty()) meta_of_.push_back(metas_.add(symbolic.meta).first);
  const auto drops = [&](StateId other) {
    const bool covers = judge.covers(symbolic.zone.data(), zone_of(other));
    if (covers) dropped->push_back(other);
    return covers;
  };
  List& list = lists_[state];
  if (list.size >= sieved) {
    zone::Sieve& sieve = sieves_[list.newest];
    const zone::Signature own = sieve.sign(symbolic.zone.data(), judge);
    if (dropped != nullptr) sieve.drop_below(own, drops);
    sieve.add(node, own);
    if (sieve.members().size() == list.size) make_sieve(list, sieve.members(), symbolic, judge);
    return node;
  }
  for (StateId* next = &list.newest; dropped != nullptr && *next != no_state;) {
    if (drops(*next)) {
      *next = nodes[*next].older;
      --list.size;
    } else {
      next = &nodes[*next].older;
    }
  }
  nodes[node].older = std::exchange(list.newest, node);
  if (++list.size < sieved) return node;
  std::vector<StateId> members;
  for (StateId each = node; each != no_state; each = nodes[each].older) members.insert(members.begin(), each);
  make_sieve(list, members, symbolic, judge);
  return node;
}

}  // namespace quia::timed
