#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "circuit/circuit.hpp"

namespace quia {

/// Incremental satisfiability of a circuit's literals. Gates become clauses when they are first mentioned, so a query
/// pays only for the cones that have been asked about.
class Solver {
 public:
  /// Simplifying the clauses pays only where queries are hard.
  enum class Queries : std::uint8_t { Hard, Easy };

  Solver(const Circuit& circuit, Budget& budget, Queries queries = Queries::Hard);
  ~Solver();

  /// Requires the literal from now on.
  void require(Lit lit);
  void require_any(std::span<const Lit> clause);
  /// If there is a clause, it is required for this call alone. Throws what the budget throws.
  bool solve(std::span<const Lit> assumptions, std::span<const Lit> clause = {});
  bool solve(Lit assumption) { return assumption != false_lit && solve({&assumption, 1}); }
  /// Like solve(), but also keeps as many of `wishes` as it easily can, earlier ones first.
  bool solve_preferring(std::span<const Lit> assumptions, std::vector<Lit> wishes);

  /// Gives the literal a value in the solutions to come.
  void mention(Lit lit) { encode(lit); }
  /// The value of a leaf, or of a gate that was mentioned, in the last solution. A leaf never mentioned is false.
  [[nodiscard]] bool value(Lit lit) const;
  /// Whether an assumption was needed to show that there is no solution.
  [[nodiscard]] bool blames(Lit assumption) const;

  [[nodiscard]] std::size_t variable_count() const { return variable_count_; }
  /// An estimate.
  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Backend;
  int encode(Lit lit);
  void define(Lit lit, std::span<const Lit> operands);
  void gather_operands(Lit lit, std::vector<Lit>& operands) const;
  [[nodiscard]] int known(Lit lit) const {
    const int variable = lit.gate() < variables_.size() ? variables_[lit.gate()] : 0;
    return lit.negated() ? -variable : variable;
  }

  const Circuit& circuit_;
  Budget& budget_;
  std::unique_ptr<Backend> backend_;
  std::vector<int> variables_;  // by gate; zero until encoded
  int variable_count_ = 0;
};

}  // namespace quia
