#pragma once

#include <string>
#include <vector>

#include "base/graph.hpp"

namespace quia::causes {

/// The words that lead from state 0 to an accepting one, as a modality spells them. Empty if that is too long to read.
std::string regular_expression(const Graph& graph, const BitSet& accepting, const std::vector<std::string>& names,
                               Budget& budget);

}  // namespace quia::causes
