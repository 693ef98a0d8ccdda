#pragma once

#include <functional>
#include <string_view>

#include "read/syntax.hpp"

namespace quia {

/// The value of integer arithmetic, comparisons and connectives, where true is 1. Throws InputError.
Integer constant_value(const Syntax& syntax, const std::function<Integer(const Syntax& name)>& value_of_name);

/// The truth of an #if line whose macros have been expanded. Names that remain count as zero.
bool c_condition_holds(std::string_view text, Span line);

}  // namespace quia
