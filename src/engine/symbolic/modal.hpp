#pragma once

#include <map>

#include "engine/symbolic/space.hpp"
#include "logic/modal.hpp"

namespace quia::symbolic {

/// The mu-calculus by nested iteration (Emerson and Lei, LICS 1986), a block at a time. A star is saturated.
class ModalSolver {
 public:
  using Id = Modal::Id;

  ModalSolver(const Space& space, const Formula& modal, const fixpoint::Where<Bdd>& where);

  [[nodiscard]] const Bdd& holds() const { return values_[root_]; }
  /// A shortest path from a failing state to where a leaf or a diamond fails, or else only that state.
  fixpoint::Path<Bdd> refutation(const Bdd& failing);

 private:
  Space& steps_of(Id node);
  Bdd before(Id step, const Bdd& states, bool repeatedly);
  Bdd value(Id node, HashMap<Id, Bdd>& known);
  Bdd unfolded(Id fixpoint);
  void iterate(std::span<const Id> fixpoints);

  const Space& space_;
  const Modal& modal_;
  Id root_;
  std::vector<Bdd> values_;  // valid for what is solved, and for the fixpoints that are being solved
  std::map<EventSet, Space> steps_;
};

}  // namespace quia::symbolic
