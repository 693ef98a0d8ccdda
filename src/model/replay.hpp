#pragma once

#include "base/budget.hpp"
#include "model/run.hpp"
#include "model/system.hpp"

namespace quia {

/// Why a sequence of states is no run of a system.
struct Mismatch {
  std::size_t step;
  std::string message;
  /// The line of the model that it breaks.
  Span span;
};

/// Checks each state and step against the system, and that a loop closes. The run starts in an initial state unless
/// it `continues` another. With a mode, it keeps to the mode's events.
std::optional<Mismatch> replay(const System& system, const Run& run, Budget& budget, bool continues = false,
                               const PathMode* mode = nullptr);

/// Checks that a lasso's loop meets the justice constraints, those of compassion if asked, and those of the mode
/// that have no temporal operator.
std::optional<Mismatch> check_fairness(const System& system, const Run& run, bool compassion,
                                       const PathMode* mode = nullptr);

}  // namespace quia
