#include "engine/explicit/walks.hpp"

#include "circuit/lanes.hpp"

namespace quia::enumerated {
namespace {

/// A lane whose inputs allow no step stays where it is.
Witness walk_again(const Netlist& netlist, Budget& budget, std::uint64_t seed, std::size_t lane, std::size_t last) {
  Lanes lanes(netlist, budget);
  Stimulus stimulus(netlist, seed);
  Witness witness;
  for (std::size_t moment = 0; moment <= last; ++moment) {
    stimulus.apply(lanes);
    lanes.evaluate();
    if (moment == last || (lanes[netlist.step] >> lane & 1) != 0) witness.inputs.push_back(lanes.inputs(lane));
    lanes.advance(lanes[netlist.step]);
  }
  return witness;
}

}  // namespace

void walk_at_random(portfolio::Task& task) {
  constexpr Budget::Work patience = 1 << 22;
  constexpr std::size_t most_refusals = 256;
  const Netlist& netlist = task.netlist;
  Lanes lanes(netlist, task.budget);
  for (std::uint64_t seed = 1; task.budget.work() < patience; ++seed) {
    std::vector<std::size_t> goals = task.board.open_goals();
    if (goals.empty()) return;
    Stimulus stimulus(netlist, seed);
    lanes.restart();
    // Runs of each length get the same share.
    const std::size_t length = std::size_t{128} << std::countr_zero(seed);
    for (std::size_t moment = 0, refusals = 0; moment < length && refusals < most_refusals; ++moment) {
      stimulus.apply(lanes);
      lanes.evaluate();
      task.budget.spend((2 * netlist.inputs.size() + netlist.latches.size() + goals.size()) / 16);
      std::erase_if(goals, [&](std::size_t goal) {
        const Lanes::Word met = lanes[netlist.bad[goal]];
        if (met != 0) task.reach(goal, walk_again(netlist, task.budget, seed, std::countr_zero(met), moment));
        return met != 0;
      });
      refusals = lanes[netlist.step] == 0 ? refusals + 1 : 0;
      if (refusals == most_refusals && moment < most_refusals) return;
      lanes.advance(lanes[netlist.step]);
    }
  }
}

}  // namespace quia::enumerated
