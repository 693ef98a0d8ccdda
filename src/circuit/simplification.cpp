#include "circuit/simplification.hpp"

#include "circuit/lanes.hpp"

namespace quia {
namespace {

using Latch = Netlist::Latch;

/// A trap is a latch that stays true once it is, and then rules out every goal. Translators record an illegal input
/// so. Without the steps into it, a search need not wander behind it.
void forbid_traps(Netlist& netlist, Budget& budget) {
  std::vector<Latch*> traps;
  Lanes lanes(netlist, budget);
  for (const Latch& latch : netlist.latches) lanes.truth(~latch.now) = 0;
  for (std::size_t first = 0; first < netlist.latches.size(); first += Lanes::width) {
    const std::span some =
        std::span(netlist.latches).subspan(first, std::min(Lanes::width, netlist.latches.size() - first));
    for (std::size_t lane = 0; lane < some.size(); ++lane) lanes.truth(some[lane].now) = Lanes::Word{1} << lane;
    lanes.evaluate();
    Lanes::Word hopeless = netlist.seeks_cycle() ? 0 : Lanes::all;
    for (const Lit goal : netlist.bad) hopeless &= lanes[~goal];
    for (const Lit condition : netlist.justice) hopeless |= lanes[~condition];
    for (std::size_t lane = 0; lane < some.size(); ++lane) {
      if (((hopeless & lanes[some[lane].next]) >> lane & 1) != 0) traps.push_back(&some[lane]);
      lanes.truth(some[lane].now) = 0;
    }
  }
  for (Latch* trap : traps) netlist.step = netlist.circuit.both(netlist.step, ~std::exchange(trap->next, false_lit));
}

/// The latches that stay false whatever the inputs and the other latches are.
void find_constants(const Netlist& netlist, Budget& budget, std::vector<Lit>& equals) {
  Lanes lanes(netlist, budget);
  for (bool spreads = true; std::exchange(spreads, false);) {
    lanes.evaluate();
    for (const auto& [now, next] : netlist.latches) {
      if (lanes[~next] == 0 && std::exchange(lanes.truth(~now), 0) != 0) spreads = true;
    }
  }
  for (const Latch& latch : netlist.latches) {
    if (lanes[~latch.now] != 0) equals[latch.now.gate()] = false_lit;
  }
}

}  // namespace

Netlist simplified(Netlist netlist, Budget& budget) {
  // Each pass may open the way for another, but along a shift register only a latch at a time.
  constexpr int most_rounds = 8;
  constexpr Budget::Work patience = 1 << 20;
  for (int round = 0; round < most_rounds; ++round) {
    budget.spend(2 * netlist.circuit.size());
    budget.attempt(patience, [&] { forbid_traps(netlist, budget); });
    const std::vector<Lit> own = own_literals(netlist.circuit);
    std::vector<Lit> equals = own;
    HashMap<Lit, Lit> first_with{{false_lit, false_lit}};
    for (const auto& [now, next] : netlist.latches)
      equals[now.gate()] = first_with.try_emplace(next, now).first->second;
    budget.attempt(patience, [&] { find_constants(netlist, budget, equals); });
    if (equals == own) break;
    netlist = merged(netlist, equals);
  }
  return netlist;
}

}  // namespace quia
