#pragma once

#include "base/deep_stack.hpp"
#include "base/scoped.hpp"
#include "base/source.hpp"

namespace quia {

/// For what costs more with each level, such as a type, whose parts each bear a longer name.
constexpr std::uint32_t deepest_structure = 1000;

inline void require_shallow(std::size_t depth, Span span, std::uint32_t deepest = deepest_nesting) {
  if (depth > deepest) throw InputError(span, "this is nested more than " + std::to_string(deepest) + " levels deep");
}

/// Counts one more level, until the result goes.
[[nodiscard]] inline Scoped<std::uint32_t> deeper(std::uint32_t& depth, Span span,
                                                  std::uint32_t deepest = deepest_nesting) {
  require_shallow(depth + 1, span, deepest);
  return {depth, depth + 1};
}

}  // namespace quia
