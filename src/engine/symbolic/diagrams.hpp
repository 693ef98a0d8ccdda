#pragma once

#include "dd/manager.hpp"
#include "engine/symbolic/variable_order.hpp"

namespace quia::symbolic {

using dd::Bdd;

/// A manager whose variables are a machine's bits, and the way from gates to diagrams.
class Diagrams {
 public:
  /// `roots` are the conditions that will be asked about, besides the machine's own.
  Diagrams(Encoding& encoding, const VariableOrder& order, const std::vector<Lit>& roots);

  dd::Manager& manager() { return manager_; }
  Encoding& encoding() { return encoding_; }
  [[nodiscard]] dd::Variable variable(BitId bit) const { return variables_[bit].value(); }
  [[nodiscard]] BitId bit(dd::Variable variable) const { return bits_[variable]; }
  [[nodiscard]] bool is_input(dd::Variable variable) const { return encoding_.bits()[bits_[variable]].is_input; }
  /// Whether a root reads this input, which must therefore stay in sight.
  [[nodiscard]] bool is_observed(dd::Variable variable) const { return observed_.contains(bits_[variable]); }
  /// Gives variables to those of a monitor's bits that have none.
  void add(const std::vector<BitId>& bits);

  /// Builds these together, so that shared gates are built once. Only the results are kept.
  std::vector<Bdd> build(const std::vector<Lit>& lits);
  Bdd build(Lit lit) { return build(std::vector{lit}).front(); }
  Bdd conjunction(const std::vector<Lit>& lits);
  /// Frees the diagrams that were kept for later builds.
  void forget() { built_.clear(); }

 private:
  Encoding& encoding_;
  dd::Manager manager_;
  std::vector<std::optional<dd::Variable>> variables_;
  std::vector<BitId> bits_;
  HashSet<BitId> observed_;
  HashMap<std::uint32_t, Bdd> built_;  // by gate
};

}  // namespace quia::symbolic
