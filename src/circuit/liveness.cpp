#include "circuit/liveness.hpp"

#include <utility>

namespace quia {

Netlist with_saved_state(Netlist netlist) {
  Circuit& circuit = netlist.circuit;
  const std::vector<Netlist::Latch> original = netlist.latches;
  const Lit save = netlist.add_input();
  const Lit saved = netlist.add_latch().now;
  const Lit looping = netlist.latches.back().next = circuit.either(saved, save);
  const Lit saving = circuit.both(save, ~saved);
  std::vector<Lit> closed{saved};
  for (const Netlist::Latch& latch : original) {
    auto& [copy, next] = netlist.add_latch();
    next = circuit.mux(saving, latch.now, copy);
    closed.push_back(circuit.same(latch.now, copy));
  }
  for (const Lit condition : std::exchange(netlist.justice, {})) {
    auto& [met, next] = netlist.add_latch();
    next = circuit.either(met, circuit.both(looping, condition));
    closed.push_back(met);
  }
  netlist.bad = {circuit.all(closed)};
  return trimmed(netlist);
}

Netlist with_counted_rounds(Netlist netlist, std::size_t goals) {
  Circuit& circuit = netlist.circuit;
  const std::size_t first = netlist.latches.size();
  std::vector<Lit> met = std::exchange(netlist.justice, {});
  for (std::size_t index = 0; index < met.size() && met.size() > 1; ++index)
    met[index] = circuit.either(met[index], netlist.add_latch().now);
  const Lit round_ends = circuit.all(met);
  for (std::size_t index = first; index < netlist.latches.size(); ++index)
    netlist.latches[index].next = circuit.both(met[index - first], ~round_ends);
  for (Lit before = true_lit; netlist.bad.size() < goals; before = netlist.bad.back()) {
    auto& [counted, next] = netlist.add_latch();
    next = circuit.either(counted, circuit.both(before, round_ends));
    netlist.bad.push_back(counted);
  }
  return trimmed(netlist);
}

}  // namespace quia
