#pragma once

#include "engine/sat/frames.hpp"

namespace quia::sat {

/// Widens the state of a solution to a cube, all of whose states make the same literals true under the same inputs.
/// It follows the gates back from those literals, and where one operand would do, takes the one that needs the more
/// active latches (Eén, Mishchenko and Brayton, FMCAD 2011).
class Lifter {
 public:
  Lifter(const Netlist& netlist, Budget& budget);

  Cube lift(const Solver& solution, std::span<const Lit> roots, const std::vector<float>& activity);
  /// Of the last solution that was lifted.
  [[nodiscard]] std::vector<bool> inputs() const;

 private:
  struct Mark {
    std::uint32_t valued_in = 0;
    std::uint32_t needed_in = 0;
    /// The least activity among the latches that it needs.
    float merit = 0;
    bool value = false;
    bool is_latch = false;
  };

  [[nodiscard]] bool value(Lit lit) const { return marks_[lit.gate()].value != lit.negated(); }
  [[nodiscard]] float merit(Lit lit) const { return marks_[lit.gate()].merit; }
  void evaluate(const Solver& solution, std::span<const Lit> roots, const std::vector<float>& activity);
  /// One or two operands whose values settle the gate's; the second may be a constant.
  [[nodiscard]] std::array<Lit, 2> reasons(const Circuit::Gate& gate) const;

  const Netlist& netlist_;
  Budget& budget_;
  std::vector<Mark> marks_;
  std::uint32_t round_ = 0;
  std::vector<Lit> pending_;
};

}  // namespace quia::sat
