#pragma once

#include "explain/causes/arena.hpp"

namespace quia::causes {

/// A deterministic automaton that runs on the arena's words and accepts those that qualify: they end in the effect
/// whichever way they are run, and no padding of them can end both inside and outside it. The causes are its
/// subword-minimal words.
struct Language {
  Language(const Arena& arena, Budget& budget);

  std::shared_ptr<const Graph> graph;
  /// For each initial state of the arena.
  std::vector<StateId> starts;
  BitSet accepting;
  /// Where every run of the word ends outside the effect.
  BitSet outside;
  /// To an accepting state.
  LargeVector<StateId> distances;
  /// A shortest word that can end both inside and outside the effect, with the initial state as its start.
  std::optional<Route> doubtful;

  [[nodiscard]] StateId after(StateId state, LabelId label) const {
    const std::span<const Arc> arcs = graph->out(state, label);
    return arcs.empty() ? no_state : arcs.front().state;
  }
};

/// A run of the word that ends in the effect. It also gives the first step at which that run is past all chance of
/// ending outside, if it had one.
std::pair<Route, std::optional<std::size_t>> run_into_effect(const Arena& arena, StateId start,
                                                             const std::vector<LabelId>& word);

}  // namespace quia::causes
