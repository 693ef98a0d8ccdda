#include "engine/sat/lifting.hpp"

namespace quia::sat {
namespace {

constexpr float needs_nothing = std::numeric_limits<float>::max();

}  // namespace

Lifter::Lifter(const Netlist& netlist, Budget& budget)
    : netlist_(netlist), budget_(budget), marks_(netlist.circuit.size()) {
  for (const Netlist::Latch& latch : netlist.latches) marks_[latch.now.gate()].is_latch = true;
  marks_[0].merit = needs_nothing;
}

std::array<Lit, 2> Lifter::reasons(const Circuit::Gate& gate) const {
  const auto [condition, then, otherwise] = gate.in;
  const std::array<Lit, 2> chosen = value(condition) ? std::array{condition, then} : std::array{condition, otherwise};
  if (value(then) != value(otherwise)) return chosen;
  const auto is_had = [&](Lit lit) { return lit.is_constant() || marks_[lit.gate()].needed_in == round_; };
  const auto worth = [&](Lit a, Lit b) {
    return std::min(is_had(a) ? needs_nothing : merit(a), is_had(b) ? needs_nothing : merit(b));
  };
  return worth(then, otherwise) >= worth(chosen[0], chosen[1]) ? std::array{then, otherwise} : chosen;
}

void Lifter::evaluate(const Solver& solution, std::span<const Lit> roots, const std::vector<float>& activity) {
  marks_[0].valued_in = ++round_;
  std::size_t visits = 0;
  for (pending_.assign(roots.begin(), roots.end()); !pending_.empty(); ++visits) {
    const Lit lit = pending_.back().positive();
    Mark& mark = marks_[lit.gate()];
    const Circuit::Gate& gate = netlist_.circuit.gate(lit);
    const std::size_t depth = pending_.size();
    for (const Lit operand : mark.valued_in == round_ ? std::span<const Lit>() : gate.operands()) {
      if (marks_[operand.gate()].valued_in != round_) pending_.push_back(operand);
    }
    if (pending_.size() > depth) continue;
    pending_.pop_back();
    if (std::exchange(mark.valued_in, round_) == round_) continue;
    if (gate.kind == Circuit::Kind::Leaf) {
      mark.value = solution.value(lit);
      mark.merit = mark.is_latch ? activity[lit.gate()] : needs_nothing;
    } else {
      const auto [first, second] = reasons(gate);
      mark.value = value(gate.in[value(gate.in[0]) ? 1 : 2]);
      mark.merit = std::min(merit(first), merit(second));
    }
  }
  budget_.spend(visits);
}

Cube Lifter::lift(const Solver& solution, std::span<const Lit> roots, const std::vector<float>& activity) {
  evaluate(solution, roots, activity);
  Cube cube;
  for (pending_.assign(roots.begin(), roots.end()); !pending_.empty();) {
    const Lit lit = pending_.back().positive();
    pending_.pop_back();
    Mark& mark = marks_[lit.gate()];
    if (std::exchange(mark.needed_in, round_) == round_) continue;
    const Circuit::Gate& gate = netlist_.circuit.gate(lit);
    if (mark.is_latch) cube.push_back(lit ^ !mark.value);
    if (!gate.operands().empty()) std::ranges::copy(reasons(gate), std::back_inserter(pending_));
  }
  std::ranges::sort(cube);
  return cube;
}

std::vector<bool> Lifter::inputs() const {
  std::vector<bool> row;
  for (const Lit input : netlist_.inputs) row.push_back(marks_[input.gate()].valued_in == round_ && value(input));
  return row;
}

}  // namespace quia::sat
