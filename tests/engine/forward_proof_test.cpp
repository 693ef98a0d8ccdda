#include "engine/fixpoint/forward_proof.hpp"

#include <sstream>

#include "engine/symbolic/checker.hpp"
#include "read/reader.hpp"
#include "support/random_smv.hpp"

namespace quia::test {
namespace {

/// Checks reach for this method only on costly formulas, so it is compared here with the backward sets directly.
TEST(ForwardProof, ShowsOnlyWhatHoldsAndMostOfIt) {
  int held = 0;
  int shown = 0;
  for (int seed = 0; seed < seeds(400); ++seed) {
    RandomSmv random(seed);
    Sources sources;
    Budget budget;
    std::istringstream text("MODULE main\n" + random.text());
    const auto reading = read_model("smv", "m.smv", text, sources, {}, budget);
    Encoding encoding(reading->system, budget);
    Stepper stepper(encoding);
    const auto checker = symbolic::Checker::make(encoding, stepper, encoding.machine(), encoding.machine().justice);
    const symbolic::Space& space = checker->explored();
    for (int count = 0; count < 8; ++count) {
      const auto atom = [&] { return random.state_condition(); };
      const std::string words = naive::random_ctl(random.dice(), atom, 1 + count % 3).text();
      const Formula& formula = *reading->read_property(sources.add("formula", words)).formula;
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

}  // namespace
}  // namespace quia::test
