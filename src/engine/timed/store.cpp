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
  for (const StateId node : members) sieve.members.push_back({sieve.sign(zone_of(node), judge), node});
  list.size = static_cast<std::uint32_t>(members.size()) * growth;
  if (members.size() > sieved) {
    sieves_[list.newest] = std::move(sieve);
  } else {
    list.newest = static_cast<StateId>(sieves_.size());
    sieves_.push_back(std::move(sieve));
  }
}

StateId Store::add(std::uint32_t state, const Symbolic& symbolic, const zone::Workbench& judge) {
  const auto node = static_cast<StateId>(nodes.size());
  if (node == no_state / 8) throw LimitReached("there are too many zones to list");
  List& list = lists_[state];
  nodes.push_back({state, zones.add(symbolic.zone).first, list.newest});
  if (!symbolic.meta.empty()) meta_of_.push_back(metas_.add(symbolic.meta).first);
  std::vector<StateId> members;
  if (list.size >= sieved) {
    zone::Sieve& sieve = sieves_[list.newest];
    sieve.members.push_back({sieve.sign(symbolic.zone.data(), judge), node});
    if (sieve.members.size() < list.size) return node;
    for (const zone::Sieve::Member& member : sieve.members) members.push_back(member.number);
  } else {
    list.newest = node;
    if (++list.size < sieved) return node;
    for (StateId each = node; each != no_state; each = nodes[each].older) members.insert(members.begin(), each);
  }
  make_sieve(list, members, symbolic, judge);
  return node;
}

void Store::drop_covered(std::uint32_t state, zone::Zone zone, const zone::Workbench& judge,
                         std::vector<StateId>& dropped) {
  const auto drops = [&](StateId node) {
    const bool covers = judge.covers(zone, zone_of(node));
    if (covers) dropped.push_back(node);
    return covers;
  };
  List& list = lists_[state];
  if (list.size >= sieved) {
    zone::Sieve& sieve = sieves_[list.newest];
    const zone::Signature own = sieve.sign(zone, judge);
    std::erase_if(sieve.members, [&](const zone::Sieve::Member& each) {
      return zone::Sieve::may_cover(own, each.signature) && drops(each.number);
    });
    return;
  }
  for (StateId* next = &list.newest; *next != no_state;) {
    if (drops(*next)) {
      *next = nodes[*next].older;
      --list.size;
    } else {
      next = &nodes[*next].older;
    }
  }
}

}  // namespace quia::timed
