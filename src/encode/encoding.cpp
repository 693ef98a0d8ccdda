#include "encode/encoding.hpp"

#include "encode/machine_builder.hpp"

namespace quia {

Encoding::Encoding(System& system, Budget& budget)
    : system_(system),
      budget_(budget),
      leaves_(make_leaves()),
      model_bits_(bits_.size()),
      blaster_(system, circuit_, leaves_, budget),
      definedness_(system, circuit_, bits_, leaves_, blaster_, budget) {
  definedness_.check_system();
  machine_ = Builder(*this).build();
  codes_ = leaves_.now;
  for (Bits& code : codes_) {
    for (Lit& bit : code) bit = resolved(bit);
  }
}

BitId Encoding::add_bit(VariableId variable, std::uint32_t weight, bool is_input) {
  budget_.spend(8);
  const auto id = static_cast<BitId>(bits_.size());
  bits_.push_back({circuit_.leaf(2 * id), circuit_.leaf(2 * id + 1), variable, weight, is_input});
  return id;
}

Blaster::Leaves Encoding::make_leaves() {
  Blaster::Leaves leaves;
  for (std::uint32_t weight = 0; (std::size_t{1} << weight) < system_.events.size(); ++weight) {
    leaves.selector.push_back(bits_[add_bit(Bit::no_variable, weight, true)].now);
  }
  for (VariableId id = 0; id < system_.variables.size(); ++id) {
    Bits& now = leaves.now.emplace_back();
    Bits& next = leaves.next.emplace_back();
    for (std::uint32_t weight = 0; weight < system_.variables[id].domain.width(); ++weight) {
      const Bit& bit = bits_[add_bit(id, weight, system_.variables[id].is_input())];
      now.push_back(bit.now);
      next.push_back(bit.next);
    }
  }
  return leaves;
}

BitId Encoding::spare_bit(std::size_t index) {
  while (bits_.size() <= model_bits_ + index) add_bit(Bit::no_variable, 0, false);
  return static_cast<BitId>(model_bits_ + index);
}

Lit Encoding::resolved(Lit lit) {
  for (Substitution& elimination : eliminations_) lit = elimination(lit);
  return lit;
}

Lit Encoding::predicate(Expr condition) { return resolved(blaster_.truth(condition)); }

Lit Encoding::fires(std::size_t action) {
  return predicate(system_.expressions.fires(static_cast<std::uint32_t>(action)));
}

Substitution Encoding::specializing(std::size_t action, const std::vector<BitId>& writes, std::span<const Lit> roots) {
  Substitution substitution(circuit_);
  for (const Lit lit : circuit_.cone(roots)) {
    if (!circuit_.is_leaf(lit)) continue;
    const std::uint32_t label = circuit_.gate(lit).label;
    const BitId id = bit_of(label);
    if (id < leaves_.selector.size()) substitution.bind(lit, Lit::of((action >> id & 1) != 0));
    if (is_next(label) && id < model_bits_ && !std::ranges::binary_search(writes, id))
      substitution.bind(lit, bits_[id].now);
  }
  return substitution;
}

Lit Encoding::under(std::size_t action, Lit condition) {
  const std::vector<BitId> nothing;
  return specializing(action, action < machine_.actions.size() ? machine_.actions[action].writes : nothing,
                      {&condition, 1})(condition);
}

}  // namespace quia
