#include "circuit/determinising.hpp"

namespace quia {

std::optional<std::vector<Lit>> determinised(Circuit& circuit, Lit relation, std::span<const Lit> leaves,
                                             std::span<const Lit> inputs) {
  const std::size_t largest = circuit.size() + 256 + 8 * circuit.cone({&relation, 1}).size();
  // Whether each leaf may be false, and true, given the later ones.
  std::vector<std::array<Lit, 2>> possible(leaves.size());
  for (std::size_t index = 0; index < leaves.size(); ++index) {
    for (const bool value : {false, true}) {
      Substitution cofactor(circuit);
      cofactor.bind(leaves[index], Lit::of(value));
      possible[index][value ? 1 : 0] = cofactor(relation);
    }
    relation = circuit.either(possible[index][0], possible[index][1]);
    if (circuit.size() > largest) return std::nullopt;
  }
  std::vector<Lit> functions(leaves.size());
  Substitution chosen(circuit);
  for (std::size_t index = leaves.size(); index-- > 0;) {
    const Lit must = ~chosen(possible[index][0]);
    functions[index] = circuit.both(chosen(possible[index][1]), circuit.either(must, inputs[index]));
    chosen.bind(leaves[index], functions[index]);
  }
  return functions;
}

}  // namespace quia
