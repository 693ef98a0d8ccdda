#pragma once

#include <array>
#include <deque>
#include <optional>
#include <vector>

#include "base/hash_map.hpp"
#include "base/source.hpp"
#include "logic/type.hpp"

namespace quia {

using VariableId = std::uint32_t;

/// A node of Expressions. Equal expressions have equal ids.
struct Expr {
  std::uint32_t id = 0;
  bool operator==(const Expr&) const = default;
  friend std::size_t hash_value(Expr expr) { return expr.id; }
};

constexpr Expr false_expr{0};
constexpr Expr true_expr{1};

enum class Op : std::uint8_t {
  Constant,
  Variable,   ///< before the step, or an input of the step
  Next,       ///< a variable after the step
  Fires,      ///< the step is by the event with this index
  Undefined,  ///< an error, which And, Or and Ite hide where it does not matter (Kleene's logic)
  Not,        ///< the four connectives act on words bit by bit
  And,
  Or,
  Xor,
  Ite,
  Equal,
  Less,
  Add,  ///< arithmetic wraps at the type's width
  Subtract,
  Multiply,
  Divide,
  Modulo,
  ShiftLeft,
  ShiftRight,
  Concat,
  Extract,  ///< shifts right by the index and wraps to the node's type: every cast and slice
  Union,    ///< sets occur only as the values of assignments, and under Union and Ite
  Range,
};

/// Typed expressions, shared and folded as they are made. Operands must already have types that fit.
class Expressions {
 public:
  struct Node {
    Op op = Op::Constant;
    Type type;
    std::array<Expr, 3> in{};
    std::uint32_t index = 0;  // the variable, event, offset, constant or fault
    bool uses_next = false;
    bool uses_input = false;
    bool may_fail = false;
    std::uint32_t depth = 0;

    [[nodiscard]] std::size_t arity() const;
  };

  Expressions();

  [[nodiscard]] const Node& operator[](Expr expr) const { return nodes_[expr.id]; }
  [[nodiscard]] Type type(Expr expr) const { return nodes_[expr.id].type; }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] bool is_constant(Expr expr) const { return nodes_[expr.id].op == Op::Constant; }
  /// Of a Constant.
  [[nodiscard]] const Integer& value(Expr expr) const { return constants_[nodes_[expr.id].index]; }
  /// Of an Undefined.
  [[nodiscard]] const Remark& fault(Expr expr) const { return faults_[nodes_[expr.id].index]; }

  Expr constant(Type type, const Integer& value);
  Expr integer(std::int64_t value) { return constant(Type::integer(), value); }
  Expr variable(VariableId variable, Type type, bool is_input);
  Expr fires(std::uint32_t event);
  Expr undefined(Type type, Remark fault);

  Expr negation(Expr a);
  Expr binary(Op op, Expr a, Expr b);
  Expr both(Expr a, Expr b) { return binary(Op::And, a, b); }
  Expr either(Expr a, Expr b) { return binary(Op::Or, a, b); }
  Expr equal(Expr a, Expr b) { return binary(Op::Equal, a, b); }
  Expr at_most(Expr a, Expr b) { return negation(binary(Op::Less, b, a)); }
  Expr ite(Expr condition, Expr then, Expr otherwise);
  Expr extract(Expr a, std::uint32_t offset, Type type);

  /// Whether every value of `a` is one of `set`. Either may be a plain value. The result has no set in it.
  Expr within(Expr a, Expr set);
  /// The value after the step. `a` uses no input and no next value.
  Expr primed(Expr a);

  /// The result of a strict operator on plain values.
  [[nodiscard]] Integer apply(const Node& node, const Integer& a, const Integer& b) const;
  /// The Variable and Next nodes under an expression, each once.
  [[nodiscard]] std::vector<Expr> leaves(Expr root) const;

 private:
  Expr intern(Node node);
  Expr folded(const Node& node);
  Expr within_uncached(Expr a, Expr set);

  std::deque<Node> nodes_;
  std::deque<Integer> constants_;
  std::deque<Remark> faults_;
  HashMap<std::array<std::uint32_t, 6>, Expr> known_;
  HashMap<Integer, std::uint32_t> constant_index_;
  HashMap<std::pair<Expr, Expr>, Expr> within_;
  HashMap<Expr, Expr> primed_;
};

}  // namespace quia
