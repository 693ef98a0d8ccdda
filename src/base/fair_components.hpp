#pragma once

#include "base/graph.hpp"

namespace quia {

/// The strongly connected components of a graph in which one cycle meets each of some conditions on labels.
class FairComponents {
 public:
  using Meets = std::function<bool(LabelId, std::size_t condition)>;

  FairComponents(const Graph& graph, std::size_t conditions, Budget& budget, Meets meets);

  [[nodiscard]] const BitSet& states() const { return states_; }
  /// Adds a short such cycle to a route that ends in one of those states.
  [[nodiscard]] Route loop_from(Route route, Budget& budget) const;

 private:
  /// One further condition is met by every arc.
  [[nodiscard]] bool counts(Arc arc, std::size_t condition) const {
    return condition == conditions_ || meets_(arc.label, condition);
  }

  const Graph& graph_;
  std::size_t conditions_;
  Meets meets_;
  std::vector<StateId> components_;
  BitSet states_;
};

}  // namespace quia
