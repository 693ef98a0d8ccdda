#pragma once

#include <optional>

#include "read/tokenizer.hpp"

namespace quia::rules {

struct Declaration {
  using Interval = std::pair<std::int64_t, std::int64_t>;
  /// Nothing stands for `*`.
  using Values = std::optional<std::vector<Interval>>;

  Token name;
  /// Nothing for a Boolean.
  std::optional<Interval> range;
  std::optional<Token> clock;
  std::optional<std::int64_t> size;
  /// One for all cells, or one for each.
  std::vector<Values> initial;
  std::string description;
};

/// A variable, a number or `*`.
struct Operand {
  enum class Kind : std::uint8_t { Number, Star, Own, Outer, Inner };

  Kind kind = Kind::Number;
  Span span;
  std::int64_t number = 0;
  std::string_view name;
  const Syntax* index = nullptr;
  std::string_view location;
  const Syntax* replica = nullptr;
};

/// A condition or an effect. Short forms are spelt out: `A+` is `A == 1` or `A = 1`, and `n++` is `n += 1`.
struct Clause {
  Operand left;
  /// A comparison, an assignment, or `~` for a flip.
  std::string_view op;
  Operand right;
};

struct Rule {
  Span span;
  bool is_constraint = false;
  std::vector<std::string> tags;
  std::vector<Clause> conditions;
  std::vector<Clause> effects;
  std::vector<Token> any;
  std::vector<Token> all;
  const Syntax* filter = nullptr;
};

struct Location {
  Token name;
  std::optional<std::int64_t> size;
  std::vector<Declaration> variables;
  std::vector<Location> locations;
  std::vector<Rule> rules;
};

struct Program {
  std::vector<Token> clocks;
  Location top;
};

const Grammar& rule_grammar();
/// Indentation matters only to where a location ends, and sections may come in any order. Throws InputError.
Program parse_program(const Passage& passage, SyntaxArena& arena);

}  // namespace quia::rules
