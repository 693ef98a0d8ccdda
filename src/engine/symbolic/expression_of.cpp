#include "engine/symbolic/expression_of.hpp"

namespace quia::symbolic {

Expr ExpressionOf::operator()(const Bdd& diagram) {
  if (diagram.empty() || diagram.full()) return diagram.full() ? true_expr : false_expr;
  return memoized(done_, diagram, [&] {
    diagrams_.manager().budget().spend(16);
    const dd::Manager::Split top = diagrams_.manager().split(diagram);
    const Expr test = test_of(diagrams_.encoding().bits()[diagrams_.bit(top.copy.variable)]);
    const Expr then = (*this)(top.high);
    return expressions_.ite(test, then, (*this)(top.low));
  });
}

Expr ExpressionOf::test_of(const Bit& bit) {
  Expressions& e = expressions_;
  const Domain& domain = diagrams_.encoding().system().variables[bit.variable].domain;
  const Expr value = leaf_(bit.variable);
  if (domain.type().sort == Sort::Boolean) return value;
  if (domain.type().sort == Sort::Word)
    return e.equal(e.extract(value, bit.weight, Type::word(1, false)), e.constant(Type::word(1, false), 1));
  if (domain.list().empty()) {
    const Expr code = e.binary(Op::Subtract, value, e.integer(domain.value_at(0).small()));
    return e.equal(
        e.binary(Op::Modulo, e.binary(Op::Divide, code, e.integer(std::int64_t{1} << bit.weight)), e.integer(2)),
        e.integer(1));
  }
  Expr any = false_expr;
  for (std::size_t code = 0; code < domain.list().size(); ++code) {
    const std::int64_t each = domain.list()[code];
    if ((code >> bit.weight & 1) != 0)
      any =
          e.either(any, e.equal(value, e.constant(Type::of(each < first_symbol ? Sort::Integer : Sort::Symbol), each)));
  }
  return any;
}

}  // namespace quia::symbolic
