/// The part of Checker that lists the zone graph whole.

#include <map>

#include "engine/timed/checker.hpp"

namespace quia::timed {
namespace {

/// The subset construction. A set is in a condition if one of its nodes is.
Unfolding determinised(const Unfolding& zones, Budget& budget, Budget::Work until) {
  Unfolding made{.initial = {0}, .moves = zones.moves, .truths = std::vector<BitSet>(zones.truths.size())};
  const auto sets = std::make_shared<Sequences>();
  std::vector<StateId> first = zones.initial;
  sort_unique(first);
  for (sets->add(first); made.graph.size() < sets->size(); made.graph.end_state()) {
    const std::vector<StateId> nodes = sets->copy(made.graph.size());
    for (std::size_t index = 0; index < zones.truths.size(); ++index)
      made.truths[index].bits.push_back(
          std::ranges::any_of(nodes, [&](StateId node) { return zones.truths[index].has(node); }));
    std::map<LabelId, std::vector<StateId>> targets;
    for (const StateId node : nodes) {
      budget.spend(8 * zones.graph.out(node).size() + 1);
      for (const Arc arc : zones.graph.out(node)) targets[arc.label].push_back(arc.state);
    }
    if (budget.work() > until) throw LimitReached("the model has too many zones for its causes to be found");
    for (auto& [label, next] : targets) {
      sort_unique(next);
      made.graph.add({label, sets->add(next).first});
    }
  }
  made.run_along = [&zones, sets](const Route& route) {
    const Sequences::Words last = (*sets)[route.end()];
    StateId node = *std::ranges::max_element(last, {}, [&](StateId each) { return zones.truths.front().has(each); });
    Route own{.arcs = route.arcs};
    for (std::size_t step = route.arcs.size(); step-- > 0;) {
      own.arcs[step].state = node;
      node = *std::ranges::find_if((*sets)[route.at(step)], [&](StateId each) {
        return std::ranges::count(zones.graph.out(each), own.arcs[step]) > 0;
      });
    }
    own.start = node;
    return zones.run_along(own);
  };
  return made;
}

}  // namespace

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
        const Move move = without_observer(network_, stepper.move());
        std::vector<std::uint32_t> words;
        for (const Choice choice : move) words.insert(words.end(), {choice.process, choice.edge});
        for (const Symbolic& next : stepper.arrive()) {
          const auto [number, fresh] = moves.add(words);
          if (fresh) made.moves.push_back(move);
          emit(next, number, true);
        }
      }
    });
    const std::map<StateId, Path> leads = zones.add_starts(search.exploration.starts());
    for (const auto& [node, lead] : leads) made.initial.push_back(node);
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
      return without_observer(network_, scheduled(path).value());
    };
    network_.has_observer ? job(determinised(made, budget_, until)) : job(made);
  });
  return is_listed;
}

}  // namespace quia::timed
