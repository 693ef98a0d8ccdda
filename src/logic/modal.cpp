#include "logic/modal.hpp"

#include "base/graph.hpp"

namespace quia {

std::vector<std::vector<Modal::Id>> Modal::blocks(Id root) const {
  Graph uses;
  for (const Node& node : nodes) {
    for (const Id operand : node.operands) uses.add({0, operand});
    uses.end_state();
  }
  Budget unlimited;
  const std::vector<StateId> component = uses.components(unlimited);
  std::vector<std::vector<Id>> all(nodes.size());
  uses.closure(uses.set_of({&root, 1}), true, unlimited).for_each([&](Id id) { all[component[id]].push_back(id); });
  std::erase(all, std::vector<Id>{});
  return all;
}

}  // namespace quia
