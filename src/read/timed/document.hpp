#pragma once

/// UPPAAL's declarations, statements and templates as they were written.

#include <memory>

#include "base/hash_map.hpp"
#include "quia/automata.hpp"
#include "read/tokenizer.hpp"

namespace quia::timed {

struct Declaration;
struct Template;

struct TypeSyntax {
  /// A keyword, or the name of a type.
  Token name;
  /// The Range of an integer, or the size of a scalar set.
  const Syntax* range = nullptr;
  /// Of a `struct`. They lie among the Statements, so that a type is cheap to copy and to destroy, however deep.
  const std::vector<Declaration>* fields = nullptr;
  bool constant = false;
  bool meta = false;
  bool urgent = false;
  bool broadcast = false;
  bool hybrid = false;
};

struct Statement {
  /// Each holds the expressions and statements that it is written with, in their order; one that is left out is null.
  /// ForEach has a name and its range.
  enum class Kind : std::uint8_t {
    Block,
    Declare,
    Evaluate,
    If,
    While,
    Do,
    For,
    ForEach,
    Return,
    Break,
    Continue,
    Assert
  };

  Kind kind = Kind::Block;
  Span span;
  std::vector<const Syntax*> expressions;
  std::vector<const Statement*> parts;
  std::vector<Declaration> declarations;
};

/// Statements do not own each other, nor types their fields, so that destroying deep ones takes no deep stack.
using Statements = std::deque<Statement>;

struct Declaration {
  enum class Kind : std::uint8_t { Variable, Type, Function, Template, Instance, Priorities, System };

  Kind kind = Kind::Variable;
  Token name;
  TypeSyntax type;
  std::vector<const Syntax*> dimensions;
  /// The first value; or an instance's template, applied to its arguments.
  const Syntax* value = nullptr;
  bool is_reference = false;
  std::vector<Declaration> parameters;
  const Statement* body = nullptr;
  std::shared_ptr<Template> automaton;
  /// Channels or processes, the lowest priority first.
  std::vector<std::vector<const Syntax*>> levels;
};

/// Its locations and edges stand in the same order as those of its picture.
struct Template {
  struct Edge {
    /// A name and its range.
    std::vector<std::pair<Token, const Syntax*>> selects;
    const Syntax* guard = nullptr;
    const Syntax* channel = nullptr;
    bool sends = false;
    const Syntax* update = nullptr;
  };

  TimedAutomaton picture;
  std::vector<Declaration> declarations;
  std::vector<const Syntax*> invariants;
  std::vector<Edge> edges;
  /// The numbers of the locations that have names.
  HashMap<std::string, std::size_t> named;

  /// "in template Train, location Safe".
  [[nodiscard]] std::string place_of_location(std::size_t location) const {
    return "in template " + picture.name + ", location " + picture.locations[location].id;
  }
  [[nodiscard]] std::string place_of_edge(std::size_t edge) const {
    return "in template " + picture.name + ", edge " + picture.locations[picture.edges[edge].from].id + " -> " +
           picture.locations[picture.edges[edge].to].id;
  }
};

/// Runs the job, and has its error say where in the model it is.
template <class Place, class Job>
void within(const Place& place, const Job& job) {
  try {
    job();
  } catch (const InputError& error) {
    throw InputError(error.remark().span, place() + ": " + error.what(), error.remark().hint);
  }
}

}  // namespace quia::timed
