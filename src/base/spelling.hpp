#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace quia {

/// "did you mean `name`?" for the candidate nearest to a misspelt word, or nothing if none is near.
std::string suggest_spelling(std::string_view word, const std::vector<std::string_view>& candidates);

}  // namespace quia
