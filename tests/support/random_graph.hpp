#pragma once

#include <set>

#include "support/support.hpp"

namespace quia::test {

/// A small labelled transition system whose labels are single letters, where `t` is silent. State 0 is initial.
struct RandomGraph {
  struct Edge {
    int from;
    char label;
    int to;
  };

  using States = std::set<int>;

  /// Each state has each label at most `most` times.
  RandomGraph(Dice& dice, const std::string& labels, int most, int largest = 7);

  int size;
  std::vector<Edge> edges;

  [[nodiscard]] States all() const;
  [[nodiscard]] States after(const States& states, char label) const;
  /// By any number of steps with these labels.
  [[nodiscard]] States closure(States states, const std::string& labels) const;
  [[nodiscard]] std::string aut() const;
  [[nodiscard]] Model model() const { return Model::from_text("m.aut", aut()); }
  /// The same as rules over a variable `id`, and a bit that flips so that a loop changes the state too.
  [[nodiscard]] Model rules() const;
};

}  // namespace quia::test
