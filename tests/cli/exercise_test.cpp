#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

Model exercise(const std::string& name) { return Model::load(example("exercise/" + name + ".smv")); }

std::string bits(const StateGraph::Node& node) {
  std::string text;
  for (const Value& value : node.values) text += std::get<bool>(value) ? '1' : '0';
  return text;
}

std::vector<std::string> edges_of(const StateGraph& graph) {
  std::vector<std::string> edges;
  for (const auto& edge : graph.edges) {
    std::string& text = edges.emplace_back(bits(graph.nodes[edge.from]) +
                                           (graph.nodes[edge.from].reachable ? ">" : "?") + bits(graph.nodes[edge.to]));
    for (const std::string& event : edge.events) text += " " + event;
  }
  return edges;
}

TEST(Exercise, Verdicts) {
  EXPECT_EQ(letters(exercise("sync").check()), "TTTTTTTFFFTT");
  EXPECT_EQ(letters(exercise("async").check()), "TFFFTTTFFFFFTTT");
}

TEST(Exercise, TheSynchronousGraph) {
  EXPECT_THAT(edges_of(exercise("sync").graph({.all = true})),
              testing::UnorderedElementsAre("111>110", "110>010", "010>000", "000>001", "001>011", "011>110", "100?010",
                                            "101?010"));
}

TEST(Exercise, TheAsynchronousGraph) {
  const std::vector<std::string> edges = edges_of(exercise("async").graph({.all = true}));
  EXPECT_THAT(edges, testing::IsSupersetOf({"111>111 p1 p2", "111>110 p3", "011>111 p1", "011>010 p3", "101?001 p1",
                                            "101?111 p2", "101?100 p3"}));
  EXPECT_THAT(edges, testing::Each(Not(HasSubstr("main"))));
}

TEST(Exercise, Counterexamples) {
  const Trace again = *exercise("sync").check({.stored = {"all_again"}}).properties[0].trace;
  EXPECT_EQ(history(again, "x1"), "TRUE TRUE FALSE FALSE FALSE FALSE TRUE");
  EXPECT_EQ(again.loop, 1U);
  const Trace starved = *exercise("async").check({.stored = {"x1_recurs"}}).properties[0].trace;
  for (const char* process : {"p1", "p2", "p3"}) {
    EXPECT_GT(std::ranges::count(starved.steps.begin() + static_cast<int>(*starved.loop) + 1, starved.steps.end(),
                                 process, &Step::event),
              0);
  }
}

}  // namespace THIS_FILE
}  // namespace quia::test
