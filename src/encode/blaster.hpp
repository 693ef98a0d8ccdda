#pragma once

#include "base/budget.hpp"
#include "circuit/arithmetic.hpp"
#include "model/system.hpp"

namespace quia {

using arithmetic::Bits;

/// Lowers expressions to gates. Results are right wherever each variable's bits are a code of its domain.
class Blaster {
 public:
  /// The bits of each variable's code, and of the number of the event that fires.
  struct Leaves {
    std::vector<Bits> now;
    std::vector<Bits> next;
    Bits selector;
  };

  Blaster(const System& system, Circuit& circuit, const Leaves& leaves, Budget& budget);

  Lit truth(Expr expr);
  /// The code, in the domain of `variable`, of a plain value that lies in it.
  Bits code(Expr expr, VariableId variable);
  /// Whether a value, or all of a set, lies in the domain of `variable`.
  Lit fits(Expr expr, VariableId variable);
  /// Whether the expression's value is undefined.
  Lit fault(Expr expr);
  /// Whether the bits are a code of the domain of `variable`.
  Lit is_code(const Bits& bits, VariableId variable);

 private:
  /// A word, or an integer in two's complement, no wider than its bounds need. A symbol stands as its own number.
  struct Number {
    Bits bits;
    std::int64_t low = 0;
    std::int64_t high = 0;
  };

  const Number& number(Expr expr);
  Number make_number(Expr expr);
  Number variable_number(const Expressions::Node& node);
  Number integer_operation(Op op, const Number& a, const Number& b);
  Bits word_operation(const Expressions::Node& node);
  Lit make_truth(Expr expr);
  Lit equal(Expr a, Expr b);
  Lit less(Expr a, Expr b);
  Lit less(const Number& a, const Number& b);
  Lit has_value(Expr expr, const Integer& value);
  Lit is_symbol(Expr expr);
  Bits make_code(Expr expr, VariableId variable);
  Lit make_fits(Expr expr, VariableId variable);
  Lit make_fault(Expr expr);

  /// The one arm of a choice that can be defined and be chosen, if there is only one.
  std::optional<Expr> only_arm(const Expressions::Node& ite);
  [[nodiscard]] const Bits& bits_of(const Expressions::Node& variable) const;
  [[nodiscard]] const Domain& domain(VariableId variable) const { return system_.variables[variable].domain; }
  static Number bounded(Bits bits, std::int64_t low, std::int64_t high);
  static Number constant(std::int64_t value);

  const System& system_;
  const Expressions& expressions_;
  Circuit& circuit_;
  const Leaves& leaves_;
  Budget& budget_;
  std::vector<VariableId> first_alike_;  // by variable: the first with the same domain

  std::vector<std::optional<Lit>> truths_;
  std::deque<Number> numbers_;
  HashMap<Expr, const Number*> number_of_;
  HashMap<std::pair<Expr, VariableId>, Bits> codes_;
  HashMap<std::pair<Expr, VariableId>, Lit> fits_;
  HashMap<std::pair<Expr, std::int64_t>, Lit> has_value_;
  HashMap<Expr, Lit> is_symbol_;
  HashMap<Expr, Lit> faults_;
};

}  // namespace quia
