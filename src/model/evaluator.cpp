#include "model/evaluator.hpp"

namespace quia {

void Evaluator::at(const Moment& now, const Valuation& next) {
  now_ = &now;
  next_ = &next;
  ++step_;
}

Integer Evaluator::value(Expr expr) {
  results_.resize(expressions_.size());
  const Result& result = evaluate(expr);
  if (!result.fault) return result.value;
  const Remark& fault = expressions_.fault(*result.fault);
  throw InputError(fault.span, fault.message, fault.hint);
}

const Evaluator::Result& Evaluator::evaluate(Expr expr) {
  Result& result = results_[expr.id];
  if (result.step != step_) {
    result = compute(expr);
    result.step = step_;
  }
  return result;
}

Evaluator::Result Evaluator::compute(Expr expr) {
  const Expressions::Node& node = expressions_[expr];
  switch (node.op) {
    case Op::Constant: return {expressions_.value(expr)};
    case Op::Variable: return {now_->values[node.index]};
    case Op::Next: return {(*next_)[node.index]};
    case Op::Fires: return {now_->event == node.index ? 1 : 0};
    case Op::Undefined: return {0, expr};
    default: break;
  }
  const Result& a = evaluate(node.in[0]);
  if (node.op == Op::Ite) return a.fault ? a : evaluate(node.in[a.value != 0 ? 1 : 2]);
  const bool lenient = node.type.sort == Sort::Boolean && (node.op == Op::And || node.op == Op::Or);
  const auto decides = [&](const Result& operand) {
    return lenient && !operand.fault && (operand.value != 0) == (node.op == Op::Or);
  };
  if (decides(a)) return a;
  const Result& b = evaluate(node.in[1]);
  if (decides(b)) return b;
  if (a.fault || b.fault) return a.fault ? a : b;
  if (lenient) return b;
  return {expressions_.apply(node, a.value, b.value)};
}

bool Evaluator::offers(Expr set, const Integer& wanted) {
  const Expressions::Node& node = expressions_[set];
  if (!node.type.is_set) return value(set) == wanted;
  if (node.op == Op::Union) return offers(node.in[0], wanted) || offers(node.in[1], wanted);
  if (node.op == Op::Range) return value(node.in[0]) <= wanted && wanted <= value(node.in[1]);
  return offers(node.in[holds(node.in[0]) ? 1 : 2], wanted);
}

std::optional<Integer> Evaluator::value_outside(Expr set, const Domain& domain) {
  const Expressions::Node& node = expressions_[set];
  if (!node.type.is_set) return domain.code_of(value(set)) ? std::nullopt : std::optional(value(set));
  if (node.op == Op::Ite) return value_outside(node.in[holds(node.in[0]) ? 1 : 2], domain);
  for (const Expr part : {node.in[0], node.in[1]}) {
    if (auto stray = value_outside(part, domain)) return stray;
  }
  if (node.op == Op::Union || domain.list().empty()) return std::nullopt;
  for (Integer each = value(node.in[0]); each < value(node.in[1]); each = each + 1) {
    if (!domain.code_of(each)) return each;
  }
  return std::nullopt;
}

}  // namespace quia
