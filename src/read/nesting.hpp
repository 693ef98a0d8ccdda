#pragma once

#include "base/deep_stack.hpp"
#include "base/scoped.hpp"
#include "read/syntax.hpp"

namespace quia {

inline void require_shallow(std::size_t depth, Span span) {
  if (depth > deepest_nesting)
    throw InputError(span, "this is nested more than " + std::to_string(deepest_nesting) + " levels deep");
}

/// The middle of `a < b < c` stands twice, so chains within chains double at each level.
inline const Syntax* repeated(const Syntax* middle) {
  constexpr std::size_t most_parts = 10'000;
  std::vector<const Syntax*> parts{middle};
  for (std::size_t done = 0; done < parts.size(); ++done) {
    const std::vector<const Syntax*>& operands = parts[done]->operands;
    parts.insert(parts.end(), operands.begin(), operands.end());
    if (parts.size() > most_parts)
      throw InputError(middle->span, "this is too large to stand between two comparisons", "compare it twice");
  }
  return middle;
}

/// Counts one more level, until the result goes.
[[nodiscard]] inline Scoped<std::uint32_t> deeper(std::uint32_t& depth, Span span) {
  require_shallow(depth + 1, span);
  return {depth, depth + 1};
}

}  // namespace quia
