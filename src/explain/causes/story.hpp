#pragma once

#include "base/sequences.hpp"
#include "explain/causes/language.hpp"

namespace quia::causes {

/// A partial order of occurrences, which stands for its linearisations. Occurrences of one label are always ordered.
struct Story {
  /// One of the linearisations.
  std::vector<LabelId> events;
  /// By occurrence: those that come directly before it.
  std::vector<std::vector<std::uint32_t>> before;

  /// The word alone.
  static Story chain(const std::vector<LabelId>& word);
  /// The same for any two that have the same linearisations.
  [[nodiscard]] std::vector<std::uint32_t> key() const;

  /// Whether the occurrence can come next, after those whose bits are set.
  [[nodiscard]] bool is_ready(std::uint32_t occurrence, Sequences::Words done, std::size_t offset = 0) const {
    return !has_bit(done, offset + occurrence) &&
           std::ranges::all_of(before[occurrence], [&](std::uint32_t each) { return has_bit(done, offset + each); });
  }
};

/// A shortest accepted word that holds no linearisation of a known story as a subword. If those are all causes, so is
/// it.
std::optional<std::vector<LabelId>> next_cause(const Language& language, StateId start, const std::vector<Story>& known,
                                               Budget& budget);

/// Drops from a cause as much order as can go while every linearisation is still a new cause. All shorter causes are
/// known. It takes no more than the allowance.
Story generalised(const std::vector<LabelId>& word, const Language& language, StateId start,
                  const std::vector<Story>& known, Budget& budget, Budget::Work allowance);

/// Where a story's linearisations lead in a graph, without listing them. An arc's label is an occurrence.
struct Lattice {
  Lattice(const Story& story, const Graph& states, StateId start, Budget& budget);

  Graph graph;
  /// For each node: the bits of what has occurred, and last the state. Nodes with fewer bits come first.
  Sequences nodes;
};

}  // namespace quia::causes
