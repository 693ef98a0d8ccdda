#pragma once

#include "explain/causes/arena.hpp"
#include "explain/causes/request.hpp"

namespace quia::causes {

/// An explanation, with what is needed to join it to that of an independent part.
struct Findings {
  Explanation explanation;
  /// For each cause: the system's events along its witness.
  std::vector<std::vector<std::uint32_t>> events;
  bool is_reachable = false;
  bool is_deterministic = true;
};

/// How much of the model a survey holds.
enum class Extent : std::uint8_t {
  Whole,
  /// A part that nothing else affects. If the effect holds at its start, its one cause has no event.
  Independent,
  /// Only some events. The causes are true ones, but nothing can be said of what else could happen.
  Sample,
};

/// Fills in the causes of an arena's effect, and all that hangs on them. If a limit ends that, what was found stays.
void inquire(const Survey& survey, const Arena& arena, const Request& options, Extent extent, Findings& findings);

}  // namespace quia::causes
