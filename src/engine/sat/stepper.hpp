#pragma once

#include <memory>

#include "circuit/solver.hpp"
#include "encode/encoding.hpp"
#include "model/run.hpp"

namespace quia {

/// A value for each bit: a state, with the event and inputs of the step that leaves it.
using Frame = std::vector<bool>;

/// Finds single states and steps of the whole model, by SAT. It needs no diagrams, so it works at any size.
class Stepper {
 public:
  explicit Stepper(Encoding& encoding);

  /// An initial state that meets the requirements, and the wishes as far as it easily can.
  std::optional<Frame> start(const std::vector<Lit>& required, std::vector<Lit> wishes = {});
  /// Any valuation that is a state, reachable or not.
  std::optional<Frame> any_state(const std::vector<Lit>& required);
  /// A successor, by a step that does likewise. The step's event and inputs are written into `now`.
  std::optional<Frame> step(Frame& now, std::vector<Lit> required, std::vector<Lit> wishes = {});

  [[nodiscard]] Moment decode(const Frame& frame);
  /// The values must be in their domains.
  [[nodiscard]] Frame encode(const Moment& moment) const;
  /// Whether the state before or after a step is this one.
  Lit is_state(const Frame& frame, Lit Bit::*copy);
  /// The bits whose next values the present state and inputs do not settle under every event.
  [[nodiscard]] const std::vector<BitId>& open_bits() const { return open_; }

 private:
  Lit relation();
  Solver& solver_for(std::unique_ptr<Solver>& solver, const std::vector<Lit>& conjuncts);
  [[nodiscard]] Frame state_in(const Solver& solver, Lit Bit::*copy) const;

  Encoding& encoding_;
  std::unique_ptr<Solver> initial_;
  std::unique_ptr<Solver> states_;
  std::unique_ptr<Solver> steps_;
  std::vector<BitId> open_;
  Simulation codes_;
};

}  // namespace quia
