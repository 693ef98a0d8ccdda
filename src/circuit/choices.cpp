#include "circuit/choices.hpp"

namespace quia {

Choices::Choices(const Circuit& circuit, Lit condition, std::vector<Lit> outputs, std::vector<Lit> leaves,
                 std::size_t needed, const Budget& budget)
    : condition_(condition), outputs_(std::move(outputs)), leaves_(std::move(leaves)), needed_(needed) {
  const auto gates_under = [&](std::span<const Lit> roots) {
    std::vector<Lit> gates = circuit.cone(roots);
    std::erase_if(gates, [&](Lit lit) { return circuit.gate(lit).operands().empty(); });
    return gates;
  };
  condition_gates_ = gates_under({&condition, 1});
  output_gates_ = gates_under(outputs_);
  outputs_.push_back(condition);
  const std::vector<Lit> all = gates_under(outputs_);
  for (const Lit leaf : leaves_) {
    budget.require_time();
    HashSet<std::uint32_t> affected{leaf.gate()};
    std::ranges::copy_if(all, std::back_inserter(dependents_.emplace_back()), [&](Lit lit) {
      const auto is_affected = [&](Lit operand) { return affected.contains(operand.gate()); };
      return std::ranges::any_of(circuit.gate(lit).operands(), is_affected) && affected.insert(lit.gate()).second;
    });
  }
}

void Choices::for_each(Ternary& values, Budget& budget, const std::function<void()>& visit) const {
  budget.spend(1 + condition_gates_.size() / 2);
  for (const Lit leaf : leaves_) values.set(leaf, Ternary::unknown);
  values.update(condition_gates_);
  if (values[condition_] == 0) return;
  budget.spend(output_gates_.size() / 2);
  values.update(output_gates_);
  choose(0, values, budget, visit);
}

void Choices::choose(std::size_t depth, Ternary& values, Budget& budget, const std::function<void()>& visit) const {
  if (values[condition_] == 0) return;
  const auto is_known = [&](Lit lit) { return values[lit] != Ternary::unknown; };
  if (depth == leaves_.size() || (depth >= needed_ && std::ranges::all_of(outputs_, is_known))) return visit();
  for (const std::uint8_t value : {std::uint8_t{0}, std::uint8_t{1}, Ternary::unknown}) {
    budget.spend(2 + dependents_[depth].size() / 2);
    values.set(leaves_[depth], value);
    values.update(dependents_[depth]);
    if (value != Ternary::unknown) choose(depth + 1, values, budget, visit);
  }
}

}  // namespace quia
