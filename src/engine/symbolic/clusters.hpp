#pragma once

#include "engine/symbolic/diagrams.hpp"

namespace quia::symbolic {

/// One conjunct of a partitioned relation.
struct Cluster {
  Bdd diagram;
  std::vector<dd::Copy> support;
  std::size_t size;

  static Cluster of(Bdd diagram, dd::Manager& manager);
};

/// The size up to which one diagram is better than two.
constexpr std::size_t largest_cluster = 5000;

/// The same conjunction in fewer clusters, none grown beyond `limit` nodes. It has at least one. An input that is
/// left in a single cluster, and that no property observes, is quantified for good.
std::vector<Cluster> merged(std::vector<Cluster> clusters, std::size_t limit, Diagrams& diagrams);

/// One step of an image: conjoin the diagram, and quantify the cube.
struct Stage {
  Bdd diagram;
  Bdd cube;
};

/// An order for the clusters in which each variable is quantified as early as it can be. Inputs go, and so does the
/// current copy of each written variable for successors, or its next copy for predecessors.
std::vector<Stage> scheduled(const std::vector<Cluster>& clusters, const std::vector<dd::Variable>& writes,
                             bool forward, Diagrams& diagrams);

}  // namespace quia::symbolic
