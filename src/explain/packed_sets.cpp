#include "explain/packed_sets.hpp"

namespace quia {
namespace {

using dd::Bdd;

constexpr std::size_t word = 32;

void require(bool fits) {
  if (!fits) throw InputError({}, "the saved set is not one of this model");
}

}  // namespace

/// Three numbers for each node, children first: its bit and its two children. Then comes the root. Nodes count from
/// 2, after the empty set and the full one.
Packed packed(const symbolic::Space& space, const Bdd& states) {
  dd::Manager& manager = space.diagrams().manager();
  HashMap<Bdd, std::uint32_t> known{{manager.constant(false), 0}, {manager.constant(true), 1}};
  Packed numbers;
  const std::function<std::uint32_t(const Bdd&)> number_of = [&](const Bdd& node) {
    if (const auto found = known.find(node); found != known.end()) return found->second;
    space.budget().spend(1);
    const auto [copy, low, high] = manager.split(node);
    const std::array entry{space.diagrams().bit(copy.variable), number_of(low), number_of(high)};
    numbers.insert(numbers.end(), entry.begin(), entry.end());
    return known.emplace(node, static_cast<std::uint32_t>(known.size())).first->second;
  };
  const std::uint32_t root = number_of(states);
  numbers.push_back(root);
  return numbers;
}

Bdd unpacked(const symbolic::Space& space, const Packed& numbers) {
  dd::Manager& manager = space.diagrams().manager();
  HashMap<BitId, dd::Variable> variables;
  for (const dd::Variable variable : space.variables()) variables[space.diagrams().bit(variable)] = variable;
  require(numbers.size() % 3 == 1);
  std::vector<Bdd> nodes{manager.constant(false), manager.constant(true)};
  const auto node = [&](std::uint32_t number) {
    require(number < nodes.size());
    return nodes[number];
  };
  for (std::size_t at = 0; at + 1 < numbers.size(); at += 3) {
    require(variables.contains(numbers[at]));
    nodes.push_back(
        manager.ite(manager.literal({variables[numbers[at]]}), node(numbers[at + 2]), node(numbers[at + 1])));
  }
  Bdd states = node(numbers.back());
  require((states - space.universe()).empty());
  return states;
}

Packed packed(const enumerated::Space& /*space*/, const BitSet& states) {
  Packed numbers((states.bits.size() + word - 1) / word);
  states.for_each([&](StateId state) { numbers[state / word] |= std::uint32_t{1} << state % word; });
  return numbers;
}

BitSet unpacked(const enumerated::Space& space, const Packed& numbers) {
  BitSet states = space.none();
  require(numbers.size() == (states.bits.size() + word - 1) / word);
  space.universe().for_each(
      [&](StateId state) { states.bits[state] = (numbers[state / word] >> state % word & 1) != 0; });
  require(packed(space, states) == numbers);
  return states;
}

}  // namespace quia
