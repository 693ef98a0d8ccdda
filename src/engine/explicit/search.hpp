#pragma once

#include "engine/portfolio/board.hpp"

namespace quia::enumerated {

/// Lists the states of a netlist breadth first, for its goals or for a fair cycle. It suits models that are deep and
/// narrow.
void search(portfolio::Task& task);

}  // namespace quia::enumerated
