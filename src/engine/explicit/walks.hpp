#pragma once

#include "engine/portfolio/board.hpp"

namespace quia::enumerated {

/// Seeded random runs, 64 at a time and ever longer. They find the goals that are deep but not rare.
void walk_at_random(portfolio::Task& task);

}  // namespace quia::enumerated
