#pragma once

#include "base/deep_stack.hpp"
#include "base/scoped.hpp"
#include "base/source.hpp"

namespace quia {

inline void require_shallow(std::size_t depth, Span span) {
  if (depth > deepest_nesting)
    throw InputError(span, "this is nested more than " + std::to_string(deepest_nesting) + " levels deep");
}

/// Counts one more level, until the result goes.
[[nodiscard]] inline Scoped<std::uint32_t> deeper(std::uint32_t& depth, Span span) {
  require_shallow(depth + 1, span);
  return {depth, depth + 1};
}

}  // namespace quia
