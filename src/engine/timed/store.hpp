#pragma once

#include "base/graph.hpp"
#include "engine/timed/stepper.hpp"

namespace quia::timed {

/// Symbolic states, listed by their discrete part. Equal zones are kept once.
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
  /// By state.
  Growing<StateId> newest;

  std::uint32_t add_state(Sequences::Words key, std::uint32_t hash) {
    const auto [state, fresh] = states.add(key, hash);
    if (fresh) newest.push_back(no_state);
    return state;
  }

  StateId add(std::uint32_t state, const Symbolic& symbolic) {
    const auto node = static_cast<StateId>(nodes.size());
    if (node == no_state / 2) throw LimitReached("there are too many zones to list");
    nodes.push_back({state, zones.add(symbolic.zone).first, std::exchange(newest[state], node)});
    if (!symbolic.meta.empty()) meta_of_.push_back(metas_.add(symbolic.meta).first);
    return node;
  }

  [[nodiscard]] zone::Zone zone_of(StateId node) const { return zones[nodes[node].zone].data(); }

  /// Valid until the next addition.
  Symbolic operator[](StateId node) const {
    return {states[nodes[node].state], meta_of_.empty() ? Sequences::Words{} : metas_[meta_of_[node]],
            zones[nodes[node].zone]};
  }

 private:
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
