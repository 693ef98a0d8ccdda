#pragma once

#include "base/graph.hpp"
#include "engine/timed/stepper.hpp"
#include "zone/sieve.hpp"

namespace quia::timed {

/// Symbolic states, listed by their discrete part. Equal zones are kept once.
/// Where a judge is asked for, it compares under the limits of the discrete state.
class Store {
 public:
  struct Node {
    std::uint32_t state;
    std::uint32_t zone;
    /// The one before it in its state's list.
    StateId older;
  };

  Sequences states;
  Sequences zones;
  Growing<Node> nodes;

  /// The number, and whether it is new.
  std::pair<std::uint32_t, bool> add_state(Sequences::Words key, std::uint32_t hash) {
    const auto added = states.add(key, hash);
    if (added.second) lists_.push_back({});
    return added;
  }
  /// With `dropped`, the nodes that it simulates leave the state's list, and are added there.
  StateId add(std::uint32_t state, const Symbolic& symbolic, const zone::Workbench& judge,
              std::vector<StateId>* dropped = nullptr);

  /// The newest node from `oldest` on that simulates the zone and passes the test, or no_state.
  template <class Test>
  StateId find_cover(std::uint32_t state, zone::Zone zone, StateId oldest, const zone::Workbench& judge,
                     const Test& test) const {
    const List list = lists_[state];
    if (list.size < sieved) {
      for (StateId node = list.newest; node != no_state && node >= oldest; node = nodes[node].older) {
        if (judge.covers(zone_of(node), zone) && test(node)) return node;
      }
      return no_state;
    }
    const zone::Sieve& sieve = sieves_[list.newest];
    const std::vector<StateId>& members = sieve.members();
    std::size_t first = oldest == 0 ? 0 : members.size();
    while (first > 0 && members[first - 1] >= oldest) --first;
    if (first == members.size()) return no_state;
    const zone::Signature own = sieve.sign(zone, judge);
    for (std::size_t place = members.size(); (place = sieve.last_above(own, first, place)) != SIZE_MAX;) {
      if (judge.covers(zone_of(members[place]), zone) && test(members[place])) return members[place];
    }
    return no_state;
  }
  [[nodiscard]] zone::Zone zone_of(StateId node) const { return zones[nodes[node].zone].data(); }

  /// Valid until the next addition.
  Symbolic operator[](StateId node) const {
    return {states[nodes[node].state], meta_of_.empty() ? Sequences::Words{} : metas_[meta_of_[node]],
            zones[nodes[node].zone]};
  }

 private:
  /// A list that has once been this long is a sieve.
  static constexpr std::uint32_t sieved = 32;

  struct List {
    /// Or else the number of its sieve, and the size at which that is made again.
    StateId newest = no_state;
    std::uint32_t size = 0;
  };

  void make_sieve(List& list, const std::vector<StateId>& members, const Symbolic& symbolic,
                  const zone::Workbench& judge);

  Growing<List> lists_;
  std::deque<zone::Sieve> sieves_;
  Sequences metas_;
  Growing<std::uint32_t> meta_of_;
};

/// A symbolic state that owns its words, and so outlasts additions to the store or a further step.
class Kept {
 public:
  const Symbolic& hold(const Symbolic& state) {
    words_.clear();
    for (const Sequences::Words part : {state.key, state.meta, state.zone})
      words_.insert(words_.end(), part.begin(), part.end());
    words_.resize(words_.size() + zone::slack);
    const Sequences::Words all = words_;
    return state_ = {all.first(state.key.size()), all.subspan(state.key.size(), state.meta.size()),
                     all.subspan(state.key.size() + state.meta.size(), state.zone.size())};
  }

 private:
  std::vector<std::uint32_t> words_;
  Symbolic state_;
};

}  // namespace quia::timed
