#include <fmt/core.h>

#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

/// An accumulator of products and its twin, which no diagram can hold.
constexpr const char* accumulators = R"(
  IVAR a : unsigned word[32]; b : unsigned word[32];
  VAR x : unsigned word[32]; y : unsigned word[32]; n : 0..7;
  ASSIGN init(x) := 0ud32_0; next(x) := x + a * b; init(y) := 0ud32_0; next(y) := y + a * b;
         init(n) := 0; next(n) := n < 7 ? n + 1 : 7;
)";

TEST(Portfolio, DecidesWideArithmetic) {
  const CheckReport report = smv(accumulators)
                                 .check({.texts = {"AG x = y", "AG (n = 3 -> x != 0ud32_77)", "G F x = y",
                                                   "F G (n = 7 -> x = 0ud32_0)", "AG (x != y -> AX n = 0)"}});
  EXPECT_EQ(letters(report), "TFTFT");
  EXPECT_EQ(report.properties[1].trace->steps.size(), 4U);
  EXPECT_THAT(to_text(report), HasSubstr("(by " + report.properties[0].engine + ")"));
  EXPECT_THAT(to_json(report), HasSubstr('"' + report.properties[0].engine + '"'));
}

TEST(Portfolio, OneThreadGivesOneReport) {
  const auto report = [] {
    return to_json(smv(accumulators, {.limits = {.threads = 1}})
                       .check({.texts = {"AG (n = 7 -> x[3:0] != 0ud4_9)", "G F x = 0ud32_0", "AG x = y"}}));
  };
  const std::string first = report();
  for (int round = 0; round < 2; ++round) EXPECT_EQ(report(), first);
}

TEST(Portfolio, ASmallModelIsLeftToTheDiagrams) {
  for (const Verdict& verdict : Model::load(example("locks.smv")).check().properties) EXPECT_EQ(verdict.engine, "bdd");
}

TEST(Portfolio, ALimitKeepsWhatOtherEnginesFoundMeanwhile) {
  const Questions questions{.texts = {"AG EF (n = 7 & x = y)", "AG (n = 0 -> x = y)"}};
  EXPECT_EQ(letters(smv(accumulators, {.limits = {.seconds = 4}}).check(questions)), "?T");
}

/// No solver could find the input from the states.
TEST(Portfolio, ATraceKeepsTheInputsThatWereFound) {
  const CheckReport report =
      smv(R"(IVAR a : unsigned word[40]; b : unsigned word[40]; VAR x : unsigned word[80];
    ASSIGN init(x) := 0ud80_0; next(x) := extend(a, 40) * extend(b, 40);)")
          .check({.texts = {"INVARSPEC x[79:78] != 0ud2_2 | x[0:0] = 0ud1_0"}, .engine = "simulation"});
  EXPECT_EQ(letters(report), "F");
}

/// The violation at 1 leads only to a dead end, and that at 5 only to an unfair loop.
TEST(Portfolio, AFinitePathCountsOnlyIfItGoesOnFairly) {
  Model model = smv(R"(VAR x : 0..6; INIT x = 0 JUSTICE x != 5
    TRANS x = 0 & next(x) in {1, 2, 5} | x = 2 & next(x) = 3 | x = 3 & next(x) = 4 | x in {4, 5} & next(x) = x)");
  for (const char* engine : {"ic3", "k-liveness", "explicit", "induction"}) {
    const CheckReport report = model.check(
        {.texts = {"INVARSPEC x != 1", "AG x != 1", "G x != 5", "AG !(x in {1, 4, 5})", "G (x = 0 -> X x = 2)"},
         .engine = engine});
    EXPECT_EQ(letters(report), "FTTFT") << engine;
    EXPECT_THAT(history(*report.properties[3].trace, "x"), testing::StartsWith("0 2 3 4")) << engine;
  }
}

TEST(Portfolio, ListsDeepRuns) {
  const CheckReport report =
      smv(R"(IVAR tick : boolean; VAR c : unsigned word[13];
    ASSIGN init(c) := 0ud13_0; next(c) := tick ? c + 0ud13_1 : c; JUSTICE tick)")
          .check({.texts = {"INVARSPEC c != 0ud13_5000", "G F c = 0ud13_0"}, .engine = "explicit"});
  EXPECT_EQ(letters(report), "FT");
  EXPECT_EQ(report.properties[0].trace->steps.size(), 5001U);
  EXPECT_TRUE(report.properties[0].trace->shortest);
}

TEST(Portfolio, RandomRunsAreShortened) {
  const CheckReport report = smv(R"(IVAR up : boolean; noise : unsigned word[8]; VAR c : 0..30; seen : unsigned word[8];
    ASSIGN init(c) := 0; next(c) := up & c < 30 ? c + 1 : c; init(seen) := 0ud8_0; next(seen) := noise;)")
                                 .check({.texts = {"INVARSPEC c < 30 | seen > 0ud8_250"}, .engine = "simulation"});
  EXPECT_EQ(report.properties[0].engine, "simulation");
  EXPECT_EQ(report.properties[0].trace->steps.size(), 31U);
}

TEST(Portfolio, AnUnknownEngineIsRefused) {
  EXPECT_THAT(first_error([] { return smv("VAR b : boolean;").check({.engine = "magic"}); }),
              HasSubstr("no engine `magic`"));
}

}  // namespace THIS_FILE
}  // namespace quia::test
