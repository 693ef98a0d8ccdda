/// Sentences on each kind of model: what they mean at the boundaries, and what is told about them.

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "support/direct_patterns.hpp"

namespace quia::test {
namespace THIS_FILE {

using testing::ElementsAre;
using testing::StartsWith;
using Texts = std::vector<std::string>;

std::string answers(Model model, const Texts& texts) { return letters(model.check({.texts = texts})); }
Verdict verdict_of(Model model, const std::string& text) { return model.check({.texts = {text}}).properties.at(0); }
std::string story(Model model, const std::string& text) { return verdict_of(std::move(model), text).story; }
Model door(const LoadOptions& options = {}) { return Model::load(example("timed/door.xta"), options); }

/// Such as "0:- 1:QP". P, Q, R and S are v0 to v3. In steps, the times are ignored and the last state repeats.
Model one_run(const std::string& text, bool dense = true) {
  SingleRun run{.dense = dense};
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    run.loop = run.states.size();
    SingleRun::State& state = run.states.emplace_back(SingleRun::State{.begin = std::stoi(word)});
    for (const char letter : std::string_view("PQRS")) state.values.push_back(word.find(letter) != std::string::npos);
  }
  return model_of_runs({run});
}

/// One process P, which starts in a.
Model single(const std::string& states, const std::string& edges) {
  return Model::from_text(
      "m.xta", fmt::format("clock x; process P() {{ state {}; init a; trans {}; }} system P;", states, edges));
}

Model three_rules() {
  return Model::from_text("m.rr", "all:\n a+: a\n b-: b\n c-: c\nrules:\n a+ >> a-, b+\n b+ >> b-, c+\n");
}

TEST(Sentences, TheBoundariesOfAbsence) {
  const std::string before = "Before v2, it is never the case that v0";
  const std::string after = "After v1, it is never the case that v0";
  const std::string between = "Between v1 and v2, it is never the case that v0";
  const std::string until = "After v1 until v2, it is never the case that v0";
  const std::string window = " between 2 and 4";
  const std::vector<std::tuple<std::string, Texts, std::string>> rows{
      {"0:- 1:PR", {before}, "T"},
      {"0:- 1:Q 2:- 3:PR", {between, until}, "TT"},
      {"0:- 1:QP", {until}, "F"},
      {"0:- 1:QR 2:- 3:Q 4:P", {until}, "F"},
      {"0:- 1:Q 2:QR 3:- 4:Q 5:P", {until}, "F"},
      {"0:- 1:QR 2:- 3:Q 4:P 5:R", {between}, "F"},
      {"0:P 1:PQ", {until}, "F"},
      {"0:R 1:- 2:P 3:- 4:R", {before}, "T"},
      {"0:P 9:R", {before + window}, "F"},
      {"0:- 1:R", {before + window}, "F"},
      {"0:- 2:R", {before + window}, "T"},
      {"0:P 1:- 3:R 4:P", {before + window}, "T"},
      {"0:- 4:P 9:R", {before + window}, "F"},
      {"0:- 1:Q 2:- 7:Q 8:- 10:P", {after + window}, "F"},
      {"0:- 1:Q 8:- 9:P", {after + window}, "T"},
      {"0:- 1:Q 2:- 7:Q 8:- 10:P 11:R", {until + window, between + window}, "FF"},
      {"0:- 1:Q 2:P 3:-", {after + window}, "F"}};
  EXPECT_EQ(rows.size(), 17U);
  for (const auto& [run, sentences, expected] : rows) EXPECT_EQ(answers(one_run(run), sentences), expected) << run;
}

TEST(Sentences, OnlyAScopeThatEndsBeforeTheWindowIsExcused) {
  const std::string text = "Before v2, v0 eventually after 2";
  EXPECT_EQ(answers(one_run("0:- 1:R"), {text}) + answers(one_run("0:- 2:R"), {text}), "TF");
  EXPECT_EQ(answers(one_run("0:- 1:- 2:R", false), {text}), "T");
  const patterns::Pattern& existence = *std::ranges::find(patterns::catalogue(), "existence", &patterns::Pattern::name);
  const patterns::Requirement requirement{&existence, patterns::Scope::Before, {{'R', "r"}, {'P', "p"}}, 2};
  EXPECT_THAT(formula_of(requirement, true), HasSubstr("U[0,2) r"));
  EXPECT_THAT(formula_of(requirement, false), HasSubstr("U[0,2] r"));
}

TEST(Sentences, AViolationIsToldInTheirWords) {
  const Verdict verdict =
      verdict_of(one_run("0:- 1:Q 2:P 9:R"), "Between v1 and v2, it is never the case that v0 between 2 and 4");
  EXPECT_EQ(verdict.story,
            "At time 1, {v1} holds, which opens the scope. At time 3, {v0} holds. At time 9, {v2} holds, which closes "
            "the scope. The window is from 3 to 5.");
  const Trace::Shade shade = verdict.trace.value().shade.value();
  EXPECT_EQ(fmt::format("{} {} {} {}", shade.opens, shade.closes.value(), shade.from, shade.to), "1 3 3 5");
  EXPECT_THAT(story(one_run("0:- 1:R"), "Before v2, it is never the case that v0 after 2"),
              HasSubstr("before the window opens at 2"));
  const std::string brief = "once v0 it remains so for less than 3";
  EXPECT_THAT(story(one_run("0:- 2:P"), brief), HasSubstr("from 2 to just before 5."));
  EXPECT_THAT(story(one_run("0:- 1:- 2:P", false), brief), HasSubstr("from 2 to 4."));
}

TEST(Sentences, AStoryStartsAtTheFirstDebtThatIsNeverSettled) {
  EXPECT_EQ(story(one_run("0:P 1:S 2:P", false), "if v0 then in response v3"),
            "At step 2, {v0} has occurred. {v3} never comes.");
  EXPECT_THAT(story(three_rules(), "if c+ followed by c+ then in response a+"), StartsWith("At step 3,"));
}

TEST(Sentences, APoorReasonToHoldIsTold) {
  for (const bool dense : {false, true}) {
    const auto told = [&](const std::string& text) { return story(one_run("0:R 1:Q 2:- 3:S", dense), text); };
    EXPECT_EQ(told("After v0, v2 eventually"), "It holds only because its scope never opens: {v0} never holds.");
    EXPECT_THAT(told("After v2 until v2, v0 eventually"), HasSubstr("{v2} never holds without {v2}"));
    EXPECT_THAT(told("Before v0, it is never the case that v1"), HasSubstr("never closes: {v0} never holds"));
    EXPECT_THAT(told("Between v1 and v2, v0 eventually"), HasSubstr("never closes: {v2} never follows"));
    EXPECT_THAT(told("After v1, if v2 then in response v0"), HasSubstr("{v2} never holds in its scope"));
    EXPECT_EQ(told("After v1, v3 eventually"), "");
  }
}

TEST(Sentences, OnRulesADeadEndRepeats) {
  EXPECT_EQ(answers(three_rules(), {"if a+ then in response c+ within 2", "if a+ then in response c+ within 1",
                                    "c+ eventually after 5", "once c+ it remains so for less than 9",
                                    "if c+ then it must be the case that b+", "a+ repeatedly"}),
            "TFTFTF");
  EXPECT_THAT(story(three_rules(), "it is never the case that c+ after 5"), StartsWith("At step 5, {c+} holds."));
}

TEST(Sentences, OnAGraphALabelIsTheNextStep) {
  const auto graph = [] { return Model::load(example("causes/small.aut")); };
  EXPECT_EQ(answers(graph(), {"if h then it must be the case that a", "if h then it must be the case that b",
                              "After c, it is never the case that h", "if c then in response b within 1",
                              "if c then in response b within 0", "h at most 1 time"}),
            "TFTTFT");
  EXPECT_EQ(story(graph(), "After b, it is never the case that h"),
            "At step 1, {b} holds, which opens the scope. At step 2, {h} holds.");
}

TEST(Sentences, OnTCheckerModelsALabelIsACondition) {
  EXPECT_EQ(answers(Model::load(example("timed/retry.tck")),
                    {"{delivered || abandoned} eventually within 8", "{delivered || abandoned} eventually within 7",
                     "it is never the case that abandoned within 7", "it is never the case that abandoned within 8",
                     "After delivered, it is never the case that abandoned"}),
            "TFTFT");
}

TEST(Sentences, BranchingPatternsAreTheirFormulas) {
  const std::vector<std::pair<std::string, std::string>> pairs{
      {"p can occur", "EF p"},
      {"p can never occur", "AG !p"},
      {"After any p, q may follow", "AG (p -> EF q)"},
      {"After any p, q must follow", "AG (p -> AF q)"},
      {"q can occur, possibly with p at some earlier time", "EF (p & EF q)"},
      {"q can occur, possibly with p all the way there", "E [p U q]"},
      {"q can occur, and only after some p", "(EF q) & !E [!p U q]"},
      {"q can occur, and only with p all the way there", "(EF q) & !EF (!p & EF q)"},
      {"p may last for ever", "EG p"},
      {"p must last for ever", "AG p"},
      {"p may stay within reach", "EG EF p"},
      {"p must stay within reach", "AG EF p"},
      {"p must keep coming back", "AG AF p"},
      {"A point can be reached from which p may last", "EF EG p"},
      {"A point can be reached from which p must last for ever", "EF AG p"},
      {"After any q, {p may last for ever} may follow", "AG (q -> EF EG p)"},
      {"{{p must last for ever} can never occur} can occur", "EF !EF AG p"},
      {"{EX p} must stay within reach", "AG EF EX p"}};
  EXPECT_EQ(std::ranges::count(patterns::catalogue(), patterns::Pattern::Duty::Branching, &patterns::Pattern::duty),
            15);
  Dice dice(3);
  for (int seed = 0; seed < seeds(30); ++seed) {
    std::string body = "VAR p : boolean; q : boolean; s : 0..1; ASSIGN init(s) := 0; TRANS FALSE";
    for (int from = 0; from < 16; ++from) {
      const int to = dice.below(8);
      body += fmt::format(" | s * 4 + toint(p) * 2 + toint(q) = {} & next(s * 4 + toint(p) * 2 + toint(q)) = {}",
                          from / 2, to);
    }
    Model model = smv(body);
    // Counting the states that differ compares the two in every state, and not only at the start.
    for (const auto& [sentence, formula] : pairs) {
      const StatesReport report = model.states({.texts = {sentence, formula}});
      ASSERT_EQ(report.sets.size(), 2U) << sentence;
      EXPECT_EQ(report.sets[0].states, report.sets[1].states) << sentence << '\n' << body;
      EXPECT_THAT(letters(model.check({.texts = {sentence, formula}})), testing::AnyOf("TT", "FF")) << sentence << '\n'
                                                                                                    << body;
    }
  }
}

TEST(Sentences, ForEachCoversEveryInstance) {
  const auto fischer = [] { return Model::load(example("timed/fischer.xta")); };
  EXPECT_EQ(
      answers(fischer(),
              {"For each i in name_t, if P(i).Writing then in response P(i).Waiting within WRITE",
               "For each i in name_t, if P(i).Writing then in response P(i).Waiting within 1",
               "For each i in 1..N, for each j in {i + 1..N}, it is never the case that {P(i).Inside && P(j).Inside}"}),
      "TFT");
  const Verdict verdict =
      verdict_of(fischer(), "For each i in name_t, it is never the case that {P(i).Inside && i == 2}");
  EXPECT_EQ(verdict.result, Result::Fails);
  EXPECT_EQ(verdict.instance, "i = 2");
}

TEST(Sentences, ABoundMayBeAConstant) {
  const Texts shuts{"if Door.Open then in response Door.Shut within {GRACE + SWING}",
                    "if Door.Open then in response Door.Shut within {GRACE + SWING - 1}",
                    "if Door.Open then in response Door.Shut within 7 time units"};
  EXPECT_EQ(answers(door(), shuts), "TFT");
  EXPECT_EQ(answers(door({.definitions = {{"SWING", "5"}}}), shuts), "TFF");
  EXPECT_EQ(verdicts("\n#define THREE 3\nVAR n : 0..3; DEFINE two := 2; ASSIGN init(n) := 0; next(n) := (n + 1) mod 4;",
                     {"{n = 3} eventually within THREE steps", "{n = 3} eventually within two",
                      "{n = 3} eventually between two and THREE", "{n = 3} at most two times"}),
            "TFTF");
  EXPECT_EQ(door().check({.texts = {"alarm eventually within 3 seconds"}}).warnings.size(), 1U);
}

TEST(Sentences, AnErrorHasItsPlaceAndTheWordsThatCouldComeNext) {
  for (const auto& [text, start] : std::vector<std::pair<std::string, std::string>>{
           {"Globally, it is nevr the case that alarm",
            "1:17: expected `always` or `never`, but found `nevr` [did you mean `never`?]"},
           {"After {alarm} it is never the case", "1:35: expected `that`"},
           {"After {alarm}, {alarm", "1:16: this brace is never closed"},
           {"it is never the case that {alrm}", "1:28: `alrm` is not declared"},
           {"alarm eventually within", "1:24: expected a number"},
           {"alarm eventually within Door.x", "1:25: expected a whole number"},
           {"alarm eventually within {1 - SWING}", "1:26: this is negative"},
           {"alarm eventually between 4 and 2", "1:26: the lower bound is above"},
           {"once alarm it remains so for at least 0", "1:39: a duration must be at least 1"},
           {"alarm at most 101 times", "1:15: at most 100"},
           {"For each i in 2..1, alarm eventually", "1:15: this range is empty"},
           {"After alarm, {Door.x > 2} eventually", "1:15: this pattern cannot speak of clocks"},
           {"{E<> alarm} eventually", "1:2: this pattern takes a condition with no temporal operator"},
           {"alarm must stay within reach", "1:1: a timed model cannot be asked this"}})
    EXPECT_THAT(first_error([&, sentence = text] { return door().check({.texts = {sentence}}); }), StartsWith(start))
        << text;
}

TEST(Sentences, WhyGivesTheCausesOfAViolation) {
  const auto first_cause = [](Model model, const std::string& text) {
    const Explanation told = model.why({.texts = {text}}).explanations.at(0);
    EXPECT_NE(told.verdict.value().story, "");
    return told.causes.at(0).events;
  };
  EXPECT_THAT(first_cause(Model::load(example("causes/small.aut")), "After b, it is never the case that h"),
              ElementsAre("a", "b", "h"));
  EXPECT_THAT(first_cause(door(), "if Door.Open then in response Door.Shut within 6"),
              ElementsAre("Door: Shut -> Open", "Door: Open -> Closing"));
  EXPECT_THAT(first_cause(door(), "After alarm, it is never the case that Door.Open"),
              ElementsAre("Door: Shut -> Open", "Panel: Quiet -> Ringing"));
}

TEST(Sentences, WatchingChangesNothingInTheModel) {
  // Priority rules `low` out, commitment `meddled`, and urgency `late`.
  Model model = Model::from_text("m.xta", R"(
    clock now; chan weak, strong; urgent chan hurry; chan priority weak < strong; bool inside;
    process A() {
      state a { now <= 2 }, low, high, ready, late, done; commit high; init a;
      trans a -> low { guard now >= 1; sync weak!; }, a -> high { guard now >= 1; sync strong!; assign inside = true; },
            high -> ready { assign inside = false; }, ready -> done { sync hurry!; }, ready -> late { guard now > 2; };
    }
    process B() {
      state b, meddled; init b;
      trans b -> b { sync weak?; }, b -> b { sync strong?; }, b -> b { sync hurry?; }, b -> meddled { guard inside; };
    }
    system A, B;)");
  const Texts places{"A.a", "A.low", "A.high", "A.ready", "A.late", "A.done", "B.meddled"};
  std::string unreachable;
  for (const std::string& place : places) {
    unreachable += letters(model.check({.texts = {"A[] !" + place}}));
    std::vector<std::pair<std::string, std::string>> pairs{
        {"After A.a, it is never the case that " + place, "A[] !" + place},
        {place + " at most 0 times", "A[] !" + place},
        {place + " eventually", "A<> " + place}};
    for (const std::string& other : places)
      pairs.emplace_back(fmt::format("if {} then in response {}", place, other),
                         fmt::format("{} --> {}", place, other));
    for (int time = 0; time < 4; ++time) {
      pairs.emplace_back(fmt::format("it is never the case that {0} between {1} and {1}", place, time),
                         fmt::format("A[] !({} && now == {})", place, time));
    }
    for (const auto& [sentence, query] : pairs)
      EXPECT_THAT(letters(model.check({.texts = {sentence, query}})), testing::AnyOf("TT", "FF")) << sentence;
  }
  EXPECT_EQ(unreachable, "FTFFTFT");
}

TEST(Sentences, ADebtThatIsNeverSettledEndsInFourWays) {
  using enum Trace::End;
  for (const auto& [states, edges, end] :
       {std::tuple("a, b", "a -> b {}", Waits),
        {"a { x <= 2 }, b", "a -> b { guard x > 2; }", Stuck},
        {"a { x <= 2 }, b", "a -> a {}, a -> b {}", Zeno},
        {"a { x <= 2 }, b", "a -> a { guard x == 2; assign x = 0; }, a -> b {}", Loop}}) {
    for (const char* text :
         {"P.b eventually", "if P.a then in response P.b", "P.b repeatedly", "P.a without interruption until P.b"}) {
      const Verdict verdict = verdict_of(single(states, edges), text);
      EXPECT_EQ(verdict.trace.value().end, end) << text << '\n' << edges;
      EXPECT_THAT(verdict.story, HasSubstr("{P.b} never comes")) << text << '\n' << edges;
    }
    // Where time stops, a window neither ends nor opens.
    EXPECT_EQ(
        answers(single(states, edges), {"P.b eventually within 5", "P.b eventually after 5", "P.b repeatedly every 5"}),
        end == Stuck || end == Zeno ? "TTT" : "FFF")
        << edges;
  }
}

TEST(Sentences, AnInterruptionBeforeTheWindowCountsEvenIfTimeStops) {
  EXPECT_EQ(
      answers(single("a { x <= 1 }, b { x <= 1 }, c", "a -> b {}"), {"P.a without interruption until P.c after 5"}),
      "F");
}

}  // namespace THIS_FILE
}  // namespace quia::test
