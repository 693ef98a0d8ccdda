#pragma once

#include "model/timed/run.hpp"
#include "quia/automata.hpp"
#include "quia/results.hpp"

namespace quia::timed {

/// Between a network's runs and the traces that users see and save.
class Narrator {
 public:
  Narrator(const Network& network, const std::vector<TimedAutomaton>& automata, Budget& budget);

  [[nodiscard]] const std::vector<Signal>& signals() const { return signals_; }
  [[nodiscard]] Step step_by(const Move& move) const;
  /// `before` is null for the first step.
  [[nodiscard]] Step step_between(const Configuration* before, const Move& move, const Configuration& after) const;
  /// The Fault that an edge has met in the semantics, with that edge named.
  [[nodiscard]] Remark fault() const;
  /// Replays the run, and leaves its states here. Throws std::logic_error if it is none of the network's.
  Trace trace_of(const Run& run);
  /// Whether the trace is a run of the network. What it leaves out of a state may be anything.
  std::optional<Breach> check(const Trace& trace);

  std::vector<Configuration> states;
  Semantics semantics;

 private:
  [[nodiscard]] Value value_in(const Configuration& state, std::size_t signal) const;

  const Network& network_;
  const std::vector<TimedAutomaton>& automata_;
  std::vector<Signal> signals_;
  /// By signal. The first ones are the processes' locations.
  std::vector<Address> cells_;
};

}  // namespace quia::timed
