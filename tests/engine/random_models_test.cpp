#include <fmt/core.h>

#include "support/random_smv.hpp"

namespace quia::test {
namespace THIS_FILE {

using naive::States;

/// Every other model gets variables that nothing reads, enough of them for it to be cut down to cones.
Model loaded(const RandomSmv& random, int seed) {
  const char* padding =
      "VAR pad : unsigned word[17]; spin : 0..2; ASSIGN init(pad) := 0ud17_5; next(pad) := pad; next(spin) := (spin + "
      "1) mod 3;\n";
  return smv((seed % 2 == 0 ? padding : "") + random.text());
}

/// The least distance of a state in the set, or -1.
int nearest(const std::vector<int>& distances, const States& set) {
  int best = -1;
  for (std::size_t state = 0; state < set.size(); ++state) {
    if (set[state] && distances[state] >= 0 && (best < 0 || distances[state] < best)) best = distances[state];
  }
  return best;
}

void expect_shortest(const Verdict& verdict, int steps) {
  ASSERT_EQ(verdict.result, steps < 0 ? Result::Holds : Result::Fails) << verdict.text << verdict.reason;
  if (steps < 0) return;
  EXPECT_TRUE(verdict.trace->shortest) << verdict.text;
  EXPECT_EQ(verdict.trace->steps.size(), steps + 1) << verdict.text;
}

TEST(RandomModels, Ctl) {
  std::string all;
  for (int seed = 0; seed < seeds(500); ++seed) {
    RandomSmv random(seed);
    const naive::Model& naive = random.model();
    const States fair = naive.graph.lasting(States(naive.graph.size, true), false);
    Questions questions{.witness = true};
    std::string wanted;
    for (int count = 0; count < 8; ++count) {
      const naive::Formula formula = naive::random_ctl(
          random.dice(), [&] { return random.state_condition(); }, 3);
      const States holds = naive::satisfying(naive, formula);
      questions.texts.push_back(formula.text());
      wanted += 'T';
      for (int state = 0; state < naive.graph.size; ++state) {
        if (naive.initial[state] && fair[state] && !holds[state]) wanted.back() = 'F';
      }
    }
    ASSERT_EQ(letters(loaded(random, seed).check(questions)), wanted)
        << "seed " << seed << "\n"
        << random.text() << testing::PrintToString(questions.texts);
    all += wanted;
  }
  EXPECT_GT(std::ranges::count(all, 'F'), all.size() / 5);
  EXPECT_GT(std::ranges::count(all, 'T'), all.size() / 5);
}

TEST(RandomModels, Ltl) {
  std::string all;
  for (int seed = 0; seed < seeds(200); ++seed) {
    RandomSmv random(seed);
    if (random.model().graph.edges.size() > 400) continue;
    Questions questions;
    std::string wanted;
    for (int count = 0; count < 5; ++count) {
      const auto atom = [&] { return count == 0 ? random.step_condition() : random.state_condition(); };
      const naive::Formula formula = naive::random_ltl(random.dice(), atom, 1 + random.dice().below(3));
      questions.texts.push_back("LTLSPEC " + formula.text());
      wanted += naive::holds_on_all_runs(random.model(), formula) ? 'T' : 'F';
    }
    ASSERT_EQ(letters(loaded(random, seed).check(questions)), wanted)
        << "seed " << seed << "\n"
        << random.text() << testing::PrintToString(questions.texts);
    all += wanted;
  }
  EXPECT_GT(std::ranges::count(all, 'F'), all.size() / 5);
  EXPECT_GT(std::ranges::count(all, 'T'), all.size() / 5);
}

TEST(RandomModels, SafetyTracesAreShortestAndDeadEndsAreFound) {
  for (int seed = 0; seed < seeds(400); ++seed) {
    RandomSmv random(seed);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, random.text()));
    const naive::Model& naive = random.model();
    const naive::Graph& graph = naive.graph;
    const std::vector<int> distances = graph.distances(naive.initial);
    const States all(graph.size, true);
    const naive::Term of_states = random.state_condition();
    const naive::Term of_steps = random.step_condition();
    const CheckReport report =
        loaded(random, seed)
            .check({.texts = {"INVARSPEC " + of_states.text, "AG " + of_states.text, "INVARSPEC " + of_steps.text}});
    States bad = naive.where(of_states);
    bad.flip();
    expect_shortest(report.properties[0], nearest(distances, bad));
    const States fair = graph.lasting(all, false);
    for (int state = 0; state < graph.size; ++state) bad[state] = bad[state] && fair[state];
    expect_shortest(report.properties[1], nearest(distances, bad));

    States violating(graph.size);
    for (const auto& edge : graph.edges)
      violating[edge.from] = violating[edge.from] || of_steps.value(naive.transition(edge)) == 0;
    if (nearest(distances, violating) >= 0) {
      EXPECT_EQ(report.properties[2].result, Result::Fails) << of_steps.text;
    } else if (!report.dead_end) {
      EXPECT_EQ(report.properties[2].result, Result::Holds) << of_steps.text;
    }

    States dead = graph.predecessors(all);
    dead.flip();
    EXPECT_EQ(report.dead_end ? std::ssize(report.dead_end->steps) - 1 : -1, nearest(distances, dead));
    EXPECT_EQ(report.has_run, nearest(distances, graph.lasting(all, true)) == 0);
  }
}

TEST(RandomModels, CountsGraphsAndDelays) {
  for (int seed = 0; seed < seeds(300); ++seed) {
    RandomSmv random(seed);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, random.text()));
    const naive::Model& naive = random.model();
    const naive::Graph& graph = naive.graph;
    const std::vector<int> distances = graph.distances(naive.initial);
    const auto reachable = [&](const States& set) {
      std::size_t count = 0;
      for (int state = 0; state < graph.size; ++state) count += set[state] && distances[state] >= 0 ? 1 : 0;
      return count;
    };
    const States all(graph.size, true);
    const naive::Formula formula = naive::random_ctl(
        random.dice(), [&] { return random.state_condition(); }, 2);
    Model model = smv(random.text());
    const StatesReport counts = model.states({.texts = {formula.text()}});
    EXPECT_EQ(counts.reachable, std::to_string(reachable(all)));
    EXPECT_EQ(counts.initial, std::to_string(reachable(naive.initial)));
    EXPECT_EQ(counts.dead, std::to_string(reachable(all) - reachable(graph.predecessors(all))));
    EXPECT_EQ(counts.sets[0].states, std::to_string(reachable(naive::satisfying(naive, formula)))) << formula.text();

    const StateGraph drawn = model.graph({.all = true, .most_states = 1000});
    EXPECT_EQ(drawn.nodes.size(), graph.size);
    EXPECT_EQ(std::ranges::count_if(drawn.nodes, &StateGraph::Node::reachable), reachable(all));

    const naive::Term from = random.state_condition();
    const naive::Term to = random.state_condition();
    const States fair = graph.lasting(all, false);
    States start = naive.where(from);
    States goal = naive.where(to);
    for (int state = 0; state < graph.size; ++state) {
      start[state] = start[state] && distances[state] >= 0;
      goal[state] = goal[state] && fair[state];
    }
    const int least = nearest(graph.distances(start), goal);
    EXPECT_EQ(model.check({.texts = {fmt::format("MIN[{}, {}]", from.text, to.text)}}).properties[0].value,
              least < 0 ? "infinity" : std::to_string(least));
  }
}

TEST(RandomModels, WalksAreRunsAndSurviveSaving) {
  const Scratch folder;
  for (int seed = 0; seed < seeds(100); ++seed) {
    Model model = smv(RandomSmv(seed).text());
    Walk walk(model, seed);
    for (int step = 0; step < 8; ++step) walk.step_at_random();
    if (walk.trace().steps.empty()) continue;
    save_trace(walk.trace(), folder.path("t.json"));
    std::vector<Trace> traces = load_traces(folder.path("t.json"));
    for (Step& step : traces.emplace_back(traces[0]).steps) step = {.changes = step.changes};
    ASSERT_EQ(model.replay(traces).status(), Status::Fine) << "seed " << seed;
  }
}

}  // namespace THIS_FILE
}  // namespace quia::test
