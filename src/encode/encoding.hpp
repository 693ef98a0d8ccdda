#pragma once

#include <deque>

#include "encode/definedness.hpp"
#include "encode/machine.hpp"

namespace quia {

/// A system lowered to one circuit, with the way from its expressions to literals and from bits back to its variables.
/// A variable that is a function of the others, by `x := e` or by an INVAR that defines it, has no state bits.
class Encoding {
 public:
  /// Throws InputError if something in the system can be undefined.
  Encoding(System& system, Budget& budget);

  [[nodiscard]] System& system() const { return system_; }
  [[nodiscard]] Budget& budget() const { return budget_; }
  Circuit& circuit() { return circuit_; }
  [[nodiscard]] const Circuit& circuit() const { return circuit_; }
  [[nodiscard]] const Machine& machine() const { return machine_; }
  [[nodiscard]] const std::vector<Bit>& bits() const { return bits_; }
  [[nodiscard]] const Bits& selector() const { return leaves_.selector; }
  /// A variable's code, as functions of the present bits.
  [[nodiscard]] const Bits& code(VariableId variable) const { return codes_[variable]; }

  /// Throws InputError if the condition can be undefined.
  void require_defined(Expr condition) { definedness_.check(condition); }
  Lit predicate(Expr condition);
  /// A condition on steps, as it reads under one action. The number after the last action changes nothing.
  Lit under(std::size_t action, Lit condition);
  /// Whether the step is by this action.
  Lit fires(std::size_t action);
  /// A state bit that is no part of the model, for monitors. Asking twice gives the same bit.
  BitId spare_bit(std::size_t index);

 private:
  class Builder;

  Blaster::Leaves make_leaves();
  BitId add_bit(VariableId variable, std::uint32_t weight, bool is_input);
  Lit resolved(Lit lit);
  Substitution specializing(std::size_t action, const std::vector<BitId>& writes, std::span<const Lit> roots);

  System& system_;
  Budget& budget_;
  Circuit circuit_;
  std::vector<Bit> bits_;
  Blaster::Leaves leaves_;
  std::size_t model_bits_;
  Blaster blaster_;
  Definedness definedness_;
  std::deque<Substitution> eliminations_;  // applied in turn
  std::vector<Bits> codes_;
  Machine machine_;
};

}  // namespace quia
