#pragma once

#include <vector>

#include "logic/formula.hpp"

namespace quia {

/// A formula of the modal mu-calculus in positive form, as a graph: a fixpoint's variable is an edge back to it.
/// Of the fixpoints on a cycle, the one with the lowest number is the outermost.
struct Modal {
  using Id = std::uint32_t;
  enum class Kind : std::uint8_t { State, And, Or, Box, Diamond, Greatest, Least };

  struct Node {
    Kind kind = Kind::State;
    std::vector<Id> operands;
    /// Of a State node: any formula that stands for a set of states.
    const Formula* state = nullptr;
    EventSet events;
    /// The user's words for this node, or for its negation.
    Span span;
    bool negated = false;

    [[nodiscard]] bool is_step() const { return kind == Kind::Box || kind == Kind::Diamond; }
    [[nodiscard]] bool is_fixpoint() const { return kind >= Kind::Greatest; }
    /// Whether it needs all its operands, so that whoever doubts it picks one.
    [[nodiscard]] bool is_universal() const { return kind == Kind::And || kind == Kind::Box; }
  };

  std::vector<Node> nodes;

  [[nodiscard]] const Node& operator[](Id id) const { return nodes[id]; }
  /// The strongly connected parts of what lies under a node, each sorted, and each after those that it uses.
  [[nodiscard]] std::vector<std::vector<Id>> blocks(Id root) const;
};

}  // namespace quia
