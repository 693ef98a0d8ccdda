#pragma once

#include <optional>
#include <vector>

#include "base/integer.hpp"

namespace quia {

/// A value for each of a system's variables.
using Valuation = std::vector<Integer>;

/// A state, with the event and inputs of the step that leaves it.
struct Moment {
  /// The event by which a dead end repeats.
  static constexpr std::uint32_t stutter = UINT32_MAX;

  Valuation values;
  std::uint32_t event = 0;

  bool operator==(const Moment&) const = default;
};

/// A finite path or a lasso. The event and inputs of the last moment mean nothing.
struct Run {
  std::vector<Moment> moments;
  /// An earlier moment with the same state as the last.
  std::optional<std::size_t> loop;
  /// Set if the loop repeats only the variables that decide the property: these go on changing, for too long to show.
  std::vector<std::uint32_t> drifting;

  /// Enters the loop as early as the same infinite run allows.
  void shorten_stem() {
    for (; loop > 0U && drifting.empty() && moments[*loop - 1] == moments[moments.size() - 2]; --*loop)
      moments.pop_back();
  }
};

}  // namespace quia
