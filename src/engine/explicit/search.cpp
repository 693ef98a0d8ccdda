#include "engine/explicit/search.hpp"

#include "base/fair_components.hpp"
#include "base/room.hpp"
#include "engine/explicit/expander.hpp"

namespace quia::enumerated {
namespace {

class Search {
 public:
  explicit Search(portfolio::Task& task) : task_(task), netlist_(task.netlist), expander_(netlist_, task.budget) {
    states_.add(std::vector<std::uint32_t>(expander_.state_words()));
    parents_.push_back(no_state);
  }

  void run() {
    for (StateId first = 0; first < states_.size(); ++moments_) {
      const StateId end = states_.size();
      for (; first < end || expander_.pending() > 0; expand()) {
        for (; first < end && expander_.pending() < Lanes::width; ++first) expander_.add(first, states_[first]);
        if (!goes_on(first)) return;
      }
      if (netlist_.seeks_cycle() && sources_.size() >= next_look_ && finds_cycle()) return;
      // Along a long way, the board is told only now and then.
      if (moments_ < 1024 || moments_ % 1024 == 0) rule_out(moments_);
    }
    if (netlist_.seeks_cycle() && finds_cycle()) return;
    for (const std::size_t goal : task_.board.open_goals(true)) task_.prove(goal);
  }

 private:
  /// It gives up where states have so many steps that the search is not narrow.
  bool goes_on(StateId expanded) {
    constexpr std::size_t most_passes_per_state = 48;
    constexpr std::size_t first_passes = 4096;
    if (const std::size_t version = task_.board.version(); std::exchange(version_, version) != version) {
      goals_ = task_.board.open_goals(true);
      bad_.clear();
      for (const std::size_t goal : netlist_.seeks_cycle() ? std::vector<std::size_t>() : goals_)
        bad_.push_back(netlist_.bad[goal]);
    }
    if (++passes_ % 256 == 0)
      task_.seat.holds(4 * states_.word_count() + 24 * std::size_t{states_.size()} + 32 * sources_.size());
    const bool fits = states_.size() < no_state - Lanes::width && sources_.size() < no_state - Lanes::width;
    return !goals_.empty() && fits && (task_.alone || passes_ < first_passes + most_passes_per_state * expanded);
  }

  void rule_out(std::size_t moments) {
    for (std::size_t index = 0; index < bad_.size(); ++index) task_.board.rule_out(goals_[index], moments);
  }

  void expand() {
    const Lanes::Word steps = expander_.advance(bad_);
    for (std::size_t index = 0; index < bad_.size(); ++index) {
      if (const Lanes::Word met = expander_.meeting(bad_[index]); met != 0)
        report(goals_[index], std::countr_zero(met));
    }
    std::array<std::uint32_t, Lanes::width> hashes;  // NOLINT(*-member-init)
    for_each_lane(
        steps, [&](std::size_t lane) { states_.expect(hashes[lane] = Sequences::hash_of(expander_.successor(lane))); });
    for_each_lane(steps, [&](std::size_t lane) {
      const auto [state, fresh] = states_.add(expander_.successor(lane), hashes[lane]);
      if (fresh) parents_.push_back(expander_.tag(lane));
      if (!netlist_.seeks_cycle()) return;
      sources_.push_back(expander_.tag(lane));
      arcs_.push_back({expander_.justice(lane), state});
    });
    task_.budget.spend(static_cast<Budget::Work>(std::popcount(steps)));
  }

  void report(std::size_t goal, std::size_t lane) {
    Route route;
    for (StateId state = expander_.tag(lane); state != 0; state = parents_[state]) route.arcs.push_back({0, state});
    std::ranges::reverse(route.arcs);
    Witness witness = witness_along(route);
    witness.inputs.push_back(expander_.inputs(lane));
    task_.board.rule_out(goal, moments_ - 1);
    task_.reach(goal, std::move(witness));
  }

  bool finds_cycle() {
    next_look_ = 4 * sources_.size();
    ask_room(sources_.size() * (sizeof(Arc) + sizeof(StateId)), task_.budget);
    const Graph graph(states_.size(), arcs_, sources_, task_.budget);
    const FairComponents fair(graph, netlist_.justice.size(), task_.budget,
                              [](LabelId met, std::size_t condition) { return (met >> condition & 1) != 0; });
    const StateId start = 0;
    std::optional<Route> stem = graph.shortest_route({&start, 1}, fair.states(), task_.budget);
    if (stem) task_.reach(0, witness_along(fair.loop_from(std::move(*stem), task_.budget)));
    return stem.has_value();
  }

  /// Inputs are not kept, so the states on the route are expanded once more.
  Witness witness_along(const Route& route) {
    Witness witness{std::vector<std::vector<bool>>(route.arcs.size()), route.loop};
    std::vector<bool> found(route.arcs.size());
    Expander again(netlist_, task_.budget);
    for (std::uint32_t moment = 0; moment < route.arcs.size() || again.pending() > 0;) {
      for (; moment < route.arcs.size() && again.pending() < Lanes::width; ++moment)
        again.add(moment, states_[route.at(moment)]);
      for_each_lane(again.advance({}), [&](std::size_t lane) {
        const std::uint32_t at = again.tag(lane);
        const Arc arc = route.arcs[at];
        if (found[at] || again.justice(lane) != arc.label ||
            !std::ranges::equal(again.successor(lane), states_[arc.state]))
          return;
        found[at] = true;
        witness.inputs[at] = again.inputs(lane);
      });
    }
    if (std::ranges::count(found, false) > 0) throw std::logic_error("a listed step cannot be found again");
    return witness;
  }

  portfolio::Task& task_;
  const Netlist& netlist_;
  Expander expander_;
  Sequences states_;
  Growing<StateId> parents_;
  LargeVector<Arc> arcs_;
  LargeVector<StateId> sources_;
  std::size_t next_look_ = 64;
  std::size_t moments_ = 1;  // of a witness that ends in the present layer
  std::size_t passes_ = 0;
  std::size_t version_ = SIZE_MAX;
  std::vector<std::size_t> goals_;
  std::vector<Lit> bad_;
};

}  // namespace

void search(portfolio::Task& task) {
  if (task.netlist.justice.size() <= Expander::most_conditions) Search(task).run();
}

}  // namespace quia::enumerated
