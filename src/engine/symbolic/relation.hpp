#pragma once

#include <memory>

#include "engine/symbolic/clusters.hpp"

namespace quia::symbolic {

/// The steps of one event, as a conjunction of clusters whose variables are quantified as early as they can be
/// (Burch, Clarke and Long, VLSI 1991). Variables that it does not write are left alone, and cost nothing.
///
/// Few large clusters are usually best, but sometimes many small ones win by far. So both are kept, and when images
/// are costly the one not in use is given a try now and then.
class Relation {
 public:
  Relation(Diagrams& diagrams, const std::vector<Bdd>& conjuncts, std::vector<dd::Variable> writes);

  /// The same steps with more conditions, which may write more variables. They may read only observed inputs.
  [[nodiscard]] Relation with(const std::vector<Bdd>& conjuncts,
                              const std::vector<dd::Variable>& more_writes = {}) const;
  /// The same steps, but only from states in the gate. The relation remembers that it is a local one behind a gate.
  [[nodiscard]] Relation behind(const Bdd& gate) const;
  [[nodiscard]] const Bdd& gate() const { return gate_; }
  [[nodiscard]] Relation& ungated() const { return *ungated_; }
  /// Simplifies the clusters, so that they are right only for steps from `care`.
  void simplify(const Bdd& care);

  Bdd successors(const Bdd& states) { return image(states, true); }
  Bdd predecessors(const Bdd& states) { return image(states, false); }

  /// The relation as one diagram, if it is one.
  std::optional<dd::EventGroup::Event> whole(bool forward);

  [[nodiscard]] bool is_empty() const { return clusters_[coarse].front().diagram.empty(); }
  [[nodiscard]] const std::vector<dd::Variable>& writes() const { return writes_; }
  [[nodiscard]] std::vector<dd::Variable> reads() const;
  /// Whether no step changes the state.
  [[nodiscard]] bool is_idle() const { return writes_.empty(); }

 private:
  enum Grain : std::uint8_t { coarse, fine };
  struct Way {
    std::array<std::vector<Stage>, 2> stages;  // by grain; made when first needed
    Grain grain = coarse;
    Budget::Work since_trial = 0;
    Budget::Work patience = 0;
  };

  const std::vector<Stage>& stages_for(bool forward, Grain grain);
  Bdd image(const Bdd& states, bool forward);
  Bdd image(const Bdd& states, bool forward, Grain grain);

  Diagrams* diagrams_;
  Bdd gate_;
  std::shared_ptr<Relation> ungated_;
  std::array<std::vector<Cluster>, 2> clusters_;  // by grain; there are no fine ones if one coarse one is enough
  std::vector<dd::Variable> writes_;
  std::array<Way, 2> ways_;  // backward, forward
  Bdd written_;              // the cube of the next copies
};

}  // namespace quia::symbolic
