#pragma once

#include <cstdio>

#include "quia/model.hpp"

namespace quia::cli {

/// Lets the user choose steps, reading commands from standard input until `quit` or its end. The dialogue goes to
/// `out`.
void converse(Walk& walk, std::string constraint, std::FILE* out);

}  // namespace quia::cli
