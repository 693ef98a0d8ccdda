#pragma once

#include <random>

#include "engine/engine.hpp"

namespace quia {

/// One step that can be taken from a state.
struct Move {
  /// The state that it leaves, with the event and inputs; empty for the choice of an initial state.
  Frame from;
  Frame to;
};

/// At most `most` steps from a state, or initial states if it is null, that meet a condition. They differ in their
/// event or in where they lead.
std::vector<Move> moves_from(const Frame* state, Lit condition, std::size_t most, Encoding& encoding, Stepper& stepper);

/// A step of any kind of model: the moment that it leaves, unless it chooses an initial state, and the one that it
/// enters.
struct Transition {
  std::optional<Moment> from;
  Moment to;
};

/// Like moves_from(). The constraint is about the state entered and the inputs; or, if it uses next values, about the
/// step.
std::vector<Transition> transitions_from(const Moment* state, Expr constraint, std::size_t most, Engine& engine);

/// A run that is built a step at a time.
class Simulator {
 public:
  Simulator(Engine& engine, std::uint64_t seed) : engine_(engine), random_(seed) {}

  std::optional<Transition> random_move(Expr constraint);
  std::vector<Transition> moves(Expr constraint, std::size_t most);
  void take(const Transition& move);
  bool undo();
  [[nodiscard]] const Run& run() const { return run_; }

 private:
  std::optional<Move> random_solution(Expr constraint);

  Engine& engine_;
  std::mt19937_64 random_;
  Run run_;
};

}  // namespace quia
