#pragma once

#include <string>
#include <vector>

#include "base/graph.hpp"

namespace quia {

/// State 0 is initial. Both can be read back.
std::string export_aut(const Graph& graph, const std::vector<std::string>& labels);
std::string export_dot(const Graph& graph, const std::vector<std::string>& labels);

}  // namespace quia
