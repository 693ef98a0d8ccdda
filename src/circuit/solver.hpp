#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "circuit/circuit.hpp"

namespace quia {

/// Incremental satisfiability of a circuit's literals. Gates become clauses when they are first mentioned.
class Solver {
 public:
  Solver(const Circuit& circuit, Budget& budget);
  ~Solver();

  /// Requires the literal from now on.
  void require(Lit lit);
  /// Throws what the budget throws.
  bool solve(std::span<const Lit> assumptions);
  bool solve(Lit assumption) { return assumption != false_lit && solve({&assumption, 1}); }
  /// Like solve(), but also keeps as many of `wishes` as it easily can, earlier ones first.
  bool solve_preferring(std::span<const Lit> assumptions, std::vector<Lit> wishes);

  /// The value of a leaf, or of a gate that was mentioned, in the last solution. A leaf never mentioned is false.
  [[nodiscard]] bool value(Lit lit) const;

 private:
  struct Backend;
  int encode(Lit lit);

  const Circuit& circuit_;
  Budget& budget_;
  std::unique_ptr<Backend> backend_;
  std::vector<int> variables_;  // by gate; zero until encoded
  int variable_count_ = 0;
};

}  // namespace quia
