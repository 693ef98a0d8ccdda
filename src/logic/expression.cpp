#include "logic/expression.hpp"

#include <algorithm>
#include <cassert>

namespace quia {
namespace {

/// The least type that holds the values of both.
Type joined(Type a, Type b) { return (a.sort == b.sort ? a : Type::of(Sort::Mixed)).as_set(a.is_set || b.is_set); }

}  // namespace

std::size_t Expressions::Node::arity() const {
  if (op <= Op::Undefined) return 0;
  return op == Op::Not || op == Op::Extract ? 1 : op == Op::Ite ? 3 : 2;
}

Expressions::Expressions() {
  constant(Type::boolean(), 0);
  constant(Type::boolean(), 1);
}

Expr Expressions::intern(Node node) {
  const auto shape = static_cast<std::uint32_t>(node.op) << 8 | static_cast<std::uint32_t>(node.type.sort) << 2 |
                     (node.type.is_signed ? 2U : 0U) | (node.type.is_set ? 1U : 0U);
  const auto [place, fresh] =
      known_.try_emplace({shape, node.type.width, node.index, node.in[0].id, node.in[1].id, node.in[2].id},
                         Expr{static_cast<std::uint32_t>(nodes_.size())});
  if (!fresh) return place->second;
  for (std::size_t i = 0; i < node.arity(); ++i) {
    const Node& operand = (*this)[node.in[i]];
    node.uses_next |= operand.uses_next;
    node.uses_input |= operand.uses_input;
    node.may_fail |= operand.may_fail;
    node.depth = std::max(node.depth, operand.depth + 1);
  }
  nodes_.push_back(node);
  return place->second;
}

Expr Expressions::folded(const Node& node) {
  if (!is_constant(node.in[0]) || !is_constant(node.in[1])) return intern(node);
  return constant(node.type, apply(node, value(node.in[0]), value(node.in[1])));
}

Expr Expressions::constant(Type type, const Integer& value) {
  const auto [place, fresh] = constant_index_.try_emplace(value, constants_.size());
  if (fresh) constants_.push_back(value);
  return intern({.op = Op::Constant, .type = type, .index = place->second});
}

Expr Expressions::variable(VariableId variable, Type type, bool is_input) {
  return intern({.op = Op::Variable, .type = type, .index = variable, .uses_input = is_input});
}

Expr Expressions::fires(std::uint32_t event) {
  return intern({.op = Op::Fires, .type = Type::boolean(), .index = event, .uses_input = true});
}

Expr Expressions::undefined(Type type, Remark fault) {
  faults_.push_back(std::move(fault));
  const auto index = static_cast<std::uint32_t>(faults_.size() - 1);
  return intern({.op = Op::Undefined, .type = type.as_set(false), .index = index, .may_fail = true});
}

Expr Expressions::negation(Expr a) {
  if ((*this)[a].op == Op::Not) return (*this)[a].in[0];
  return folded({.op = Op::Not, .type = type(a), .in = {a}});
}

Expr Expressions::binary(Op op, Expr a, Expr b) {
  if (op == Op::And || op == Op::Or) {
    const Expr neutral = op == Op::And ? true_expr : false_expr;
    const Expr absorbing = op == Op::And ? false_expr : true_expr;
    if (a == absorbing || b == neutral || a == b) return a;
    if (b == absorbing || a == neutral) return b;
  }
  Type result = type(a);
  if (op == Op::Union || op == Op::Range)
    return intern({.op = op, .type = joined(result, type(b)).as_set(), .in = {a, b}});
  if (op == Op::Equal || op == Op::Less) result = Type::boolean();
  if (op == Op::Concat) result = Type::word(result.width + type(b).width, false);
  return folded({.op = op, .type = result, .in = {a, b}});
}

Expr Expressions::ite(Expr condition, Expr then, Expr otherwise) {
  if (is_constant(condition)) return condition == true_expr ? then : otherwise;
  if (then == otherwise && !(*this)[condition].may_fail) return then;
  if (then == true_expr && otherwise == false_expr) return condition;
  return intern({.op = Op::Ite, .type = joined(type(then), type(otherwise)), .in = {condition, then, otherwise}});
}

Expr Expressions::extract(Expr a, std::uint32_t offset, Type type) {
  if (offset == 0 && type == this->type(a)) return a;
  return folded({.op = Op::Extract, .type = type, .in = {a}, .index = offset});
}

Expr Expressions::within(Expr a, Expr set) {
  return memoized(within_, {a, set}, [&] { return within_uncached(a, set); });
}

Expr Expressions::within_uncached(Expr a, Expr set) {
  const Node& left = (*this)[a];
  const Node& right = (*this)[set];
  if (left.op == Op::Union) return both(within(left.in[0], set), within(left.in[1], set));
  if (left.op == Op::Range) {
    if (right.op == Op::Range) return both(within(left.in[0], set), within(left.in[1], set));
    const std::int64_t low = value(left.in[0]).small();
    const std::int64_t high = value(left.in[1]).small();
    if (low == high) return within(left.in[0], set);
    const std::int64_t middle = low + (high - low) / 2;
    const Expr front = within(binary(Op::Range, left.in[0], integer(middle)), set);
    return front == false_expr ? front : both(front, within(binary(Op::Range, integer(middle + 1), left.in[1]), set));
  }
  if (left.type.is_set) return ite(left.in[0], within(left.in[1], set), within(left.in[2], set));
  if (right.op == Op::Union) return either(within(a, right.in[0]), within(a, right.in[1]));
  if (right.op == Op::Range) return both(at_most(right.in[0], a), at_most(a, right.in[1]));
  if (right.type.is_set) return ite(right.in[0], within(a, right.in[1]), within(a, right.in[2]));
  return equal(a, set);
}

Expr Expressions::primed(Expr a) {
  Node node = (*this)[a];
  assert(!node.uses_next && !node.uses_input);
  if (node.op == Op::Variable)
    return intern({.op = Op::Next, .type = node.type, .index = node.index, .uses_next = true});
  if (node.arity() == 0) return a;
  return memoized(primed_, a, [&] {
    for (std::size_t i = 0; i < node.arity(); ++i) node.in[i] = primed(node.in[i]);
    return intern(node);
  });
}

Integer Expressions::apply(const Node& node, const Integer& a, const Integer& b) const {
  const Type& type = node.type;
  const auto distance = [&] { return static_cast<unsigned>(std::clamp<Integer>(b, 0, type.width).small()); };
  switch (node.op) {
    case Op::Not: return type.wrap(Integer(-1) - a);
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Equal: return a == b ? 1 : 0;
    case Op::Less: return a < b ? 1 : 0;
    case Op::Add: return type.wrap(a + b);
    case Op::Subtract: return type.wrap(a - b);
    case Op::Multiply: return type.wrap(a * b);
    case Op::Divide: return b == 0 ? 0 : type.wrap(a / b);  // readers guard against zero
    case Op::Modulo: return b == 0 ? 0 : a % b;
    case Op::ShiftLeft: return type.wrap(a << distance());
    case Op::ShiftRight: return a >> distance();
    case Op::Concat: {
      const std::uint32_t low_width = this->type(node.in[1]).width;
      return type.wrap((a << low_width) + b.wrapped(low_width, false));
    }
    case Op::Extract: return type.wrap(a >> node.index);
    default: throw std::logic_error("not a strict operator");
  }
}

std::vector<Expr> Expressions::leaves(Expr root) const {
  std::vector<Expr> found;
  HashSet<Expr> seen;
  for (std::vector<Expr> pending{root}; !pending.empty();) {
    const Expr expr = pending.back();
    pending.pop_back();
    if (!seen.insert(expr).second) continue;
    const Node& node = (*this)[expr];
    if (node.op == Op::Variable || node.op == Op::Next) found.push_back(expr);
    for (std::size_t i = node.arity(); i-- > 0;) pending.push_back(node.in[i]);
  }
  return found;
}

}  // namespace quia
