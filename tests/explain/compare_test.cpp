#include "support/random_graph.hpp"

namespace quia::test {
namespace THIS_FILE {

using States = RandomGraph::States;
using Kind = Equivalence::Kind;

States answers(const RandomGraph& graph, const States& from, char label, bool weak) {
  if (!weak) return graph.after(from, label);
  return label == 't' ? graph.closure(from, "t") : graph.closure(graph.after(graph.closure(from, "t"), label), "t");
}

/// The greatest simulation, or bisimulation, by striking pairs off.
bool related(const RandomGraph& a, const RandomGraph& b, bool both_ways, bool weak) {
  std::set<std::pair<int, int>> struck;
  const auto follows = [&](const RandomGraph& leader, const RandomGraph& follower, int x, int y, bool swapped) {
    return std::ranges::all_of(leader.edges, [&](const RandomGraph::Edge& edge) {
      return edge.from != x || std::ranges::any_of(answers(follower, {y}, edge.label, weak), [&](int to) {
               return !struck.contains(swapped ? std::pair(to, edge.to) : std::pair(edge.to, to));
             });
    });
  };
  for (int round = 0; round < a.size * b.size; ++round) {
    for (int x = 0; x < a.size; ++x) {
      for (int y = 0; y < b.size; ++y) {
        if (!follows(a, b, x, y, false) || (both_ways && !follows(b, a, y, x, true))) struck.emplace(x, y);
      }
    }
  }
  return !struck.contains({0, 0});
}

bool same_traces(const RandomGraph& a, const RandomGraph& b, bool weak) {
  std::vector<std::pair<States, States>> pairs{{{0}, {0}}};
  for (std::size_t done = 0; done < pairs.size(); ++done) {
    if (pairs[done].first.empty() != pairs[done].second.empty()) return false;
    for (const char label : {'a', 'b', 't'}) {
      const std::pair next(answers(a, pairs[done].first, label, weak), answers(b, pairs[done].second, label, weak));
      if (std::ranges::count(pairs, next) == 0) pairs.push_back(next);
    }
  }
  return true;
}

TEST(Compare, AgreesWithTheDefinitionsAndItsFormulasTellApart) {
  for (int seed = 0; seed < seeds(400); ++seed) {
    Dice dice(seed);
    const RandomGraph a(dice, seed % 2 == 0 ? "abt" : "at", 2, 6);
    RandomGraph b = a;
    b.edges.push_back({dice.below(b.size), dice.any_of<char>({'a', 't'}), dice.below(b.size)});
    SCOPED_TRACE(a.aut() + b.aut());
    Model first = a.model();
    Model second = b.model();
    for (const bool weak : {false, true}) {
      for (const auto& [kind, alike] : {std::pair(Kind::Bisimulation, related(a, b, true, weak)),
                                        {Kind::Simulation, related(a, b, false, weak) && related(b, a, false, weak)},
                                        {Kind::Traces, same_traces(a, b, weak)}}) {
        const CompareReport report = first.compare(second, {kind, weak});
        ASSERT_EQ(report.result, alike ? Result::Holds : Result::Fails) << report.relation << report.reason;
        const Questions questions{.texts = {report.formula}};
        if (alike) continue;
        ASSERT_EQ(letters(first.check(questions)) + letters(second.check(questions)),
                  report.satisfied_by == 0 ? "TF" : "FT")
            << report.formula;
      }
    }
  }
}

TEST(Convert, MinimisesToOneStateForEachClass) {
  for (int seed = 0; seed < seeds(200); ++seed) {
    Dice dice(seed);
    const RandomGraph graph(dice, "at", 2);
    const auto rooted = [&](int root) {
      RandomGraph other = graph;
      const auto swapped = [&](int state) { return state == root ? 0 : state == 0 ? root : state; };
      for (RandomGraph::Edge& edge : other.edges) edge = {swapped(edge.from), edge.label, swapped(edge.to)};
      return other;
    };
    for (const bool weak : {false, true}) {
      std::vector<int> classes;
      for (const int state : graph.closure({0}, "at")) {
        if (std::ranges::none_of(classes, [&](int other) { return related(rooted(state), rooted(other), true, weak); }))
          classes.push_back(state);
      }
      const std::string format = seed % 2 == 0 ? "aut" : "dot";
      Model small = Model::from_text("m." + format, graph.model().convert({format, {}, true, weak}));
      ASSERT_EQ(small.states().reachable, std::to_string(classes.size())) << graph.aut();
      ASSERT_EQ(graph.model().compare(small, {Kind::Bisimulation, weak}).result, Result::Holds) << graph.aut();
    }
  }
}

TEST(Convert, ListsSystemsWithVariables) {
  for (const char* name : {"locks.smv", "crossing/crossing.rr", "exercise/async.smv", "buffers.ccs"}) {
    Model model = Model::load(example(name), {.process = std::string(name).ends_with("ccs") ? "Chain" : ""});
    EXPECT_EQ(Model::from_text("m.aut", model.convert({"aut"})).states().reachable, model.states().reachable) << name;
  }
  // Several initial states get one before them.
  EXPECT_EQ(smv("VAR x : boolean; ASSIGN next(x) := x;").convert({"aut"}),
            "des (0, 4, 3)\n(0, \"init\", 1)\n(0, \"init\", 2)\n(1, \"step\", 1)\n(2, \"step\", 2)\n");
}

}  // namespace THIS_FILE
}  // namespace quia::test
