#pragma once

#include <vector>

#include "base/source.hpp"

namespace quia {

struct ListedRequirement {
  std::string name;
  Span text;
};

/// Finds the requirements in a file, without reading them. Throws InputError.
std::vector<ListedRequirement> split_requirement_file(Sources& sources, Span file);

}  // namespace quia
