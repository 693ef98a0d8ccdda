#pragma once

#include "engine/fixpoint/state_space.hpp"
#include "engine/symbolic/events.hpp"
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
  /// A view in which only these states count, for describing subsets of them. It is of no use for images.
  [[nodiscard]] Space among(const Bdd& states) const {
    Space view = *this;
    view.universe_ = states;
    return view;
  }
  /// Shrinks the universe to a set that holds the reachable states and is closed under successors.
  void confine(const Bdd& universe);

  [[nodiscard]] Bdd none() const { return manager().constant(false); }
  [[nodiscard]] const Bdd& universe() const { return universe_; }
  [[nodiscard]] const Bdd& initial() const { return initial_; }
  Bdd satisfying(Expr atom) { return universe_ & diagrams_->build(diagrams_->encoding().predicate(atom)); }
  [[nodiscard]] Bdd satisfying(const Formula& modal, const fixpoint::Where<Bdd>& where) const;
  Bdd successors(const Bdd& states) { return events_.step(states, true); }
  Bdd predecessors(const Bdd& states) { return predecessors(events_, states); }
  Bdd descendants(const Bdd& states, const Bdd& within);
  Bdd ancestors(const Bdd& states, const Bdd& within);
  Bdd lasting(const Bdd& states);

  [[nodiscard]] std::size_t justice_count() const { return justice_.size(); }
  Bdd just_successors(std::size_t justice, const Bdd& states);
  Bdd just_predecessors(std::size_t justice, const Bdd& states);
  [[nodiscard]] bool is_settled_by_states(std::size_t justice) const { return !justice_[justice].reads_inputs; }
  [[nodiscard]] fixpoint::Duty duty(std::optional<std::size_t> justice, const Bdd& state) const;

  [[nodiscard]] Space restricted(const EventSet& events, Expr can_move) const;
  [[nodiscard]] Space without(const EventSet& events) const;
  void require(const Bdd& states, const EventSet& events);

  /// The states with no successor but, where runs may end, themselves.
  Bdd dead_ends();
  /// Whether a single state is a dead end that repeats.
  bool repeats(const Bdd& state) { return stuck_ && stuck_->predecessors(state).intersects(state); }
  /// The successors by one event.
  Bdd successors_by(std::size_t event, const Bdd& states) { return events_.apply(event, states, true); }
  Bdd predecessors_by(std::size_t event, const Bdd& states) { return events_.apply(event, states, false) & universe_; }

  [[nodiscard]] Bdd pick(const Bdd& states, const Bdd& near) const;
  [[nodiscard]] Bdd between(const Bdd& least, const Bdd& most) const;
  [[nodiscard]] std::size_t weight(const Bdd& states) const { return manager().size(states); }
  [[nodiscard]] bool is_total() const { return total_; }
  [[nodiscard]] Budget& budget() const { return manager().budget(); }

  /// Whether more than one event changes the state.
  [[nodiscard]] bool is_interleaved() const { return events_.is_interleaved(); }
  /// Adds to `reached` all that is joined to it inside `within`. If that is abandoned, what was found stays.
  void close(Bdd& reached, const Bdd& within, bool forward);
  [[nodiscard]] Integer count(const Bdd& states) const { return manager().count(states, variables_); }
  [[nodiscard]] const std::vector<dd::Variable>& variables() const { return variables_; }
  /// For each bit that can change, where it is set. A bit comes before those that it affects.
  [[nodiscard]] std::vector<Bdd> bit_sets() const;
  /// The value of each variable in a single state.
  [[nodiscard]] std::vector<bool> values(const Bdd& state) const;
  [[nodiscard]] Diagrams& diagrams() const { return *diagrams_; }

 private:
  struct Justice {
    Lit condition;
    bool reads_inputs = false;
    bool reads_step = false;
    /// If not empty, the events that `condition` stands for.
    EventSet events;
    /// A step meets it by starting in one of the states, or by being one of the steps. They are made when first needed.
    Bdd states;
    std::optional<Events> steps;
  };

  [[nodiscard]] dd::Manager& manager() const { return diagrams_->manager(); }
  void add_justice(const std::vector<Lit>& conditions);
  /// A set that agrees with this one inside the universe, and so has the same predecessors there.
  [[nodiscard]] Bdd simplified(const Bdd& states) const;
  Justice& prepared(std::size_t justice);
  Bdd predecessors(Events& events, const Bdd& states) const {
    return events.step(simplified(states), false) & universe_;
  }
  void peel(Bdd& states);
  void set_events(std::vector<Relation> relations);
  Lit fires(const EventSet& events) const;
  Relation stuck_unless(Expr can_move) const;
  [[nodiscard]] Relation never() const { return {*diagrams_, {none()}, {}}; }

  Diagrams* diagrams_;
  std::vector<dd::Variable> variables_;
  Events events_;  // by event; where runs may end, the last repeats dead ends
  std::optional<Relation> stuck_;
  Lit allowed_ = true_lit;
  std::vector<Justice> justice_;
  Bdd initial_;
  Bdd universe_;
  bool total_;
};

static_assert(fixpoint::StateSpace<Space>);

}  // namespace quia::symbolic
