#pragma once

#include <algorithm>

#include "circuit/netlist.hpp"
#include "circuit/solver.hpp"

namespace quia::sat {

/// A set of states, as sorted literals of latches.
using Cube = std::vector<Lit>;

inline bool has_initial_state(const Cube& cube) { return std::ranges::all_of(cube, &Lit::negated); }

/// IC3's frames. Frame k holds every state that k steps or fewer can reach. It is all that the cubes at level k and
/// above leave, except that frame 0 is the initial state.
class Frames {
 public:
  struct Blocked {
    Cube cube;
    std::uint64_t signature = 0;

    explicit Blocked(Cube literals);
    [[nodiscard]] bool covers(const Blocked& other) const {
      return (signature & ~other.signature) == 0 && std::ranges::includes(other.cube, cube);
    }
  };

  Frames(const Netlist& netlist, Budget& budget);

  [[nodiscard]] std::size_t top() const { return levels_.size() - 1; }
  [[nodiscard]] const std::vector<Blocked>& at(std::size_t level) const { return levels_[level].blocked; }
  void add_level();
  /// Where the cube is known to be blocked up to `from`, those frames are not told again.
  void block(Cube cube, std::size_t level, std::size_t from = 0);
  /// Takes what the cube covers out of the level's list, since a higher level has it.
  void forget(const Blocked& blocked, std::size_t level);
  /// The highest level, from this one up, that has a cube which covers the given one.
  [[nodiscard]] std::optional<std::size_t> covering_level(const Cube& cube, std::size_t level) const;
  /// The frame is inductive. Checks that afresh, and that it excludes the goal; keeps it for good, and starts again.
  void conclude(std::size_t level, Lit goal);

  /// Whether the top frame has a state that meets the goal.
  bool meets(Lit goal);
  /// Whether a step leads from the frame into the cube; from outside it, unless `from_anywhere`.
  bool enters(const Cube& cube, std::size_t level, bool from_anywhere = false);
  /// The solver of the last query.
  [[nodiscard]] const Solver& last() const { return *last_; }
  /// After enters() has said no: the part of the cube that this depended on, still without the initial state.
  [[nodiscard]] Cube core(const Cube& cube) const;
  [[nodiscard]] Lit next(Lit latch) const { return nexts_[latch.gate()] ^ latch.negated(); }
  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Level {
    std::vector<Blocked> blocked;
    std::unique_ptr<Solver> solver;
    std::size_t queries = 0;
    std::size_t last_use = 0;
  };

  std::unique_ptr<Solver> solver_for(std::size_t level);
  Solver& stepping_solver(std::size_t level);
  void exclude(Solver& solver, const Cube& cube);

  const Netlist& netlist_;
  Budget& budget_;
  std::vector<Lit> nexts_;  // by gate
  std::vector<Lit> step_;   // its conjuncts
  std::vector<Level> levels_;
  std::vector<Cube> unreachable_;
  /// A goal may be met where there is no step, so it has a solver without one.
  std::unique_ptr<Solver> goal_solver_;
  Solver* last_ = nullptr;
  std::size_t queries_ = 0;
  std::vector<Lit> clause_;
  std::vector<Lit> assumptions_;
};

}  // namespace quia::sat
