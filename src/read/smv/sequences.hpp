#pragma once

#include <memory>

#include "read/expression_parser.hpp"

namespace quia::smv {

/// PSL's regular expressions, as far as LTL can say them: only a single step may repeat without bound.
struct Sequence {
  enum class Kind : std::uint8_t { Empty, Step, Steps, Then, Fused, Either, Both, BothAtOnce };
  using Pointer = std::shared_ptr<const Sequence>;

  Kind kind = Kind::Empty;
  /// Holds at the one step, or at each of one or more.
  const Syntax* condition = nullptr;
  Pointer left;
  Pointer right;
  bool may_be_empty = false;
  std::uint32_t depth = 0;

  static Pointer of(Kind kind, const Syntax* condition = nullptr);
  /// These throw InputError at `span` if the result is too deep, or cannot be said in LTL.
  static Pointer join(Kind kind, Pointer left, Pointer right, Span span);
  static Pointer repeated(const Pointer& body, Window times, Span span);
};

/// The LTL formula for: a match of the sequence starts now, and `after` holds at its last step.
const Syntax* match_then(const Sequence& sequence, const Syntax* after, ExpressionParser& maker, Span span);

}  // namespace quia::smv
