#include "circuit/simplification.hpp"

#include <set>

#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

/// Two copies of one random machine, the second with its gates spelt otherwise, and now and then with a fault.
Netlist twins(Dice& dice, bool faulty) {
  Netlist netlist;
  Circuit& circuit = netlist.circuit;
  std::array<std::vector<Lit>, 2> signals;
  for (int count = 0; count < 3; ++count) signals[1].push_back(signals[0].emplace_back(netlist.add_input()));
  for (int count = 0; count < 12; ++count) signals[count % 2].push_back(netlist.add_latch().now);
  const auto pick = [&] {
    const std::size_t index = dice.below(signals[1].size());
    const bool flip = dice.one_in(2);
    return std::pair(signals[0][index] ^ flip, signals[1][index] ^ flip);
  };
  for (int count = 0; count < 25; ++count) {
    const auto [a, x] = pick();
    const auto [b, y] = pick();
    const auto [c, z] = pick();
    signals[0].push_back(circuit.both(a, circuit.either(b, c)));
    const Lit other = circuit.either(circuit.both(x, y), circuit.both(x, z));
    signals[1].push_back(faulty && dice.one_in(8) ? circuit.both(other, pick().second) : other);
  }
  for (std::size_t latch = 0; latch < 12; latch += 2)
    std::tie(netlist.latches[latch].next, netlist.latches[latch + 1].next) = pick();
  netlist.step = circuit.either(pick().first, circuit.either(pick().second, pick().first));
  for (int count = 0; count < 4; ++count) {
    const auto [a, x] = pick();
    netlist.bad.push_back(count < 2 ? circuit.differ(a, x) : circuit.both(a, pick().second));
  }
  return trimmed(netlist);
}

/// For each goal, the fewest steps to it, or -1.
std::vector<int> distances(const Netlist& netlist) {
  std::vector<int> found(netlist.bad.size(), -1);
  std::set<unsigned> seen{0};
  std::vector<std::pair<unsigned, int>> queue{{0, 0}};
  std::vector<bool> values(netlist.circuit.size());
  const auto value = [&](Lit lit) { return values[lit.gate()] != lit.negated(); };
  for (std::size_t done = 0; done < queue.size(); ++done) {
    const auto [state, steps] = queue[done];
    for (unsigned inputs = 0; inputs < 8; ++inputs) {
      for (std::size_t gate = 1; gate < values.size(); ++gate) {
        const Circuit::Gate& each = netlist.circuit.gate(Lit::at(gate));
        values[gate] = each.operands().empty() ? ((state << 3 | inputs) >> (gate - 1) & 1) != 0
                                               : value(each.in[value(each.in[0]) ? 1 : 2]);
      }
      for (std::size_t goal = 0; goal < found.size(); ++goal) {
        if (found[goal] < 0 && value(netlist.bad[goal])) found[goal] = steps;
      }
      unsigned next = 0;
      for (std::size_t latch = 0; latch < netlist.latches.size(); ++latch)
        next |= value(netlist.latches[latch].next) ? 1U << latch : 0;
      if (value(netlist.step) && seen.insert(next).second) queue.emplace_back(next, steps + 1);
    }
  }
  return found;
}

TEST(Simplification, KeepsEachGoalAtItsDistance) {
  for (int seed = 0; seed < seeds(400); ++seed) {
    Dice dice(seed);
    Budget budget;
    const Netlist netlist = twins(dice, true);
    const std::vector<int> wanted = distances(netlist);
    ASSERT_EQ(distances(simplified(netlist, budget)), wanted) << "seed " << seed;
    ASSERT_EQ(distances(swept(netlist, budget)), wanted) << "seed " << seed;
  }
}

TEST(Simplification, SweepingMergesTwins) {
  for (int seed = 0; seed < seeds(100); ++seed) {
    Dice dice(seed);
    Budget budget;
    const Netlist netlist = swept(twins(dice, false), budget);
    ASSERT_LE(netlist.latches.size(), 6U) << "seed " << seed;
    ASSERT_EQ(netlist.bad[0], false_lit) << "seed " << seed;
  }
}

}  // namespace THIS_FILE
}  // namespace quia::test
