#include "encode/blaster.hpp"

#include <algorithm>
#include <map>

namespace quia {
namespace {

bool is_variable(const Expressions::Node& node) { return node.op == Op::Variable || node.op == Op::Next; }

}  // namespace

Blaster::Blaster(const System& system, Circuit& circuit, const Leaves& leaves, Budget& budget)
    : system_(system), expressions_(system.expressions), circuit_(circuit), leaves_(leaves), budget_(budget) {
  std::map<Domain, VariableId> firsts;
  for (const Variable& variable : system.variables) {
    first_alike_.push_back(firsts.try_emplace(variable.domain, first_alike_.size()).first->second);
  }
}

const Bits& Blaster::bits_of(const Expressions::Node& variable) const {
  return (variable.op == Op::Next ? leaves_.next : leaves_.now)[variable.index];
}

std::optional<Expr> Blaster::only_arm(const Expressions::Node& ite) {
  const Lit condition = truth(ite.in[0]);
  if (condition == true_lit || expressions_[ite.in[2]].op == Op::Undefined) return ite.in[1];
  if (condition == false_lit || expressions_[ite.in[1]].op == Op::Undefined) return ite.in[2];
  return std::nullopt;
}

Lit Blaster::truth(Expr expr) {
  if (expr.id >= truths_.size()) truths_.resize(expressions_.size());
  if (!truths_[expr.id]) {
    budget_.spend(4);
    const Lit lit = make_truth(expr);
    truths_[expr.id] = lit;
  }
  return *truths_[expr.id];
}

Lit Blaster::make_truth(Expr expr) {
  const Expressions::Node& node = expressions_[expr];
  const auto [a, b, c] = node.in;
  switch (node.op) {
    case Op::Constant:
    case Op::Undefined: return Lit::of(expr == true_expr);
    case Op::Variable:
    case Op::Next: return bits_of(node).front();
    case Op::Fires:
      return arithmetic::equal(circuit_, leaves_.selector, arithmetic::constant(node.index, leaves_.selector.size()));
    case Op::Equal: return equal(a, b);
    case Op::Less: return less(a, b);
    default: break;
  }
  const Lit first = truth(a);
  switch (node.op) {
    case Op::Not: return ~first;
    case Op::And: return first == false_lit ? first : circuit_.both(first, truth(b));
    case Op::Or: return first == true_lit ? first : circuit_.either(first, truth(b));
    case Op::Xor: return circuit_.differ(first, truth(b));
    default: break;
  }
  if (const auto arm = only_arm(node)) return truth(*arm);
  const Lit then = truth(b);
  return circuit_.mux(first, then, truth(c));
}

Lit Blaster::equal(Expr a, Expr b) {
  const Type type = expressions_.type(a);
  if (type.sort == Sort::Boolean) {
    const Lit left = truth(a);
    return circuit_.same(left, truth(b));
  }
  if (expressions_.is_constant(a) || (is_variable(expressions_[b]) && !is_variable(expressions_[a]))) std::swap(a, b);
  if (expressions_.is_constant(b) && type.sort != Sort::Word) return has_value(a, expressions_.value(b));
  if (const Expressions::Node& variable = expressions_[a]; is_variable(variable)) {
    const Lit possible = fits(b, variable.index);
    return circuit_.both(possible, arithmetic::equal(circuit_, bits_of(variable), code(b, variable.index)));
  }
  const Bits& left = number(a).bits;
  const Bits& right = number(b).bits;
  const std::size_t width = std::max(left.size(), right.size());
  const Lit numbers =
      arithmetic::equal(circuit_, arithmetic::resized(left, width, true), arithmetic::resized(right, width, true));
  const Lit symbolic = is_symbol(a);
  return circuit_.both(numbers, circuit_.same(symbolic, is_symbol(b)));
}

Lit Blaster::less(Expr a, Expr b) {
  const Type type = expressions_.type(a);
  const Number& left = number(a);
  const Number& right = number(b);
  if (type.sort == Sort::Word) return arithmetic::less(circuit_, left.bits, right.bits, type.is_signed);
  // A test for membership of a range compares symbols too. They lie above all integers.
  const Lit numbers = less(left, right);
  const Lit left_symbolic = is_symbol(a);
  const Lit right_symbolic = is_symbol(b);
  return circuit_.mux(circuit_.differ(left_symbolic, right_symbolic), right_symbolic, numbers);
}

Lit Blaster::has_value(Expr expr, const Integer& value) {
  const Expressions::Node& node = expressions_[expr];
  if (node.op == Op::Constant) return Lit::of(expressions_.value(expr) == value);
  if (node.op == Op::Undefined || (value >= first_symbol && !node.type.has_symbols())) return false_lit;
  return memoized(has_value_, {expr, value.small()}, [&] {
    budget_.spend(8);
    if (is_variable(node)) {
      const auto code = domain(node.index).code_of(value);
      return code ? arithmetic::equal(circuit_, bits_of(node), arithmetic::constant(*code, bits_of(node).size()))
                  : false_lit;
    }
    if (node.type.has_symbols()) {
      if (const auto arm = only_arm(node)) return has_value(*arm, value);
      const Lit then = has_value(node.in[1], value);
      const Lit otherwise = has_value(node.in[2], value);
      return circuit_.mux(truth(node.in[0]), then, otherwise);
    }
    const Number& actual = number(expr);
    if (value < actual.low || value > actual.high) return false_lit;
    return arithmetic::equal(circuit_, actual.bits, arithmetic::constant(value, actual.bits.size()));
  });
}

Lit Blaster::is_symbol(Expr expr) {
  const Expressions::Node& node = expressions_[expr];
  if (node.type.sort != Sort::Mixed || node.op == Op::Undefined) return Lit::of(node.type.sort == Sort::Symbol);
  return memoized(is_symbol_, expr, [&] {
    if (node.op == Op::Ite) {
      const Lit then = is_symbol(node.in[1]);
      const Lit otherwise = is_symbol(node.in[2]);
      return circuit_.mux(truth(node.in[0]), then, otherwise);
    }
    const std::vector<std::int64_t>& list = domain(node.index).list();
    const Bits integers =
        arithmetic::constant(std::ranges::lower_bound(list, first_symbol) - list.begin(), bits_of(node).size());
    return ~arithmetic::less(circuit_, bits_of(node), integers, false);
  });
}

Bits Blaster::code(Expr expr, VariableId variable) {
  const Domain& target = domain(variable);
  if (target.type().sort == Sort::Boolean) return {truth(expr)};
  if (target.type().sort == Sort::Word) return number(expr).bits;
  return memoized(codes_, {expr, first_alike_[variable]}, [&] { return make_code(expr, variable); });
}

Bits Blaster::make_code(Expr expr, VariableId variable) {
  const Expressions::Node& node = expressions_[expr];
  const Domain& target = domain(variable);
  budget_.spend(8);
  if (node.op == Op::Constant || node.op == Op::Undefined) {
    const auto known = node.op == Op::Constant ? target.code_of(expressions_.value(expr)) : std::nullopt;
    return arithmetic::constant(known.value_or(0), target.width());
  }
  if (is_variable(node) && first_alike_[node.index] == first_alike_[variable]) return bits_of(node);
  if (node.op == Op::Ite) {
    if (const auto arm = only_arm(node)) return code(*arm, variable);
    const Bits then = code(node.in[1], variable);
    const Bits otherwise = code(node.in[2], variable);
    return arithmetic::mux(circuit_, truth(node.in[0]), then, otherwise);
  }
  if (target.list().empty()) {
    const Bits value = arithmetic::resized(number(expr).bits, target.width(), true);
    return arithmetic::add(circuit_, value, arithmetic::constant(0 - target.value_at(0), value.size()));
  }
  Bits result(target.width(), false_lit);
  for (std::int64_t each = 1; each < std::ssize(target.list()); ++each) {
    result = arithmetic::mux(circuit_, has_value(expr, target.list()[each]), arithmetic::constant(each, result.size()),
                             result);
  }
  return result;
}

Lit Blaster::fits(Expr expr, VariableId variable) {
  const Sort sort = domain(variable).type().sort;
  if (sort == Sort::Boolean || sort == Sort::Word) return true_lit;
  return memoized(fits_, {expr, first_alike_[variable]}, [&] { return make_fits(expr, variable); });
}

Lit Blaster::make_fits(Expr expr, VariableId variable) {
  const Expressions::Node& node = expressions_[expr];
  const Domain& target = domain(variable);
  if (node.op == Op::Undefined || (is_variable(node) && first_alike_[node.index] == first_alike_[variable]))
    return true_lit;
  if (node.op == Op::Constant) return Lit::of(target.code_of(expressions_.value(expr)).has_value());
  if (node.op == Op::Range) {
    const Integer& low = expressions_.value(node.in[0]);
    const Integer& high = expressions_.value(node.in[1]);
    return Lit::of(target.code_of(low) && target.code_of(high) &&
                   *target.code_of(high) - *target.code_of(low) == high - low);
  }
  if (node.op == Op::Union || node.op == Op::Ite) {
    const Lit then = fits(node.in[1], variable);
    if (node.op == Op::Union) return circuit_.both(then, fits(node.in[0], variable));
    const Lit otherwise = fits(node.in[2], variable);
    return circuit_.mux(truth(node.in[0]), then, otherwise);
  }
  if (is_variable(node) && !domain(node.index).list().empty()) {
    Lit inside = true_lit;
    for (const std::int64_t value : domain(node.index).list()) {
      if (!target.code_of(value)) inside = circuit_.both(inside, ~has_value(expr, value));
    }
    return inside;
  }
  if (target.list().empty()) {
    const Lit below = less(number(expr), constant(target.value_at(0).small()));
    return circuit_.both(~below, ~less(constant(target.value_at(target.size() - 1).small()), number(expr)));
  }
  Lit inside = false_lit;
  for (const std::int64_t value : target.list()) inside = circuit_.either(inside, has_value(expr, value));
  return inside;
}

Lit Blaster::is_code(const Bits& bits, VariableId variable) {
  if (domain(variable).fills_its_bits()) return true_lit;
  return arithmetic::less(circuit_, bits, arithmetic::constant(domain(variable).size(), bits.size()), false);
}

Lit Blaster::fault(Expr expr) {
  if (!expressions_[expr].may_fail) return false_lit;
  return memoized(faults_, expr, [&] { return make_fault(expr); });
}

Lit Blaster::make_fault(Expr expr) {
  const Expressions::Node& node = expressions_[expr];
  if (node.op == Op::Undefined) return true_lit;
  const Lit a = fault(node.in[0]);
  const Lit b = fault(node.in[1]);
  if (node.op == Op::Ite) {
    const Lit c = fault(node.in[2]);
    return circuit_.either(a, circuit_.mux(truth(node.in[0]), b, c));
  }
  const Lit any = circuit_.either(a, b);
  if (any == false_lit || node.type.sort != Sort::Boolean || (node.op != Op::And && node.op != Op::Or)) return any;
  const Lit a_leaves_open = circuit_.either(a, truth(node.in[0]) ^ (node.op == Op::Or));
  const Lit b_leaves_open = circuit_.either(b, truth(node.in[1]) ^ (node.op == Op::Or));
  return circuit_.both(any, circuit_.both(a_leaves_open, b_leaves_open));
}

}  // namespace quia
