#include <fmt/core.h>

#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

using Texts = std::vector<std::string>;

/// One process P, which starts in a.
Model single(const std::string& declarations, const std::string& states, const std::string& edges) {
  return Model::from_text("m.xta", fmt::format("{} process P() {{ state {}; init a; {} }} system P;", declarations,
                                               states, edges.empty() ? "" : "trans " + edges + ";"));
}

std::string answers(Model model, const Texts& queries) { return letters(model.check({.texts = queries})); }

Verdict verdict_of(Model model, const std::string& query) {
  return model.check({.texts = {query}, .witness = true}).properties.at(0);
}

Model crossing() { return Model::load(example("timed/crossing.xml")); }

TEST(Timed, TheExamples) {
  EXPECT_EQ(answers(crossing(), {}), "TTFF[10]");
  EXPECT_EQ(answers(Model::load(example("timed/crossing.xml"), {.definitions = {{"WARNING", "6"}}}), {}), "TTTF[10]");
  EXPECT_EQ(letters(Model::load(example("timed/fischer.xta")).check({.files = {example("timed/fischer.q")}})),
            "TT[> 2]");
  EXPECT_EQ(
      answers(Model::load(example("timed/retry.tck")), {"A<> delivered || abandoned", "A<> delivered", "sup: tries"}),
      "TF[2]");
}

TEST(Timed, AnErrorComesWithItsRun) {
  // Each goes wrong once n has reached 2.
  for (const auto& [update, message] : {std::pair("small = n", "2 is outside the range [0, 1] of `small`"),
                                        {"r = v[n]", "the index 2 is outside [0, 1]"},
                                        {"r = 6 / (2 - n)", "division by zero"},
                                        {"r = 1 << (1 - n)", "the shift is negative: -1"},
                                        {"r = n * 2000000000 / 2000000000", "does not fit 32 bits"},
                                        {"x = 1 - n", "negative value -1"},
                                        {"r = partial(n)", "ends without returning a value"},
                                        {"insist(n)", "the assertion fails"}}) {
    const Verdict verdict = verdict_of(
        single("int n, r, v[2]; int[0,1] small; clock x; int partial(int k) { if (k < 2) return k; } void insist(int "
               "k) { assert(k < 2); }",
               "a, b", fmt::format("a -> a {{ guard n < 2; assign n++; }}, a -> b {{ assign {}; }}", update)),
        "A[] true");
    EXPECT_EQ(verdict.result, Result::Error) << update;
    EXPECT_THAT(verdict.reason, testing::AllOf(HasSubstr("P: a -> b"), HasSubstr(message)));
    EXPECT_EQ(history(verdict.trace.value_or(Trace{}), "n"), "0 1 2") << update;
  }
}

TEST(Timed, AnErrorThatClocksRuleOutIsNone) {
  EXPECT_EQ(
      answers(single("clock x; int n;", "a { x <= 2 }, b", "a -> b { guard x > 2; assign n = 1 / n; }"), {"A[] P.a"}),
      "T");
}

TEST(Timed, SupInfAndBounds) {
  const auto windows = [] {
    return single("clock x, y; int n;", "a { x < 7 }, b { y <= 0 }, c, d",
                  "a -> b { guard x > 1 && x <= 2; assign y = 0, n = 1; }, a -> b { guard x >= 4; assign y = 0, n = 3; "
                  "}, b -> c { assign n++; }");
  };
  EXPECT_EQ(answers(windows(), {"sup{P.b}: x", "inf{P.b}: x", "bounds{P.b}: x"}), "[< 7][> 1][(1, 2] [4, 7)]");
  EXPECT_EQ(answers(windows(), {"sup: x", "bounds{P.c}: x", "sup{P.d}: x"}), "[infinity][(1, infinity)][undefined]");
  EXPECT_EQ(answers(windows(), {"sup: n, -n", "inf{P.c}: n", "bounds{n != 2}: n", "sup: x - y"}),
            "[4, 0][2][[0, 1] [3, 4]]E");
}

TEST(Timed, AClockPassesEveryConstantOfTheModel) {
  const auto ticking = [](const std::string& guard) {
    return single("clock x, t; int n;", "a { x <= 3 }", "a -> a { guard x == 3 " + guard + "; }");
  };
  EXPECT_EQ(answers(ticking("&& n < 40; assign x = 0, n++"), {"sup: t", "inf{n == 40}: t"}), "[123][120]");
  EXPECT_EQ(answers(ticking("; assign x = 0"), {"sup: t"}), "[infinity]");
}

TEST(Timed, TheFourEndings) {
  const auto ending = [](const std::string& states, const std::string& edges) {
    Model model = single("clock x;", states + ", goal", edges);
    const Trace trace = model.check({.texts = {"A<> P.goal"}}).properties.at(0).trace.value();
    EXPECT_EQ(model.replay({trace}).status(), Status::Fine);
    return trace.end;
  };
  EXPECT_EQ(ending("a", "a -> goal {}"), Trace::End::Waits);
  EXPECT_EQ(ending("a { x <= 2 }", "a -> goal { guard x > 2; }"), Trace::End::Stuck);
  EXPECT_EQ(ending("a { x <= 2 }", "a -> a {}, a -> goal {}"), Trace::End::Zeno);
  EXPECT_EQ(ending("a { x <= 2 }", "a -> a { guard x >= 1; assign x = 0; }, a -> goal {}"), Trace::End::Loop);
}

TEST(Timed, LtlRangesOverDiscreteSteps) {
  EXPECT_EQ(
      answers(crossing(), {"G (Train.Near -> F Train.Far)", "G F Train.Inside", "G (Train.Inside -> O Gate.Closing)"}),
      "TFT");
}

TEST(Timed, StopwatchesGiveOnlyWhatIsCertain) {
  // `work` runs for 2 units, rests for 3, and runs for 1 more.
  const auto job = [] {
    return single("clock x, work;", "a { x <= 2 }, rest { x <= 5 && work' == 0 }, again { x <= 6 }",
                  "a -> rest { guard x == 2; }, rest -> again { guard x == 5; }");
  };
  EXPECT_EQ(answers(job(), {"A[] work <= 3", "E<> work == 3", "E<> P.rest && work > 2", "sup: work"}), "TTF[3]");
  // At c, x = y + z, which no zone can say.
  const auto split = [] {
    return single("clock x, y, z;",
                  "a { z' == 0 && y <= 1 }, b { y' == 0 && z <= 1 }, c { x' == 0 && y' == 0 && z' == 0 }",
                  "a -> b {}, b -> c {}");
  };
  EXPECT_EQ(
      answers(split(), {"E<> P.c && y == 1 && z == 1", "E<> P.c && x == 1 && y == 1 && z == 1", "E<> P.c && x > 2"}),
      "T?F");
}

TEST(Timed, ConstantsOfEveryWidth) {
  for (const int unit : {1, 1'000, 3'000, 1'000'000, 200'000'000}) {
    EXPECT_EQ(answers(single(fmt::format("const int U = {}; clock x, t;", unit), "a { x <= 2 * U }, b { x < U }, c",
                             "a -> b { guard x >= U; assign x = 0; }, b -> c {}"),
                      {"E<> P.b && t >= 3 * U", "E<> P.b && t > 3 * U - 1"}),
              "FT");
  }
}

TEST(Timed, SupremaOfEveryWidth) {
  for (const int unit : {1, 3'000, 1'000'000, 300'000'000}) {
    EXPECT_EQ(answers(single(fmt::format("const int U = {}; clock x, t;", unit), "a { x <= U }, b { x < U }",
                             "a -> b { assign x = 0; }"),
                      {"sup: t"}),
              fmt::format("[< {}]", 2 * unit));
  }
}

TEST(Timed, DifferencesThatOutgrowTheConstants) {
  // Each clock is set within a unit of the one before. None has to pass a constant, so no bound is forgotten.
  for (const int unit : {2'000, 130'000'000}) {
    constexpr int stages = 12;
    std::string states = "a { x[0] <= U }";
    std::string edges = "a -> s1 { assign x[1] = 0; }";
    for (int stage = 1; stage < stages; ++stage) {
      states += fmt::format(", s{0} {{ x[{0}] <= U }}", stage);
      edges += fmt::format(", s{0} -> s{1} {{ assign x[{1}] = 0; }}", stage, stage + 1);
    }
    const std::string declarations = fmt::format("const int U = {}; clock x[13];", unit);
    EXPECT_EQ(answers(single(declarations, states + ", s12", edges), {"E<> P.s11 && forall (i : int[0,11]) x[i] >= U",
                                                                      "E<> P.s11 && forall (i : int[0,11]) x[i] > U"}),
              "TF");
  }
}

TEST(Timed, ManyZonesInOneDiscreteState) {
  // Clocks with periods 7, 11 and 13 run through 1001 phases, in one location.
  const auto gears = [] {
    return single("clock x, y, z;", "a { x <= 7 && y <= 11 && z <= 13 }",
                  "a -> a { guard x == 7; assign x = 0; }, a -> a { guard y == 11; assign y = 0; }, a -> a { guard z "
                  "== 13; assign z = 0; }");
  };
  EXPECT_EQ(answers(gears(), {"E<> x == 0 && y > 0 && y < 1", "E<> x == 7 && y == 11 && z == 13"}), "FT");
  EXPECT_EQ(history(verdict_of(gears(), "E<> x == 7 && y == 11 && z == 13").trace.value(), "P").size(),
            2 * (142 + 90 + 76 + 2) - 1);
  EXPECT_EQ(gears().states().reachable, "1");
}

TEST(Timed, ThreadsChangeNoAnswer) {
  const auto json_with = [](unsigned threads) {
    Model model = Model::from_text("m.xta", R"(clock x;
      process P(const int[0,5] me) { int[0,3] n; state a { x <= 2 }; init a; trans a -> a { guard n < 3 && x >= 1; assign n++, x = 0; }; }
      system P;)",
                                   {.limits = {.threads = threads}});
    const CheckReport report =
        model.check({.texts = {"A[] exists (i : int[0,5]) P(i).n < 3", "A[] x <= 2", "sup: P(0).n + P(5).n"}});
    EXPECT_EQ(letters(report), "FT[6]");
    EXPECT_EQ(model.states().reachable, "4096");
    return to_json(report);
  };
  EXPECT_EQ(json_with(1), json_with(2));
}

TEST(Timed, RandomWalksReachADeepGoal) {
  // Breadth first, some 2^30 states come before it.
  Model model =
      single("int depth; bool bits[30];", "a",
             "a -> a { guard depth < 30; assign bits[depth++] = true; }, a -> a { guard depth < 30; assign depth++; }");
  model.set_limits({.seconds = 60});
  const Verdict verdict = verdict_of(std::move(model), "E<> depth == 30 && (sum (i : int[0,29]) bits[i]) > 3");
  EXPECT_EQ(verdict.result, Result::Holds);
  EXPECT_EQ(verdict.trace.value().steps.size(), 31U);
}

TEST(Timed, CausesRespectTheClocks) {
  const auto causes = [](int deadline) {
    Model model = single("clock x;", fmt::format("a {{ x <= {} }}, early, late, bad", deadline),
                         "a -> early {}, early -> bad {}, a -> late { guard x > 3; }, late -> bad {}");
    return model.why({}, {.effect = "P.bad"}).explanations.at(0).causes.size();
  };
  EXPECT_EQ(causes(3), 1U);
  EXPECT_EQ(causes(4), 2U);
  EXPECT_THAT(crossing().why({.texts = {"A[] Train.Near imply Train.x <= 8 || Gate.Open"}}).explanations.at(0).vacuous,
              testing::Contains("Gate.Open"));
}

TEST(Timed, SimulationsReplayAndRepeat) {
  Model model = Model::load(example("timed/fischer.xta"));
  const auto simulated = [&](int seed) {
    Walk walk(model, seed);
    for (int step = 0; step < 20; ++step) EXPECT_TRUE(walk.step_at_random("!P(3).Writing"));
    return walk.trace();
  };
  for (int seed = 0; seed < seeds(5); ++seed) {
    const Trace trace = simulated(seed);
    EXPECT_EQ(model.replay({trace}).status(), Status::Fine);
    EXPECT_THAT(history(trace, "P(3)"), Not(HasSubstr("Writing")));
    EXPECT_EQ(to_text(trace), to_text(simulated(seed)));
  }
}

TEST(Timed, ReplayFindsTheStepThatWasEdited) {
  const Trace genuine = verdict_of(crossing(), "A[] Train.Inside imply Gate.Closed").trace.value();
  ASSERT_EQ(genuine.steps.size(), 3U);
  const auto problem = [&](const std::function<void(Trace&)>& edit) {
    Trace trace = genuine;
    edit(trace);
    const ReplayReport::Outcome outcome = crossing().replay({trace}).traces.at(0);
    return outcome.broken_step ? fmt::format("{}: {}", *outcome.broken_step, outcome.problem.message) : "valid";
  };
  EXPECT_EQ(problem([](Trace&) {}), "valid");
  EXPECT_EQ(problem([](Trace& trace) { trace.steps[2].delay = "7/2"; }), "2: its edges cannot be taken then");
  EXPECT_EQ(problem([](Trace& trace) { trace.steps[2].delay = "11/2"; }), "2: a delay of 11/2 is not allowed");
  EXPECT_EQ(problem([](Trace& trace) { trace.steps[2].delay = "9/2"; }), "2: `Train.x` would be 9/2, and not 4");
  EXPECT_THAT(problem([](Trace& trace) { trace.steps[0].changes[0].value = std::string("Near"); }),
              testing::StartsWith("0:"));
  EXPECT_NE(problem([](Trace& trace) { trace.end = Trace::End::Waits; }), "valid");
  EXPECT_NE(problem([](Trace& trace) { trace.end = Trace::End::Stuck; }), "valid");
}

}  // namespace THIS_FILE
}  // namespace quia::test
