#include <fmt/core.h>

#include <chrono>

#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

std::string answers(const std::string& name, const std::string& text, const std::vector<std::string>& queries) {
  return letters(Model::from_text(name, text).check({.texts = queries}));
}

std::string one_edge(const std::string& declarations, const std::string& labels) {
  return fmt::format("{} process P() {{ state a, b; init a; trans a -> b {{ {} }}; }} system P;", declarations, labels);
}

TEST(TimedCorners, DeadlockLooksPastTheZone) {
  EXPECT_EQ(answers("m.xta",
                    "clock x, y; process P() { state a {y' == 0}, b; init a;"
                    "trans a -> b { guard x >= 1; }, b -> b {}, b -> b { guard x - y < 1; }; } system P;",
                    {"E<> x == 0 && not deadlock", "E<> x == 0 && deadlock"}),
            "TF");
  const StatesReport report =
      Model::from_text("m.xta", one_edge("clock x;", "guard x > 1;")).states({.texts = {"deadlock"}});
  EXPECT_EQ(report.sets.at(0).states, "1");
  EXPECT_EQ(report.sets.at(0).initial_states, "0");
}

TEST(TimedCorners, OneViolatedWindowIsFoundAmongHundreds) {
  Model model = Model::from_text("m.xta",
                                 "clock t; int[0, 1300] n; process P() { state s { t <= 1 }; init s;"
                                 "trans s -> s { guard t == 1 && n < 1300; assign t = 0, n++; }; } system P;");
  const CheckReport report =
      model.check({.texts = {"After {n % 2 == 0}, it is never the case that {n == 1200} between 600 and 600"}});
  EXPECT_EQ(letters(report), "F");
  EXPECT_THAT(report.properties[0].story, HasSubstr("The window is from 1200 to 1200"));
}

TEST(TimedCorners, TCheckerChainsComparisons) {
  for (const auto& [guard, verdict] :
       {std::pair("1<i<3", "F"), {"-1<=i<=0", "T"}, {"!i==2", "T"}, {"1<x<3", "T"}, {"i[0]==0&&x[0]>1", "T"}}) {
    const std::string text = fmt::format(
        "system:s\nevent:e\nint:1:0:5:0:i\nclock:1:x\nprocess:P\nlocation:P:a{{initial:}}\n"
        "location:P:b{{labels:goal}}\nedge:P:a:b:e{{provided:{}}}\n",
        guard);
    EXPECT_EQ(answers("m.tck", text, {"E<> goal"}), verdict) << guard;
  }
}

TEST(TimedCorners, EffectsBesideDoublesStay) {
  for (const char* update : {"d = g()", "d = f() + 1.5", "e[r++] = 1.0", "d = sqrt(f())"}) {
    const std::string text = one_edge("int r; double d, e[2]; int f() { return ++r; } double g() { r++; return 1.0; }",
                                      fmt::format("assign {};", update));
    EXPECT_EQ(answers("m.xta", text, {"A[] P.b imply r == 1"}), "T") << update;
  }
}

TEST(TimedCorners, AChoiceOnClocksKeepsItsOrder) {
  const std::string data = "clock x; int i = 3; int a[3];";
  EXPECT_EQ(answers("m.xta", one_edge(data, "guard i >= 3 || x > 1 || a[i] == 0;"), {"E<> P.b && x == 0"}), "T");
  EXPECT_EQ(answers("m.xta", one_edge(data, "guard x > 1 || i == 3;"), {"E<> P.b && x == 0"}), "T");
  EXPECT_EQ(answers("m.xta", one_edge(data, "guard x > 1 || i == 2;"), {"E<> P.b && x <= 1", "E<> P.b"}), "FT");
}

TEST(TimedCorners, VersionThreeSharesVariables) {
  const std::string text =
      "int i; process T(int v) { state a, b; init a; trans a -> b { assign v := 2; }; } P := T(i); system P;";
  EXPECT_EQ(answers("m.ta", text, {"E<> i == 2"}), "T");
  EXPECT_EQ(answers("m.xta", text, {"E<> i == 2"}), "F");
  EXPECT_THAT(Model::from_text("m.xta", text).warnings().at(0).message, HasSubstr("a copy"));
}

TEST(TimedCorners, WhatWouldBeMisreadIsRefused) {
  const auto refusal_of = [](const std::string& name, const std::string& text) {
    return first_error([&] { return Model::from_text(name, text).check(); });
  };
  EXPECT_THAT(refusal_of("m.xta", "clock x; process P() { state a {x >= 1}; init a; } system P;"),
              HasSubstr("1:33: the model cannot start"));
  EXPECT_THAT(refusal_of("m.xml",
                         "<nta><template><name>P</name><location id='a'><label kind='invarient'>1</label></location>"
                         "<init ref='a'/></template><system>system P;</system></nta>"),
              HasSubstr("did you mean `invariant`"));
}

TEST(TimedCorners, PruningAndSharedSearchesKeepVerdicts) {
  const std::string text =
      "clock t, x; bool fresh = true, seen; process P() { state a {x <= 2}, b; init a;"
      "trans a -> a { guard x == 2; assign x = 0, fresh = false, seen = true; }, a -> b { guard t >= 3; }; } system P;";
  EXPECT_EQ(answers("m.xta", text,
                    {"E<> P.b && t < 3", "E<> P.b && t <= 3", "E<> P.b && fresh", "E<> P.b && seen",
                     "A[] P.b imply seen", "E[] P.a"}),
            "FTFTTT");
}

TEST(TimedCorners, ALaterQueryMayPassAnotherReference) {
  Model model = Model::from_text(
      "m.xta", one_edge("int m, n; int get(int& v) { return v; }", "guard get(m) == 0; assign n = 1;"));
  EXPECT_EQ(letters(model.check({.texts = {"E<> P.b"}})), "T");
  EXPECT_EQ(letters(model.check({.texts = {"E<> get(n) == 1"}})), "T");
}

TEST(TimedCorners, ManyClocksDoNotDefeatTheTestForDeadlock) {
  // Over all valuations, those that are stuck fall into exponentially many regions.
  const std::string text =
      "process P(const int[1, 14] i) { clock x; state a {x <= 10 * i}, b {x <= 200}; init a;"
      "trans a -> b { guard x >= 10 * i; }, b -> a { guard x >= 200; assign x = 0; }; } system P;";
  EXPECT_EQ(answers("m.xta", text, {"P(1).b --> P(1).a", "A[] not deadlock"}), "TT");
}

TEST(TimedCorners, TheTimeLimitStopsLongFunctions) {
  // The one state's successors take minutes.
  Model model = Model::from_text(
      "m.xta", one_edge("int n; int busy() { int32_t i, k; for (i = 0; i < 20000000; i++) k = (k + i) % 7; return k; }",
                        "select j : int[0,199]; assign n = j + busy();"));
  model.set_limits({.seconds = 0.2});
  const auto start = std::chrono::steady_clock::now();
  EXPECT_THAT(model.check({.texts = {"A[] n >= 0"}}).properties.at(0).reason, HasSubstr("time limit"));
  EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(10));
}

TEST(TimedCorners, AnOldBooleanIsItsOldValue) {
  EXPECT_EQ(answers("m.xta", one_edge("bool f = true; int r;", "assign r = f++;"), {"A[] P.b imply r == 1"}), "T");
}

}  // namespace THIS_FILE
}  // namespace quia::test
