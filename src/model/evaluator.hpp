#pragma once

#include "model/run.hpp"
#include "model/system.hpp"

namespace quia {

/// The meaning of expressions, by plain recursion on values. It shares nothing with the engines, whose answers it
/// checks.
class Evaluator {
 public:
  explicit Evaluator(const Expressions& expressions) : expressions_(expressions) {}

  /// Evaluates on this step from now on. Both must outlive the calls that follow.
  void at(const Moment& now, const Valuation& next);

  /// Throws InputError if the value is undefined.
  Integer value(Expr expr);
  bool holds(Expr expr) { return value(expr) != 0; }
  /// Whether a set, or a plain value, offers this value.
  bool offers(Expr set, const Integer& wanted);
  /// A value that the set offers and the domain lacks.
  std::optional<Integer> value_outside(Expr set, const Domain& domain);
  /// Whether the calls since at() have needed this expression's value.
  [[nodiscard]] bool has_read(Expr expr) const { return expr.id < results_.size() && results_[expr.id].step == step_; }

 private:
  struct Result {
    Integer value;
    std::optional<Expr> fault;
    std::uint32_t step = 0;
  };

  const Result& evaluate(Expr expr);
  Result compute(Expr expr);

  const Expressions& expressions_;
  const Moment* now_ = nullptr;
  const Valuation* next_ = nullptr;
  std::vector<Result> results_;
  std::uint32_t step_ = 0;
};

}  // namespace quia
