#pragma once

#include <optional>

#include "model/property.hpp"
#include "read/expression_parser.hpp"

namespace quia::smv {

struct TypeSyntax {
  enum class Kind : std::uint8_t { Boolean, UnsignedWord, SignedWord, Range, Enumeration, Instance, Process };

  Kind kind = Kind::Boolean;
  /// The width, the range, the set, or the module's name with any arguments.
  const Syntax* detail = nullptr;
  /// The index ranges of an array of this type, outermost first.
  std::vector<const Syntax*> dimensions;
};

struct Specification {
  /// All but the formulas. An empty kind is to be told from the formula.
  Property header;
  const Syntax* formula = nullptr;
  const Syntax* goal = nullptr;
  const Syntax* context = nullptr;
};

/// One declaration, assignment, constraint or specification of a module.
struct Item {
  enum class Kind : std::uint8_t {
    State,
    Frozen,
    Input,
    Define,
    Constant,
    Isa,
    AssignInit,
    AssignNext,
    AssignAlways,
    Init,
    Invar,
    Trans,
    Justice,
    Compassion,
    Specification,
  };

  Kind kind;
  Span span;
  /// What is declared or assigned; the trigger of a compassion constraint.
  const Syntax* target = nullptr;
  const Syntax* value = nullptr;
  TypeSyntax type;
  const Specification* specification = nullptr;
};

struct Module {
  Token name;
  std::vector<Token> parameters;
  std::vector<Item> items;
};

struct Program {
  SyntaxArena arena;
  std::deque<Specification> specifications;
  std::vector<Module> modules;
  /// The whole text of each specification, and all that follows the main module.
  std::vector<std::string_view> specification_texts;
  std::string_view after_main;
};

/// Throws InputError, except for an error inside a specification, which is kept in its header.
void parse_program(const Passage& passage, const Grammar& grammar, Program& program);

/// A property on its own, with or without its keyword. Throws InputError.
Specification parse_given(const Passage& passage, SyntaxArena& arena, const ExpressionParser::IsDeclared& is_declared);

}  // namespace quia::smv
