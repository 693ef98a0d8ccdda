#pragma once

#include <string_view>

#include "base/source.hpp"

namespace quia {

/// The truth of an #if line whose macros have been expanded. Names that remain count as zero.
bool c_condition_holds(std::string_view text, Span line);

}  // namespace quia
