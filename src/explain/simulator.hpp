#pragma once

#include <random>

#include "engine/sat/stepper.hpp"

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

/// A run that is built a step at a time.
class Simulator {
 public:
  Simulator(Encoding& encoding, Stepper& stepper, std::uint64_t seed)
      : encoding_(encoding), stepper_(stepper), random_(seed) {}

  /// The constraint is about the state entered and the inputs; or, if it uses next values, about the step.
  std::optional<Move> random_move(Expr constraint);
  std::vector<Move> moves(Expr constraint, std::size_t most);
  void take(const Move& move);
  bool undo();
  [[nodiscard]] Run run() const;

 private:
  Lit condition_for(Expr constraint);

  Encoding& encoding_;
  Stepper& stepper_;
  std::mt19937_64 random_;
  std::vector<Frame> frames_;
};

}  // namespace quia
