#include "circuit/netlist.hpp"

#include <algorithm>
#include <stdexcept>

namespace quia {
namespace {

Netlist with_question(Netlist copy, const Netlist& original, const Images& images) {
  copy.step = images[original.step];
  copy.bad = images.of(original.bad);
  copy.justice = images.of(original.justice);
  std::erase(copy.justice, true_lit);
  std::erase(copy.known, true_lit);
  return copy;
}

}  // namespace

std::vector<bool> Netlist::live_gates() const {
  std::vector<Lit> next(circuit.size());
  std::vector<Lit> pending = bad;
  pending.insert(pending.end(), justice.begin(), justice.end());
  pending.push_back(step);
  for (const Latch& latch : latches) {
    next[latch.now.gate()] = latch.next;
    if (seeks_cycle()) pending.push_back(latch.now);
  }
  std::vector<bool> live(circuit.size());
  while (!pending.empty()) {
    const Lit lit = pending.back();
    pending.pop_back();
    if (live[lit.gate()]) continue;
    live[lit.gate()] = true;
    std::ranges::copy(circuit.gate(lit).operands(), std::back_inserter(pending));
    if (circuit.is_leaf(lit)) pending.push_back(next[lit.gate()]);
  }
  return live;
}

std::vector<Lit> Images::of(std::span<const Lit> lits) const {
  std::vector<Lit> images;
  for (const Lit lit : lits) images.push_back((*this)[lit]);
  return images;
}

Netlist trimmed(const Netlist& netlist) {
  const Circuit& circuit = netlist.circuit;
  std::vector<bool> live = netlist.live_gates();
  std::vector<Lit> known;
  for (const Lit fact : netlist.known) {
    const std::vector<Lit> cone = circuit.cone({&fact, 1});
    if (std::ranges::any_of(cone, [&](Lit lit) { return circuit.is_leaf(lit) && !live[lit.gate()]; })) continue;
    for (const Lit lit : cone) live[lit.gate()] = true;
    known.push_back(fact);
  }
  Netlist copy;
  Images images(circuit, copy.circuit);
  for (const Lit input : netlist.inputs) images.set(input, copy.add_input());
  for (const auto& [now, next] : netlist.latches) {
    if (!live[now.gate()]) continue;
    images.set(now, copy.add_latch().now);
    copy.latches.back().next = next;
  }
  for (std::size_t gate = 1; gate < circuit.size(); ++gate) {
    if (live[gate] && images.copy(Lit::at(gate)) == false_lit && circuit.is_leaf(Lit::at(gate)))
      throw std::logic_error("a netlist reads a leaf that is neither an input nor a latch");
  }
  for (Netlist::Latch& latch : copy.latches) latch.next = images[latch.next];
  copy.known = images.of(known);
  return with_question(std::move(copy), netlist, images);
}

Netlist merged(const Netlist& netlist, std::span<const Lit> equals) {
  Netlist copy;
  Images images(netlist.circuit, copy.circuit);
  for (const Lit input : netlist.inputs) images.set(input, copy.add_input());
  for (const auto& [now, next] : netlist.latches) {
    const Lit equal = equals[now.gate()];
    images.set(now, equal == now ? copy.add_latch().now : images[equal]);
    if (equal == now) copy.latches.back().next = next;
  }
  // A known fact equals true, and would be lost if its gates were merged.
  for (const Lit gate : netlist.circuit.cone(netlist.known)) images.copy(gate);
  copy.known = images.of(netlist.known);
  for (std::size_t gate = 1; gate < equals.size(); ++gate) {
    const Lit lit = Lit::at(gate);
    images.set(lit, equals[gate] == lit ? images.copy(lit) : images[equals[gate]]);
  }
  for (Netlist::Latch& latch : copy.latches) latch.next = images[latch.next];
  return trimmed(with_question(std::move(copy), netlist, images));
}

std::vector<Lit> own_literals(const Circuit& circuit) {
  std::vector<Lit> lits;
  for (std::size_t gate = 0; gate < circuit.size(); ++gate) lits.push_back(Lit::at(gate));
  return lits;
}

}  // namespace quia
