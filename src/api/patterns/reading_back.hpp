#pragma once

#include "api/patterns/outline.hpp"
#include "logic/patterns/catalogue.hpp"

namespace quia {

struct ReadBack {
  /// The sentences that mean the same as the formula: a linear one, then a branching one.
  std::vector<patterns::Requirement> matches;
  /// Failing those, one that would, if every state with a trigger started a window.
  std::optional<patterns::Requirement> nearest;
};

/// Throws LimitReached.
ReadBack read_back(const Outline& outline);

}  // namespace quia
