/// Every linear pattern in every scope, against its meaning on single runs.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "logic/patterns/observer.hpp"
#include "support/direct_patterns.hpp"
#include "support/random_network.hpp"

namespace quia::test {
namespace THIS_FILE {

using patterns::Observer;
using patterns::Requirement;

/// Draws for a while in search of that verdict, since most runs satisfy most sentences.
SingleRun run_that(bool holds, const Requirement& requirement, bool dense, Dice& dice) {
  for (int tries = 0;; ++tries) {
    SingleRun run = random_run(requirement.slots.size(), dense, dice);
    // A chain seldom fits into a scope that closes at random, so later tries close it in the last state alone.
    for (const patterns::Literal closer : tries < 100 ? patterns::Literals{} : requirement.chain('R')) {
      for (SingleRun::State& state : run.states) state.values[closer.slot] = &state == &run.states.back();
    }
    if (tries == 300 || holds_directly(requirement, run) == holds) return run;
  }
}

bool accepts(const Observer& observer, const SingleRun& run) {
  // No debt in a lasso is settled later than this, if it is settled at all.
  const std::size_t patience = run.dense ? 1 : 4 * run.states.size() + 8;
  std::vector<patterns::Glimpse> glimpses;
  for (std::size_t at = 0; at < (run.dense ? run.states.size() : 2 * patience); ++at) {
    const std::int64_t begin = run.dense ? run.states[at].begin : static_cast<std::int64_t>(at);
    glimpses.push_back({run.values(at), begin, begin});
    if (run.dense && at > 0) glimpses[at - 1].end = begin;
  }
  if (run.dense) glimpses.back().end.reset();
  const auto phases = accepting_phases(observer, glimpses, true);
  return phases && (observer.phases[phases->back()].is_final ||
                    std::all_of(phases->end() - static_cast<std::ptrdiff_t>(patience), phases->end(),
                                [&](std::size_t each) { return observer.phases[each].is_lasting; }));
}

TEST(Patterns, TheCatalogueIsWhole) {
  const std::vector<Combination> all = all_combinations();
  EXPECT_EQ(std::ranges::count_if(all, &Combination::is_published), 158);
  EXPECT_EQ(all.size(), 160U);
}

TEST(Patterns, AnObserverFollowsALongWindowThatOpensInEveryState) {
  constexpr std::int64_t window = 30'000;
  const patterns::Pattern& row = *std::ranges::find(patterns::catalogue(), "response", &patterns::Pattern::name);
  const Observer observer = observer_of(Requirement{.pattern = &row, .slots = {{'P'}, {'S'}}, .high = window}, false);
  std::vector<patterns::Glimpse> run;
  for (std::int64_t time = 0; time < 2 * window; ++time) run.push_back({{time % 2 == 0, false}, time, time});
  EXPECT_EQ(std::ssize(accepting_phases(observer, run, true).value()), window + 1);
}

/// The parameter tells whether time is dense.
class RandomPatterns : public testing::TestWithParam<bool> {};

TEST_P(RandomPatterns, ObserversAcceptJustTheViolations) {
  Dice dice(1);
  for (const Combination& combination : all_combinations()) {
    // The closing releases a recurrence, so without a bound it cannot fail in a scope that closes.
    const Requirement one = random_requirement(combination, dice);
    const bool cannot_fail = one.pattern->name == "recurrence" && !one.is_timed() && one.must_close();
    const std::size_t possible = cannot_fail ? 1 : 2;
    std::set<bool> seen;
    for (int seed = 0; seed < seeds(GetParam() ? 7 : 3) || (seen.size() < possible && seed < 100); ++seed) {
      const Requirement requirement = random_requirement(combination, dice);
      const Observer observer = observer_of(requirement, GetParam());
      for (int turn = 0; turn < 6; ++turn) {
        const SingleRun run = run_that(turn % 2 == 0, requirement, GetParam(), dice);
        const bool holds = holds_directly(requirement, run);
        seen.insert(holds);
        ASSERT_NE(accepts(observer, run), holds) << requirement.sentence() << '\n' << text_of_runs({run});
      }
    }
    EXPECT_EQ(seen.size(), possible) << one.sentence();
  }
}

TEST_P(RandomPatterns, SentencesHoldJustIfEveryRunSatisfiesThem) {
  Dice dice(2);
  for (const Combination& combination : all_combinations()) {
    for (int seed = 0; seed < 2 * seeds(3); ++seed) {
      const Requirement requirement = random_requirement(combination, dice);
      std::vector runs{run_that(seed % 2 == 0, requirement, GetParam(), dice)};
      while (runs.front().states.size() > 1 && dice.one_in(3)) {
        SingleRun other = run_that(true, requirement, GetParam(), dice);
        if (other.states.size() == 1) continue;
        const std::int64_t shift = runs.front().states[1].begin - other.states[1].begin;
        for (SingleRun::State& state : other.states) state.begin += shift;
        if (other.dense) other.states.front() = runs.front().states.front();
        runs.insert(runs.begin(), other);
      }
      SCOPED_TRACE(requirement.sentence() + '\n' + text_of_runs(runs));
      const bool holds = std::ranges::all_of(runs, [&](const auto& run) { return holds_directly(requirement, run); });
      const CheckReport report = model_of_runs(runs).check({.texts = {requirement.sentence()}});
      ASSERT_EQ(letters(report), holds ? "T" : "F");
      const std::string& story = report.properties.front().story;
      ASSERT_EQ(story.empty() || story.starts_with("It holds only"), holds) << story;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Time, RandomPatterns, testing::Bool(),
                         [](const auto& each) { return each.param ? "Dense" : "Steps"; });

/// These have priorities, commitment and urgency, and runs that loop or stop.
TEST(Patterns, OnRandomNetworksSentencesAgreeWithQueriesAndHaveStories) {
  const std::vector<Combination> all = all_combinations();
  for (int seed = 0; seed < seeds(60); ++seed) {
    Dice dice(seed);
    const network::Network made = network::random_network(dice);
    Model model = Model::from_text("m.xta", made.xta());
    SCOPED_TRACE(made.xta());
    const auto condition = [&] { return made.text(random_condition(dice, made, {}, 1)); };
    const std::string p = condition();
    const std::string s = condition();
    for (const auto& [sentence, query] : {std::pair("After {{true}}, it is never the case that {{{0}}}", "A[] !({0})"),
                                          {"{{{0}}} at most 0 times", "A[] !({0})"},
                                          {"{{{0}}} eventually", "A<> ({0})"},
                                          {"if {{{0}}} then in response {{{1}}}", "({0}) --> ({1})"}}) {
      const std::vector texts{fmt::format(fmt::runtime(sentence), p, s), fmt::format(fmt::runtime(query), p, s)};
      ASSERT_THAT(letters(model.check({.texts = texts})), testing::AnyOf("TT", "FF")) << texts.front();
    }
    for (int turn = 0; turn < 8; ++turn) {
      Requirement requirement = random_requirement(dice.any_of(all), dice);
      for (Requirement::Slot& slot : requirement.slots) slot.text = condition();
      const Verdict verdict = model.check({.texts = {requirement.sentence()}}).properties.at(0);
      ASSERT_TRUE(verdict.result == Result::Holds || (verdict.result == Result::Fails && !verdict.story.empty()))
          << requirement.sentence() << '\n'
          << verdict.reason;
    }
  }
}

}  // namespace THIS_FILE
}  // namespace quia::test
