#include <algorithm>

#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

/// From 0 it may go round 0 1 2, or by 3 into the trap 4 5.
constexpr const char* trap =
    "VAR x : 0..5; ASSIGN init(x) := 0; next(x) := case x = 1 : {2, 3}; x = 2 : 0; x = 5 : 4; TRUE : x + 1; esac; ";

Verdict one(const std::string& body, const std::string& property) {
  return smv(body).check({.texts = {property}, .witness = true}).properties.at(0);
}

TEST(Evidence, TheWayInAndTheTrap) {
  const Verdict verdict = one(trap, "AG EF x = 0");
  EXPECT_EQ(history(*verdict.trace, "x"), "0 1 3");
  const Evidence& evidence = verdict.evidence.at(0);
  EXPECT_EQ(evidence.step, 2U);
  EXPECT_EQ(evidence.claim, "`EF x = 0` fails");
  EXPECT_EQ(evidence.states->count, "3");
  EXPECT_EQ(evidence.states->description, "x >= 3");
}

TEST(Evidence, NestedCtlIsATree) {
  const Verdict verdict = one(trap, "AG (x = 1 -> AF x = 4 | AG x != 5)");
  EXPECT_EQ(history(*verdict.trace, "x"), "0 1 3 4 5");
  const Evidence& branch = verdict.evidence.at(0);
  EXPECT_EQ(branch.claim, "`AF x = 4` fails");
  EXPECT_EQ(history(*branch.trace, "x"), "1 2 0 1");
  EXPECT_EQ(branch.trace->loop, 0U);
}

TEST(Evidence, AWitnessIsGivenOnlyOnRequest) {
  EXPECT_EQ(history(*one(trap, "EF x = 5").trace, "x"), "0 1 3 4 5");
  EXPECT_FALSE(smv(trap).check({.texts = {"EF x = 5"}}).properties[0].trace);
}

TEST(Evidence, SafetyInLtlEndsWhereItIsViolated) {
  EXPECT_EQ(history(*one(trap, "G (x = 4 -> Y x = 3)").trace, "x"), "0 1 3 4 5 4");
  EXPECT_EQ(history(*one(trap, "G (x = 0 -> G x != 5) & G (x = 1 -> X x = 2)").trace, "x"), "0 1 3");
}

TEST(Evidence, ADescriptionSelectsExactlyItsSet) {
  const std::string model =
      "VAR a : 0..6; s : {p, q, r}; w : signed word[3]; b : boolean; ASSIGN next(w) := w; next(b) := b | a = 2; "
      "next(a) := b ? a : {a, 2, 5}; next(s) := s = p ? {p, q} : s; ";
  for (const char* start : {"a = 0 & s = p & !b", "a = 3 & s = r & b", "a = 5 & s = q & !b & w < 0sd3_0"}) {
    const StateSet set =
        *smv(model + "INIT " + start).check({.texts = {"EF FALSE"}}).properties[0].evidence.at(0).states;
    ASSERT_TRUE(set.exact);
    EXPECT_EQ(smv(model + "INIT " + start).states({.texts = {set.description}}).sets[0].states, set.count)
        << set.description;
  }
}

TEST(Evidence, ALoopClosesOnVariablesOutsideTheCone) {
  const std::string blinker =
      "VAR x : boolean; pad : word[20]; ASSIGN init(x) := FALSE; next(x) := !x; init(pad) := 0ud20_0; ";
  const Verdict brief = one(blinker + "next(pad) := (pad + 0ud20_1) mod 0ud20_3;", "F G x");
  EXPECT_EQ(history(*brief.trace, "pad"), "0 1 2 0 1 2 0");
  const Verdict endless = one(blinker + "next(pad) := pad + 0ud20_1;", "F G x");
  EXPECT_THAT(endless.trace->drifting, testing::ElementsAre("pad"));
}

TEST(Replay, NamesTheStepAndTheLine) {
  Trace trace = *one(trap, "AG x != 5").trace;
  trace.steps[3].changes[0].value = std::int64_t{0};
  const ReplayReport::Outcome outcome = smv(trap).replay({trace}).traces.at(0);
  EXPECT_EQ(outcome.broken_step, 3U);
  EXPECT_EQ(outcome.problem.message, "this assignment cannot give `x` the value 0");
  EXPECT_EQ(outcome.problem.column, 48);
}

TEST(Replay, ChecksLoopsAndTheirFairness) {
  Trace lasso = *one(trap, "F x = 3").trace;
  EXPECT_EQ(smv(trap).replay({lasso}).traces[0].fair, true);
  EXPECT_EQ(smv(std::string(trap) + "FAIRNESS x = 5").replay({lasso}).traces[0].fair, false);
  lasso.loop = 1;
  EXPECT_THAT(smv(trap).replay({lasso}).traces[0].problem.message, HasSubstr("does not close"));
  EXPECT_THAT(smv("VAR y : boolean;").replay({lasso}).traces[0].problem.message, HasSubstr("no variable `x`"));
}

TEST(Walk, ChoosesUndoesAndObeysConstraints) {
  Model model = smv(trap);
  Walk walk(model, 1);
  for (int step = 0; step < 8; ++step) ASSERT_TRUE(walk.step_at_random("x != 3"));
  EXPECT_EQ(history(walk.trace(), "x"), "0 1 2 0 1 2 0 1");
  EXPECT_EQ(walk.options(9).size(), 2U);
  ASSERT_EQ(walk.options(9, "next(x) > x + 1").size(), 1U);
  walk.choose(0);
  EXPECT_FALSE(walk.step_at_random("x = 0"));
  EXPECT_TRUE(walk.undo() && walk.undo());
  EXPECT_EQ(history(walk.trace(), "x"), "0 1 2 0 1 2 0");
}

TEST(StateGraph, TooLargeSaysWhatToDo) {
  Model counter = smv("VAR w : word[40]; ASSIGN init(w) := 0ud40_0; next(w) := w + 0ud40_1;");
  EXPECT_THAT(first_error([&] { return counter.graph(), CheckReport{}; }), HasSubstr("--depth"));
  const StateGraph part = counter.graph({.depth = 3});
  ASSERT_EQ(part.nodes.size(), 4U);
  EXPECT_TRUE(part.nodes.back().cut);
}

/// Around a trace, the solver finds the steps. From the start, the circuit is simulated.
TEST(StateGraph, TheSolverAndTheListingFindTheSameSteps) {
  const auto described = [](const StateGraph& graph) {
    const auto text = [&](std::size_t node) {
      std::string values = graph.nodes[node].dead ? "dead" : "";
      for (const Value& value : graph.nodes[node].values) values += " " + to_text(value);
      return values;
    };
    std::vector<std::string> steps;
    for (const StateGraph::Edge& edge : graph.edges)
      steps.push_back(text(edge.from) + testing::PrintToString(edge.events) + text(edge.to));
    std::ranges::sort(steps);
    return steps;
  };
  std::vector<Model> models;
  for (const char* name : {"crossing/crossing.rr", "patches.mrr", "locks.smv", "exercise/sync.smv"})
    models.push_back(Model::load(example(name)));
  models.push_back(
      smv("IVAR i : 0..2; VAR n : 0..3; odd : boolean; one : {only};"
          "ASSIGN init(n) := 0; odd := n mod 2 = 1; TRANS next(n) = n + i + 1"));
  for (Model& model : models) {
    Walk walk(model, 1);
    ASSERT_TRUE(walk.step_at_random());
    const Trace start = walk.trace();
    const std::vector<std::string> listed = described(model.graph({.most_states = 1000}));
    EXPECT_FALSE(listed.empty());
    EXPECT_EQ(described(model.graph({.depth = 1000, .most_states = 1000, .trace = &start})), listed);
  }
}

TEST(StateGraph, WideInputsAndManyStartsAreLeftToTheSolver) {
  const char* choices = "IVAR a : word[32]; b : word[32]; VAR x : boolean; ASSIGN init(x) := FALSE; next(x) := a = b;";
  EXPECT_EQ(smv(choices).graph().edges.size(), 4U);
  EXPECT_THAT(first_error([] { return smv("VAR w : word[40];").graph(), CheckReport{}; }),
              HasSubstr("more than 100 states"));
}

TEST(Limits, OneThatStrikesWhilePropertiesAreReadLeavesThemUnknown) {
  const Scratch folder;
  const Questions questions{.files = {folder.write("p.txt", "AG x\n")}, .texts = {"EF x"}, .stored = {"1"}};
  Model model = smv("VAR x : boolean; INVARSPEC x");
  const std::atomic<bool> cancelled = true;
  model.set_limits({.cancel = &cancelled});
  const CheckReport report = model.check(questions);
  EXPECT_EQ(letters(report), "???");
  EXPECT_THAT(report.properties.back().reason, HasSubstr("interrupted"));
  EXPECT_EQ(model.why(questions).status(), Status::Undecided);
}

}  // namespace THIS_FILE
}  // namespace quia::test
