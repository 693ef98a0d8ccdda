#include "engine/symbolic/cycle_search.hpp"

#include <fmt/core.h>

#include <sstream>

#include "engine/symbolic/space.hpp"
#include "read/reader.hpp"
#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

using namespace symbolic;

/// A sparse network whose links mostly run one way, so that it has several feedback groups, with loops inside loops.
std::string random_network(Dice& dice) {
  const int size = 4 + dice.below(9);
  std::string text;
  for (int target = 0; target < size; ++target) {
    text += fmt::format("v{}, ", target);
    for (int links = 1 + dice.below(3); links-- > 0;) {
      const bool negated = dice.one_in(4);
      const int source = dice.below(dice.one_in(3) ? size : std::min(size, target + 2));
      text += fmt::format("{}v{}{}", negated ? "!" : "", source, links == 0 ? "\n" : dice.one_in(2) ? " & " : " | ");
    }
  }
  return text;
}

Bdd peeled(Bdd states, const std::function<Bdd(const Bdd&)>& predecessors) {
  for (Bdd before; !before.valid() || before != states;) {
    before = states;
    states &= predecessors(before);
  }
  return states;
}

/// The network's own events, with nothing to repeat a dead end.
Events bare_events(Diagrams& diagrams) {
  std::vector<Relation> relations;
  for (const Action& action : diagrams.encoding().machine().actions) {
    std::vector<Lit> rules;
    for (const Rule& rule : action.rules) rules.push_back(rule.holds);
    std::vector<dd::Variable> writes;
    for (const BitId id : action.writes) writes.push_back(diagrams.variable(id));
    relations.emplace_back(diagrams, diagrams.build(rules), writes);
  }
  return {diagrams.manager(), std::move(relations)};
}

TEST(CycleSearch, AgreesWithPeelingHoweverOftenItIsInterrupted) {
  int interruptions = 0;
  int proper_subsets = 0;
  for (int seed = 0; seed < seeds(500); ++seed) {
    Dice dice(seed);
    std::istringstream text(random_network(dice));
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, text.str()));
    Sources sources;
    Budget budget;
    const auto reading = read_model("bnet", "m.bnet", text, sources, {}, budget);
    Encoding encoding(reading->system, budget);
    Diagrams diagrams(encoding, structural_orders(encoding, encoding.machine(), {}).front(), {});
    Space space(diagrams, encoding.machine());
    Events events = bare_events(diagrams);
    const auto literal = [&] {
      const Bdd set = diagrams.manager().literal({dice.any_of(space.variables())});
      return dice.one_in(2) ? set : ~set;
    };
    if (dice.one_in(3)) space.confine(space.descendants(space.pick(literal(), space.none()), space.universe()));

    for (int round = 0; round < 4; ++round) {
      Bdd states = literal();
      for (int more = 0; more < round; ++more) states = dice.one_in(2) ? states & literal() : states | literal();
      states &= space.universe();
      // A total space has repeating dead ends besides these events. The search finds them as states at rest.
      const bool total = dice.one_in(2);
      CycleSearch search(diagrams.manager(), events, states, space.universe(), total);
      for (Budget::Work allowance = 1; !budget.attempt(allowance, [&] { search.run(); }); allowance += 16)
        ++interruptions;
      const Bdd repeating = total ? space.dead_ends() : space.none();
      const Bdd wanted = peeled(states, [&](const Bdd& set) { return events.step(set, false) | repeating; });
      ASSERT_EQ(search.found(), wanted);
      ASSERT_EQ(space.lasting(states), peeled(states, [&](const Bdd& set) { return space.predecessors(set); }));
      proper_subsets += !wanted.empty() && wanted != states ? 1 : 0;
    }
  }
  EXPECT_GT(interruptions, seeds(500));
  EXPECT_GE(proper_subsets, seeds(500) / 2);
}

TEST(CycleSearch, JoinsGroupsThatMustKeepInStep) {
  // Each ring has four phases. Neither can go round alone without being opposite to the other at some time.
  Model rings = Model::from_text("m.bnet", "a, !b\nb, a\nc, !d\nd, c\n");
  const StatesReport report = rings.states({.texts = {"EG (a & c | !a & !c | b & d | !b & !d)"}});
  EXPECT_EQ(report.sets.at(0).states, "12");
}

}  // namespace THIS_FILE
}  // namespace quia::test
