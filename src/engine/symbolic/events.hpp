#pragma once

#include "engine/symbolic/relation.hpp"

namespace quia::symbolic {

/// The union of several relations. If they interleave, those that are single diagrams are applied in one sweep.
class Events {
 public:
  Events(dd::Manager& manager, std::vector<Relation> relations);

  [[nodiscard]] const std::vector<Relation>& relations() const { return relations_; }
  /// Whether more than one changes the state.
  [[nodiscard]] bool is_interleaved() const { return interleaved_; }

  Bdd apply(std::size_t event, const Bdd& states, bool forward);
  Bdd step(const Bdd& states, bool forward);
  /// For interleaved relations: adds to `reached` all that they join to it inside `within`. If that is abandoned,
  /// what was found stays.
  void saturate(Bdd& reached, const Bdd& within, bool forward);

 private:
  struct Plan {
    dd::EventGroup swept;
    std::vector<std::size_t> others;
  };

  Plan& plan(bool forward);

  dd::Manager* manager_;
  std::vector<Relation> relations_;
  bool interleaved_;
  std::array<std::optional<Plan>, 2> plans_;
};

}  // namespace quia::symbolic
