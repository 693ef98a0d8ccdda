/// The part of Checker that lists the zone graph whole.

#include <map>

#include "engine/timed/checker.hpp"

namespace quia::timed {

bool Checker::unfold(const std::vector<TermId>& conditions, Budget::Work allowance,
                     const std::function<void(const Unfolding&)>& job) {
  const Budget::Work until = budget_.work() + allowance;
  bool is_listed = false;
  with_search(needs_of(conditions), [&](Search& search) {
    std::vector<Program::Condition> compiled;
    for (const TermId condition : conditions) compiled.push_back(search.machine.program.condition(condition));
    Stepper& stepper = search.exploration.stepper();
    stepper.catch_up();
    Unfolding made{.truths = std::vector<BitSet>(conditions.size())};
    Sequences moves;
    ZoneGraph zones(stepper, search.width, budget_, [&](const Symbolic&, const ZoneGraph::Emit& emit) {
      for (const Stepper::Option& option : stepper.options()) {
        if (!stepper.fire(option)) continue;
        const Move move = stepper.move();
        std::vector<std::uint32_t> words;
        for (const Choice choice : move) words.insert(words.end(), {choice.process, choice.edge});
        for (const Symbolic& next : stepper.arrive()) {
          const auto [number, fresh] = moves.add(words);
          if (fresh) made.moves.push_back(move);
          emit(next, number, true);
        }
      }
    });
    std::map<StateId, Path> leads;
    for (const std::vector<std::int32_t>& start : search.exploration.starts()) {
      stepper.load_start(start);
      for (const Symbolic& state : stepper.stand({}) ? stepper.arrive() : std::span<const Symbolic>{})
        leads[made.initial.emplace_back(zones.add(state))] = {start, {stepper.leg(state)}};
    }
    for (StateId node = 0; node < zones.size(); made.graph.end_state(), ++node) {
      if (budget_.work() > until) return;
      zones.load(node);
      try {
        for (std::size_t index = 0; index < compiled.size(); ++index)
          made.truths[index].bits.push_back(stepper.is_possible(compiled[index]));
        for (auto [index, end] = zones.expand(node); index < end; ++index)
          made.graph.add({static_cast<LabelId>(zones.marks(zones.arc(index).label)), zones.arc(index).state});
      } catch (const Stumble& stumble) {
        throw LimitReached("some run meets an error: " + stumble.remark.message);
      }
      if (stepper.has_approximated)
        throw LimitReached("with stopwatches, zones hold runs that the model does not have");
    }
    is_listed = true;
    made.run_along = [&](Route route) {
      for (std::size_t step = 0; step < route.arcs.size(); ++step) {
        Arc& wanted = route.arcs[step];
        std::uint32_t index = zones.expand(route.at(step)).first;
        while (zones.arc(index).state != wanted.state || zones.marks(zones.arc(index).label) != wanted.label) ++index;
        wanted = zones.arc(index);
      }
      Path path = leads.at(route.start);
      zones.extend(path, route);
      zones.load(route.end());
      if (!path.loop) path.ends = stepper.where(compiled.front());
      return scheduled(path).value();
    };
    job(made);
  });
  return is_listed;
}

}  // namespace quia::timed
