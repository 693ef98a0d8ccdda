#pragma once

#include "engine/explicit/listing.hpp"

namespace quia {

/// A model's behaviour alone: its reachable states, from 0, and steps that are known only by name.
struct Lts {
  Graph graph;
  std::vector<std::string> labels;
  /// The label of silent steps, which need not occur.
  LabelId silent = no_state;
};

/// Where there are several initial states, a new one leads to each by `init`. Throws LimitReached.
Lts lts_of(const enumerated::Listing& listing);

/// The classes of strong bisimilarity, with the history of their splits.
class Bisimulation {
 public:
  Bisimulation(const Graph& graph, Budget& budget);

  /// By state.
  [[nodiscard]] const std::vector<StateId>& classes() const { return blocks_; }
  /// A state's class when only this many steps are looked at.
  [[nodiscard]] StateId class_after(std::uint32_t rounds, StateId state) const;
  /// The fewest steps that tell two states apart, which some do.
  [[nodiscard]] std::uint32_t rounds_to_part(StateId a, StateId b) const;

 private:
  struct Block {
    StateId parent;
    std::uint32_t birth;
    StateId size;
    /// It may also hold some that have left.
    std::vector<StateId> members;
  };

  void split(StateId block, std::vector<std::vector<StateId>> parts, std::uint32_t round, std::vector<StateId>& moved);

  std::vector<StateId> blocks_;
  std::vector<Block> tree_;
};

/// A graph whose strong bisimilarity is the other's weak one: a step is any silent steps around one that is not, or
/// any silent steps alone.
struct WeakSteps {
  Graph graph;
  /// For each state of the other graph.
  std::vector<StateId> images;
};

WeakSteps weak_steps(const Graph& graph, LabelId silent, Budget& budget);

/// Merges each class, and leaves out the loops with this label. The classes are numbered anew, in the order of their
/// first states.
Graph quotient(const Graph& graph, std::vector<StateId>& classes, Budget& budget, LabelId idle = no_state);

Lts minimised(Lts lts, bool weak, Budget& budget);

}  // namespace quia
