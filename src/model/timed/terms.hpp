#pragma once

#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/source.hpp"

namespace quia::timed {

using TermId = std::uint32_t;
constexpr TermId zero = 0;
constexpr TermId one = 1;

/// Expressions and statements alike. Some terms stand for the address of a cell.
enum class Code : std::uint8_t {
  Constant,
  Load,
  Element,  ///< the address of an element, from that of the array and an index
  Add,
  Subtract,
  Multiply,
  Divide,
  Modulo,
  Power,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Least,
  Greatest,
  Equal,
  Less,
  Not,
  And,
  Or,
  Conditional,
  Same,  ///< compares `value` cells at two addresses
  Sequence,
  Assign,
  Copy,  ///< `value` cells, to the first address from the second
  Loop,  ///< condition, body and step; with `value`, the body goes first
  Call,  ///< runs a body until it returns; arguments and results pass through cells, as nothing is recursive
  Return,
  Break,
  Continue,
  Fail,      ///< `value` numbers the message
  SetClock,  ///< a clock becomes another plus a number
  Bound,     ///< one clock minus another is at most a number; with `value`, less
  Rate,
  Deadlock,
};

struct Term {
  Code code = Code::Constant;
  std::array<TermId, 3> in{};
  /// Of a Constant; of an Element, the size of one.
  std::int32_t value = 0;
  /// The indices that an Element allows.
  std::int32_t first = 0;
  std::int32_t last = 0;
  Span span;
  /// Whether it is a condition whose truth can change as time passes, or holds a rate.
  bool is_timed = false;
  bool has_effect = false;
};

/// A run did what the language forbids, such as dividing by zero.
class Fault : public InputError {
 public:
  using InputError::InputError;
};

/// Makes terms, and folds those that are constant and sound.
class Terms {
 public:
  [[nodiscard]] const Term& operator[](TermId id) const { return terms_[id]; }
  [[nodiscard]] TermId size() const { return static_cast<TermId>(terms_.size()); }
  [[nodiscard]] std::optional<std::int32_t> known(TermId id) const {
    return terms_[id].code == Code::Constant ? std::optional(terms_[id].value) : std::nullopt;
  }
  [[nodiscard]] const std::string& message(const Term& fail) const { return messages_[fail.value]; }
  /// The terms that occur in these, each once.
  [[nodiscard]] std::vector<TermId> parts(std::vector<TermId> open) const;
  /// Whether a term with this code occurs in it.
  [[nodiscard]] bool holds(TermId id, Code code) const;
  /// Whether a condition, or else its negation, is a conjunction of bounds in each discrete state.
  [[nodiscard]] bool is_convex(TermId id, bool positive = true) const;

  TermId make(Term term);
  TermId make(Code code, TermId a = zero, TermId b = zero, Span span = {}) {
    return make({.code = code, .in = {a, b}, .span = span});
  }
  TermId constant(std::int32_t value);
  TermId negation(TermId a) { return make(Code::Not, a); }
  /// 0 or 1.
  TermId truth(TermId a);
  TermId failure(std::string message, Span span);
  /// The term will never run, and no analysis need count it.
  void retire(TermId id) { terms_[id] = {}; }

 private:
  std::optional<TermId> folded(const Term& term);

  std::vector<Term> terms_{{}, {.value = 1}};
  std::vector<std::string> messages_;
};

/// The result of an operator from Add to Less, or nothing if it has none of 32 bits.
std::optional<std::int32_t> apply(Code code, std::int64_t a, std::int64_t b);
/// Why it has none.
Fault arithmetic_fault(const Term& term, std::int32_t b);
Fault index_fault(const Term& element, std::int32_t index);

}  // namespace quia::timed
