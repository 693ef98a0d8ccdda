#pragma once

#include <optional>
#include <set>

#include "read/syntax.hpp"

namespace quia {

/// A formula with no model. Its leaves, the conditions that no Boolean connective divides, are renamed a0, a1, ...
struct Outline {
  /// A subformula, less its negations, that could fill a slot.
  struct Part {
    std::string written;
    std::string renamed;
    std::set<std::size_t> leaves;
    bool is_temporal = false;
  };

  std::size_t leaves = 0;
  std::vector<Part> parts;
  std::set<std::pair<std::int64_t, std::int64_t>> windows;
  /// The formula as LTL, if it plainly is that, and as CTL.
  std::optional<std::string> linear;
  std::optional<std::string> branching;
};

/// Throws InputError.
Outline outline_of(const Sources& sources, Span text);

}  // namespace quia
