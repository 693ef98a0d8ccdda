#pragma once

#include <map>

#include "engine/timed/zone_graph.hpp"
#include "monitor/automaton.hpp"

namespace quia::timed {

/// Looks for a maximal run that stays in a condition, or that an automaton accepts. The search is Couvreur's (FM 1999);
/// a node is dropped if one from which it has failed simulates it.
class Liveness {
 public:
  /// Whether a run can get stuck depends on more than the machine keeps of the clocks.
  struct NeedsExactness {};

  /// The automaton may be null; its atoms are these terms.
  Liveness(Machine& machine, zone::Width width, Budget& budget, TermId lasting, Automaton* automaton,
           const std::vector<TermId>& atoms);

  /// Starts runs from the valuations of a state that lie in a region. `lead` gives the path that has led to the state.
  void enter(const Symbolic& state, const Region& region, const std::function<Path()>& lead);
  void enter_at_start(const std::vector<std::int32_t>& locations);
  /// A run from where it has been entered; or one to a Fault, which is then given.
  std::optional<Path> search(std::optional<Remark>& fault);
  [[nodiscard]] bool has_approximated() const { return stepper_.has_approximated; }

 private:
  using Marks = ZoneGraph::Marks;
  struct Root {
    StateId node;
    Leg leg;
    std::function<Path()> lead;
  };

  void enter_loaded(const Region& region, const std::function<Path()>& lead);
  /// The disjoint convex parts of the condition, in the state that the stepper's updates lead to.
  const std::vector<Region>& slabs();
  void arrive(std::uint32_t slab, const Region& entry, const Region& region,
              std::span<const Automaton::Transition> guesses, const ZoneGraph::Emit& emit);
  void successors(const Symbolic& state, const ZoneGraph::Emit& emit);
  const std::vector<Automaton::Transition>& guesses(std::uint32_t memory);
  /// How a run can end in the loaded state, within the slab, and where.
  std::pair<Run::End, std::vector<Region>> ending(const Symbolic& state, const Region& slab);
  bool finds_cycle(StateId root);
  Path path_along(const Route& route);

  const Machine& machine_;
  Budget& budget_;
  bool is_timed_;
  Program::Condition lasting_;
  Automaton* automaton_;
  std::vector<Program::Entry> atoms_;
  Stepper stepper_;
  /// Answers what holds of all valuations.
  Stepper scout_;
  ZoneGraph graph_;
  Marks all_marks_ = 0;
  std::vector<Root> roots_;
  std::size_t searched_ = 0;
  /// By node: when the search first met it, from 1.
  std::vector<StateId> order_;
  StateId visited_ = 0;

  Sequences surveyed_;
  std::deque<std::vector<Region>> slabs_;
  std::map<std::pair<std::uint32_t, std::vector<bool>>, std::vector<Automaton::Transition>> guesses_;
  std::vector<std::uint32_t> key_;
  Kept entered_;
};

}  // namespace quia::timed
