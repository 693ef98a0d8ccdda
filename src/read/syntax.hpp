#pragma once

#include <deque>
#include <string_view>
#include <vector>

#include "base/source.hpp"
#include "logic/formula.hpp"

namespace quia {

enum class Form : std::uint8_t {
  // Leaves, spelt by `text`.
  Name,
  Number,
  Word,
  True,
  False,
  Signed,  // operand+ or operand-

  Field,  // operand.text
  Index,
  Slice,
  Call,  // text(operands)
  Case,  // condition, value, condition, value...
  Conditional,
  Set,
  Array,
  Range,
  Union,
  In,
  Negate,
  Add,
  Subtract,
  Multiply,
  Divide,
  Modulo,
  ShiftLeft,
  ShiftRight,
  Concat,
  // Of UPPAAL's language. The text tells which operator it is.
  Operation,
  Assign,
  Increment,
  PostIncrement,
  Derivative,
  Apply,  // a function or a template, and its arguments
  Over,   // forall, exists or sum: a name, its range and a body
  Equal,
  Unequal,
  Less,
  AtMost,
  Greater,
  AtLeast,
  Not,
  And,
  Or,
  Xor,
  Iff,
  Implies,
  // What may follow a path quantifier: the events allowed, and the three kinds of fairness.
  Paths,
  Events,
  Unconditional,
  Weak,
  Strong,
  // Regular expressions over events.
  Sequence,
  Alternative,
  Star,
  Plus,
  // The mu-calculus. A modality has a regular expression and a formula; a fixpoint has its variable's name as its text.
  Box,
  Diamond,
  WeakBox,
  WeakDiamond,
  Greatest,
  Least,
  Recursion,
  Equations,  // fixpoints, and last the formula that uses them
  Next,       // this and all that follow are temporal operators
  Eventually,
  Always,
  Until,
  Release,
  WeakUntil,
  StrongRelease,
  LeadsTo,
  Yesterday,
  WeakYesterday,
  Once,
  Historically,
  Since,
  Trigger,
  Quantified,
};

/// An expression or formula as it was written, before names and types are known.
struct Syntax {
  Form form = Form::Name;
  Quantifier quantifier = Quantifier::None;
  /// Whether a temporal operator or a modality occurs in it.
  bool temporal = false;
  /// Whether it is of the mu-calculus, or joins such a formula to others with Boolean connectives.
  bool modal = false;
  bool parenthesized = false;
  std::uint32_t depth = 0;
  Window window;
  std::string_view text;
  Span span;
  std::vector<const Syntax*> operands;
  /// Of a path quantifier, if it has any.
  const Syntax* paths = nullptr;

  const Syntax& operator[](std::size_t index) const { return *operands[index]; }
};

/// A name that is no plain word keeps its quotes in the syntax.
inline std::string_view unquoted(std::string_view name) {
  return name.starts_with('"') ? name.substr(1, name.size() - 2) : name;
}

/// Owns nodes, and the texts of those that the user did not write.
struct SyntaxArena {
  std::deque<Syntax> nodes;
  std::deque<std::string> texts;
};

}  // namespace quia
