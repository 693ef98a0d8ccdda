#include "engine/fixpoint/forward_proof.hpp"

#include <sstream>

#include "engine/symbolic/checker.hpp"
#include "engine/symbolic/steering.hpp"
#include "read/reader.hpp"
#include "support/random_smv.hpp"

namespace quia::test {
namespace THIS_FILE {

struct Explored {
  explicit Explored(const RandomSmv& random)
      : text("MODULE main\n" + random.text()), reading(read_model("smv", "m.smv", text, sources, {}, budget)) {}

  const Formula& formula(const std::string& words) {
    return *reading->read_property(sources.add("formula", words)).formula;
  }

  Sources sources;
  Budget budget;
  std::istringstream text;
  std::unique_ptr<Reading> reading;
  Encoding encoding{reading->system, budget};
  Stepper stepper{encoding};
  std::unique_ptr<symbolic::Checker> checker =
      symbolic::Checker::make(encoding, stepper, encoding.machine(), encoding.machine().justice);
};

TEST(Steering, ArrivesOnlyWhereABackwardSearchDoes) {
  int possible = 0;
  int arrived = 0;
  for (int seed = 0; seed < seeds(400); ++seed) {
    RandomSmv random(seed);
    Explored model(random);
    symbolic::Space& space = model.checker->explored();
    const auto some_states = [&] { return model.checker->ctl().where(model.formula(random.state_condition().text)); };
    for (int count = 0; count < 4; ++count) {
      const dd::Bdd goal = some_states();
      const dd::Bdd way = count == 0 ? some_states() : space.universe();
      const dd::Bdd states = some_states() - goal;
      if (states.empty()) continue;
      const bool holds = (states - space.ancestors(goal, way)).empty();
      const bool arrives = symbolic::can_be_steered(space, model.encoding.machine(), states, way, goal);
      ASSERT_TRUE(holds || !arrives) << "seed " << seed;
      possible += holds ? 1 : 0;
      arrived += arrives ? 1 : 0;
    }
  }
  EXPECT_GT(arrived, possible / 5);
}

/// Checks reach for this method only on costly formulas, so it is compared here with the backward sets directly.
TEST(ForwardProof, ShowsOnlyWhatHoldsAndMostOfIt) {
  int held = 0;
  int shown = 0;
  for (int seed = 0; seed < seeds(400); ++seed) {
    RandomSmv random(seed);
    Explored model(random);
    const auto& checker = model.checker;
    const symbolic::Space& space = checker->explored();
    for (int count = 0; count < 8; ++count) {
      const auto atom = [&] { return random.state_condition(); };
      const std::string words = naive::random_ctl(random.dice(), atom, 1 + count % 3).text();
      const Formula& formula = model.formula(words);
      std::vector<dd::Bdd> starts{space.initial()};
      for (dd::Bdd rest = space.universe(); !rest.empty() && starts.size() < 12; rest = rest - starts.back())
        starts.push_back(space.pick(rest, space.none()));
      for (const dd::Bdd& start : starts) {
        for (const bool wanted : {false, true}) {
          const bool holds = (start - checker->ctl().where(formula, wanted)).empty();
          const bool shows = fixpoint::ForwardProof(checker->ctl()).shows(start, formula, wanted);
          ASSERT_TRUE(holds || !shows) << "seed " << seed << ": " << words << " is not " << wanted;
          held += holds ? 1 : 0;
          shown += shows ? 1 : 0;
        }
      }
    }
  }
  EXPECT_GT(shown, held / 2);
}

}  // namespace THIS_FILE
}  // namespace quia::test
