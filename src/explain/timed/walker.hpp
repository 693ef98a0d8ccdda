#pragma once

#include <random>

#include "explain/timed/traces.hpp"

namespace quia::timed {

/// Steps through a network on exact clock values. A constraint is a condition on the state to be entered.
class Walker {
 public:
  Walker(const Network& network, Narrator& narrator, std::uint64_t seed)
      : network_(network), narrator_(narrator), dice_(seed) {}

  /// Each move once for every stretch of time in which it can be taken, the earliest first. Throws Fault if the network
  /// meets one here.
  std::vector<Step> options(TermId constraint, std::size_t most);
  /// Of those last listed. Returns false if there is no such option.
  bool choose(std::size_t option);
  bool step_at_random(TermId constraint);
  bool undo();
  [[nodiscard]] Trace trace() const;

 private:
  std::vector<Semantics::Step> steps(TermId constraint);

  const Network& network_;
  Narrator& narrator_;
  std::mt19937_64 dice_;
  std::vector<Semantics::Step> taken_;
  std::vector<Semantics::Step> listed_;
};

}  // namespace quia::timed
