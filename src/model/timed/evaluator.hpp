#pragma once

#include <functional>

#include "base/budget.hpp"
#include "base/rational.hpp"
#include "model/timed/network.hpp"

namespace quia::timed {

/// A state with exact clock values.
struct Configuration {
  std::vector<std::int32_t> cells;
  std::vector<Rational> clocks;
  /// For each clock, whether its value would be larger had more time passed. It is empty where nobody asks.
  std::vector<bool> running;
  Rational now;
};

/// Evaluates terms by walking them. It is slow and plain, as it checks the engine. Throws Fault.
class Evaluator {
 public:
  Evaluator(const Network& network, Configuration& state, Budget& budget)
      : network_(network), state_(state), budget_(budget) {}

  std::int32_t operator()(TermId id);

  std::function<bool()> is_deadlocked;
  /// Is told of each cell that is read.
  std::function<void(const Cell&, Span)> on_load;
  /// Is told how much later a comparison that was made would meet its bound.
  std::function<void(const Rational&)> on_bound;
  /// Those whose rate was found to be zero.
  std::vector<ClockId> stopped;
  /// Whether the Fault thrown was a value out of a variable's range.
  bool overflowed = false;

 private:
  void store(Span span, Address address, std::int32_t value);
  void loop(const Term& term);
  std::int32_t on_clocks(const Term& term);

  const Network& network_;
  Configuration& state_;
  Budget& budget_;
  /// Return, Break or Continue while one is under way.
  std::optional<Code> leaving_;
};

}  // namespace quia::timed
