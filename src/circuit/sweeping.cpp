#include "circuit/lanes.hpp"
#include "circuit/simplification.hpp"
#include "circuit/solver.hpp"

namespace quia {
namespace {

class Sweep {
 public:
  Sweep(const Netlist& netlist, Budget& budget)
      : netlist_(netlist), budget_(budget), lanes_(netlist, budget), equals_(own_literals(netlist.circuit)) {
    lanes_.set_inputs(std::vector<bool>(netlist.inputs.size()));
    lanes_.evaluate();
    for (const Lit gate : equals_) candidates_.push_back({gate ^ (lanes_[gate] != 0)});
  }

  Netlist run() {
    constexpr std::size_t first_steps = 96;
    simulate(first_steps);
    for (const bool at_start : {true, false}) {
      while (!holds(at_start)) continue;
    }
    return merged(netlist_, equals_);
  }

 private:
  /// Its literal was false in the first simulation, so that complements fall into one class.
  struct Candidate {
    Lit lit;
    Lit first_alike = false_lit;
    Lanes::Word signature = 0;
  };

  /// Runs on from the state in the lanes, and splits the classes by what is seen. The first lane keeps its first
  /// inputs.
  void simulate(std::size_t steps) {
    Stimulus stimulus(netlist_, ++seed_);
    const std::vector<bool> first = lanes_.inputs(0);
    for (std::size_t step = 0; step < steps; ++step) {
      stimulus.apply(lanes_);
      for (std::size_t index = 0; step == 0 && index < first.size(); ++index) {
        const Lit input = netlist_.inputs[index];
        lanes_.set(input, lanes_[input] << 1 | (first[index] ? 1 : 0));
      }
      lanes_.evaluate();
      for (auto& [lit, alike, signature] : candidates_) signature = RandomWords::mixed(signature + 1) ^ lanes_[lit];
      lanes_.advance(lanes_[netlist_.step]);
      budget_.spend(candidates_.size() / 16);
    }
    HashMap<std::pair<Lit, Lanes::Word>, Lit> firsts;
    std::vector<bool> paired(equals_.size());
    for (auto& [lit, equal, signature] : candidates_) {
      equal = firsts.try_emplace({equal, signature}, lit).first->second;
      equals_[lit.gate()] = equal ^ lit.negated();
      if (equal != lit) paired[lit.gate()] = paired[equal.gate()] = true;
    }
    budget_.spend(candidates_.size());
    std::erase_if(candidates_, [&](const Candidate& each) { return !paired[each.lit.gate()]; });
  }

  /// Whether all the classes hold: at the start, or after any step from a state in which they do. If not, some are
  /// split.
  bool holds(bool at_start) {
    Circuit circuit;
    Solver solver(circuit, budget_, Solver::Queries::Easy);
    Images images(netlist_.circuit, circuit);
    budget_.spend(8 * equals_.size());
    if (!at_start) assume_and_step(circuit, solver, images);
    for (const Lit input : netlist_.inputs) images.set(input, circuit.leaf(0));
    std::vector<Lit> state;
    for (const Netlist::Latch& latch : netlist_.latches) solver.mention(state.emplace_back(images[latch.now]));

    bool all_hold = true;
    for (std::size_t index = 1; index < equals_.size(); ++index) {
      const Lit gate = Lit::at(index);
      const Lit image = images.copy(gate);
      while (equals_[index] != gate) {
        constexpr Budget::Work patience = 1 << 16;
        const Lit equal = images[equals_[index]];
        bool differs = false;
        const bool settled = budget_.attempt(patience + 4 * solver.variable_count(),
                                             [&] { differs = solver.solve(circuit.differ(image, equal)); });
        if (settled && !differs) {
          images.set(gate, equal);
          break;
        }
        all_hold = false;
        const Lit before = equals_[index];
        if (settled) refine(solver, state, images.of(netlist_.inputs));
        if (equals_[index] != before) continue;
        equals_[index] = gate;
        std::erase_if(candidates_, [&](const Candidate& each) { return each.lit.positive() == gate; });
      }
    }
    // At the start nothing was assumed, so what has been proved stands.
    return all_hold || at_start;
  }

  void assume_and_step(Circuit& circuit, Solver& solver, Images& images) const {
    for (std::size_t index = 1; index < equals_.size(); ++index) {
      const Lit gate = Lit::at(index);
      if (netlist_.circuit.is_leaf(gate)) {
        images.set(gate, equals_[index] == gate ? circuit.leaf(0) : images[equals_[index]]);
      } else if (const Lit image = images.copy(gate); equals_[index] != gate) {
        images.set(gate, images[equals_[index]]);
        solver.require(circuit.same(image, images[gate]));
      }
    }
    solver.require(images[netlist_.step]);
    for (const Lit fact : netlist_.known) solver.require(images[fact]);
    const Images before = images;
    for (const auto& [now, next] : netlist_.latches) images.set(now, before[next]);
  }

  void refine(const Solver& solver, const std::vector<Lit>& state, const std::vector<Lit>& inputs) {
    constexpr std::size_t further_steps = 3;
    const auto word = [&](Lit lit) { return solver.value(lit) ? Lanes::all : 0; };
    for (std::size_t index = 0; index < state.size(); ++index)
      lanes_.set(netlist_.latches[index].now, word(state[index]));
    for (std::size_t index = 0; index < inputs.size(); ++index) lanes_.set(netlist_.inputs[index], word(inputs[index]));
    simulate(further_steps);
  }

  const Netlist& netlist_;
  Budget& budget_;
  Lanes lanes_;
  std::vector<Lit> equals_;
  std::vector<Candidate> candidates_;  // in the gates' order
  std::uint64_t seed_ = 0;
};

}  // namespace

Netlist swept(const Netlist& netlist, Budget& budget) { return Sweep(netlist, budget).run(); }

}  // namespace quia
