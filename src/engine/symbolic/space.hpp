#pragma once

#include "engine/fixpoint/state_space.hpp"
#include "engine/symbolic/relation.hpp"
#include "monitor/monitor.hpp"

namespace quia::symbolic {

/// A machine's states as decision diagrams: a model of fixpoint::StateSpace.
class Space {
 public:
  using Set = Bdd;

  Space(Diagrams& diagrams, const Machine& machine);

  /// The product with a monitor.
  [[nodiscard]] Space beside(const Monitor& monitor) const;
  /// The same steps, with these justice conditions instead.
  [[nodiscard]] Space with_justice(const std::vector<Lit>& justice) const;
  /// Shrinks the universe to a set that holds the reachable states and is closed under successors.
  void confine(const Bdd& universe);

  [[nodiscard]] Bdd none() const { return manager().constant(false); }
  [[nodiscard]] const Bdd& universe() const { return universe_; }
  [[nodiscard]] const Bdd& initial() const { return initial_; }
  Bdd satisfying(Expr atom) { return universe_ & diagrams_->build(diagrams_->encoding().predicate(atom)); }
  Bdd successors(const Bdd& states) { return successors(events_, states); }
  Bdd predecessors(const Bdd& states) { return predecessors(events_, states); }
  Bdd descendants(const Bdd& states, const Bdd& within);
  Bdd ancestors(const Bdd& states, const Bdd& within);
  Bdd lasting(Bdd states);

  [[nodiscard]] std::size_t justice_count() const { return justice_.size(); }
  Bdd just_successors(std::size_t justice, const Bdd& states);
  Bdd just_predecessors(std::size_t justice, const Bdd& states);
  [[nodiscard]] bool is_settled_by_states(std::size_t justice) const { return !justice_[justice].reads_inputs; }
  [[nodiscard]] Lit justice_condition(std::size_t justice) const { return justice_[justice].condition; }

  [[nodiscard]] Bdd pick(const Bdd& states, const Bdd& near) const;
  [[nodiscard]] Bdd between(const Bdd& least, const Bdd& most) const;
  [[nodiscard]] std::size_t weight(const Bdd& states) const { return manager().size(states); }
  [[nodiscard]] bool is_total() const { return total_; }
  [[nodiscard]] Budget& budget() const { return manager().budget(); }

  std::vector<Relation>& events() { return events_; }
  /// Whether more than one event changes the state.
  [[nodiscard]] bool is_interleaved() const;
  /// Adds to `reached` all that is joined to it inside `within`. If that is abandoned, what was found stays.
  void close(Bdd& reached, const Bdd& within, bool forward);
  [[nodiscard]] Integer count(const Bdd& states) const { return manager().count(states, variables_); }
  [[nodiscard]] const std::vector<dd::Variable>& variables() const { return variables_; }
  /// The value of each variable in a single state.
  [[nodiscard]] std::vector<bool> values(const Bdd& state) const;
  [[nodiscard]] Diagrams& diagrams() const { return *diagrams_; }

 private:
  struct Justice {
    Lit condition;
    bool reads_inputs = false;
    bool reads_step = false;
    /// Made when first needed: the states that meet it, or if it reads the step, the steps that do.
    Bdd states;
    std::optional<std::vector<Relation>> steps;
  };

  [[nodiscard]] dd::Manager& manager() const { return diagrams_->manager(); }
  void add_justice(const std::vector<Lit>& conditions);
  /// A set that agrees with this one inside the universe, and so has the same predecessors there.
  [[nodiscard]] Bdd simplified(const Bdd& states) const;
  Justice& prepared(std::size_t justice);
  Bdd successors(std::vector<Relation>& events, const Bdd& states) const;
  Bdd predecessors(std::vector<Relation>& events, const Bdd& states) const;

  Diagrams* diagrams_;
  std::vector<dd::Variable> variables_;
  std::vector<Relation> events_;
  std::vector<Justice> justice_;
  Bdd initial_;
  Bdd universe_;
  bool total_;
};

static_assert(fixpoint::StateSpace<Space>);

}  // namespace quia::symbolic
