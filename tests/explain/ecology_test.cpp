#include <fmt/format.h>

#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

std::string outline(const ComponentGraph& graph) {
  std::string text;
  for (const auto& node : graph.nodes)
    text += fmt::format("{}({}){}{} ", node.number, node.states.description, node.is_cycle ? "o" : "",
                        node.has_dead ? "!" : "");
  for (const auto& edge : graph.edges) text += fmt::format("{}>{} ", edge.from, edge.to);
  for (const auto& path : graph.impossible_paths) text += fmt::format("not {} ", fmt::join(path, ">"));
  return text;
}

/// 0 leads to the cycle 1 2, and on through 3 to the cycle 4 5; or to 6, and the dead end 7.
Model landscape() {
  std::string text = "{0..7} x = 0: where\nrules:\n";
  for (const char* step : {"01", "12", "21", "23", "34", "45", "54", "06", "67"})
    text += fmt::format("x == {} >> x = {}\n", step[0], step[1]);
  return Model::from_text("m.mrr", text);
}

std::string cut(const std::vector<Cut>& cuts) { return outline(*landscape().states({}, {.cuts = cuts}).components); }

TEST(Borana, TheManualsVerdicts) {
  const Questions five{.texts = {"EF Tr-", "EG Tr+", "AG Tr+", "AG(EF Tr-)", "AF Tr-"}};
  EXPECT_EQ(letters(Model::load(example("borana/fire.rr")).check(five)), "TTFTF");
  EXPECT_EQ(letters(Model::load(example("borana/ban.rr")).check(five)), "FTTFF");
}

TEST(Borana, ATraceEndsAtADeadEnd) {
  const Trace trace = *Model::load(example("borana/ban.rr")).check({.texts = {"AF Tr-"}}).properties[0].trace;
  EXPECT_TRUE(trace.dead_end);
  EXPECT_EQ(trace.steps.back().event, "encroachment");
  EXPECT_THAT(to_text(trace), HasSubstr("R2 [encroachment]  Gr- (grasses)"));
}

TEST(Sets, SayWhichScenariosSatisfyAFormula) {
  const auto set =
      Model::load(example("lake.rr")).states({.texts = {"AG Veg+"}}, {.over = {"Fish", "Farm"}, .rows = 10}).sets.at(0);
  EXPECT_EQ(set.initial_states, "3");
  EXPECT_EQ(set.initial_description->description, "Farm- | Fish-");
  EXPECT_EQ(to_csv(*set.table), "Fish,Farm\r\n0,0\r\n0,1\r\n1,0\r\n");
}

TEST(Sets, AttractorsComeWithTheirBasins) {
  std::string text;
  for (const auto& each : landscape().states({}, {.attractors = true}).first_attractors)
    text += fmt::format("{}: {}, {}; ", each.states.description, each.basin, each.exclusive_basin);
  EXPECT_EQ(text, "x >= 4 & x <= 5: 6, 5; x = 7: 3, 2; ");
}

TEST(Components, Topology) {
  EXPECT_EQ(cut({{"HULL"}}), "2(x >= 1 & x <= 5) 3((x = 0 | x >= 6))! 3>2 ");
  EXPECT_EQ(cut({{"BASINS"}}), "2(x = 0) 3(x >= 1 & x <= 5) 4(x >= 6)! 2>3 2>4 ");
  EXPECT_EQ(cut({{"BASIN(DEAD)"}}), "2(x >= 6)! 3(x <= 5) 3>2 ");
  EXPECT_THAT(cut({{"SCC"}}), testing::AllOf(HasSubstr("(x >= 1 & x <= 2)o"), HasSubstr("(x >= 4 & x <= 5)o"),
                                             HasSubstr("((x = 0 | x = 3 | x >= 6))!")));
}

TEST(Components, FlagPathsThatNoRunFollows) {
  EXPECT_THAT(cut({{"x = 3 | x = 6"}, {"x >= 4", {3}}}), testing::EndsWith("2>4 5>2 "));
  EXPECT_THAT(cut({{"x = 3 | x = 6"}, {"DEAD"}, {"INIT"}}), testing::EndsWith("not 6>2>7 not 7>2>4 "));
  EXPECT_THROW(cut({{"", {9}}}), Error);
}

TEST(Tree, MarksTheBranchesThatSatisfyAFormula) {
  const auto marks = [](const std::string& formula) {
    const StateGraph tree = landscape().tree(3, formula);
    std::string text;
    for (const auto& node : tree.nodes) text += fmt::format("{}{} ", to_text(node.values[0]), node.marked ? "*" : "");
    return text + (std::ranges::any_of(tree.edges, &StateGraph::Edge::tentative) ? "so far" : "");
  };
  EXPECT_EQ(marks("EF x = 3"), "0* 1* 2* 1 3* 6 7 ");
  EXPECT_EQ(marks("EG x != 3"), "0* 1* 2* 1* 3 6* 7* so far");
  EXPECT_EQ(marks("AF AG x > 5"), "0* 1 2 1 3 6* 7* ");
}

TEST(Influences, HaveSigns) {
  const auto edges = [](const std::string& name, const std::string& model) {
    const InfluenceGraph graph = Model::from_text(name, model).influences();
    std::string text;
    for (const auto& [from, to, sign] : graph.edges)
      text += graph.signals[from].name + " +-?"[static_cast<int>(sign)] + graph.signals[to].name + " ";
    return text;
  };
  EXPECT_EQ(edges("m.bnet", "a, b & !c\nb, a & c | !a & !c"), "a?b b+a c-a c?b ");
  EXPECT_EQ(edges("m.rr", "A+: a\nB+: b\nC+: c\nconstraints:\nC- >> A-\nrules:\nA+ >> B-"), "A-B C+A ");
}

/// Pommereau, Thomas and Gaucherel (PNSE 2022): the colony is lost, is safe, or may go either way.
TEST(Ecology, TheTermitesSplitInThree) {
  const std::string path = QUIA_ROOT "/../shared/corpus/rr/pnse22/termites_pnse22.rr";
  if (!std::filesystem::exists(path)) GTEST_SKIP() << "the public models are not beside the project";
  const StatesReport report = Model::load(path).states({}, {.cuts = {{"AG ~(Rp | Wk | Sd)"}, {"AG (Rp | Wk | Sd)"}}});
  std::vector<std::string> counts;
  for (const ComponentGraph::Node& node : report.components->nodes) counts.push_back(node.states.count);
  EXPECT_THAT(counts, testing::UnorderedElementsAre("16", "11", "15"));
}

TEST(Ecology, ACarriageReturnAloneEndsALine) {
  EXPECT_EQ(Model::from_text("m.rr", "# old\rv:\r a-: x\rrules:\r a- >> a+\r").states().reachable, "2");
}

}  // namespace THIS_FILE
}  // namespace quia::test
