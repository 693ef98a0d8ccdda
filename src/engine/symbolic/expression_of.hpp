#pragma once

#include "engine/symbolic/diagrams.hpp"

namespace quia::symbolic {

/// Turns diagrams back into expressions, sharing what they share.
class ExpressionOf {
 public:
  /// `leaf` gives the expression that stands for a variable of the diagrams' system.
  ExpressionOf(Diagrams& diagrams, Expressions& expressions, std::function<Expr(VariableId)> leaf)
      : diagrams_(diagrams), expressions_(expressions), leaf_(std::move(leaf)) {}

  /// The diagram has no next copy.
  Expr operator()(const Bdd& diagram);

 private:
  Expr test_of(const Bit& bit);

  Diagrams& diagrams_;
  Expressions& expressions_;
  std::function<Expr(VariableId)> leaf_;
  HashMap<Bdd, Expr> done_;
};

}  // namespace quia::symbolic
