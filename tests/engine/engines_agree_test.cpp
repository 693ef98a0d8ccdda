/// Each engine against the naive checker, on seeded models with dead ends, fairness, inputs and processes.

#include <fmt/core.h>

#include "support/random_smv.hpp"

namespace quia::test {
namespace THIS_FILE {

using naive::Formula;
using naive::States;

/// CTL that single runs refute, in several shapes.
Formula universal(RandomSmv& random) {
  const auto atom = [&] { return Formula{.atom = random.state_condition()}; };
  const auto under = [](const char* op, std::vector<Formula> operands) { return Formula{op, std::move(operands)}; };
  switch (random.dice().below(6)) {
    case 0: return under("AG", {atom()});
    case 1: return under("!", {under("EF", {atom()})});
    case 2: return under("AG", {under("|", {atom(), under("AF", {atom()})})});
    case 3: return under("AG", {under("|", {atom(), under("AX", {atom()})})});
    case 4: return under("AU", {atom(), atom()});
    default: return under("&", {under("AG", {atom()}), under("AF", {atom()})});
  }
}

struct Exam {
  Questions questions;
  std::string wanted;
  /// Of the shortest counterexample to each invariant.
  std::vector<std::size_t> lengths;

  void add(std::string text, bool holds) {
    questions.texts.push_back(std::move(text));
    wanted += holds ? 'T' : 'F';
  }
};

Exam exam_for(RandomSmv& random, bool with_liveness, bool failing_only) {
  const naive::Model& naive = random.model();
  const naive::Graph& graph = naive.graph;
  const std::vector<int> distances = graph.distances(naive.initial);
  const States fair = graph.lasting(States(graph.size, true), false);
  Exam exam;
  for (int count = 0; count < 3; ++count) {
    const naive::Term term = random.state_condition();
    const States holds = naive.where(term);
    std::size_t length = SIZE_MAX;
    for (int state = 0; state < graph.size; ++state) {
      if (!holds[state] && distances[state] >= 0) length = std::min<std::size_t>(length, distances[state] + 1);
    }
    if (failing_only && length == SIZE_MAX) continue;
    exam.add("INVARSPEC " + term.text, length == SIZE_MAX);
    exam.lengths.push_back(length);
  }
  for (int count = 0; with_liveness && count < 3; ++count) {
    const Formula ctl = universal(random);
    const States satisfied = naive::satisfying(naive, ctl);
    bool holds = true;
    for (int state = 0; state < graph.size; ++state) holds &= !naive.initial[state] || !fair[state] || satisfied[state];
    if (!holds || !failing_only) exam.add(ctl.text(), holds);
  }
  for (int count = 0; with_liveness && graph.edges.size() <= 400 && count < 3; ++count) {
    const auto atom = [&] { return count == 0 ? random.step_condition() : random.state_condition(); };
    const Formula ltl = naive::random_ltl(random.dice(), atom, 1 + random.dice().below(3));
    const bool holds = naive::holds_on_all_runs(naive, ltl);
    if (!holds || !failing_only) exam.add("LTLSPEC " + ltl.text(), holds);
  }
  return exam;
}

struct Candidate {
  const char* engine;
  bool with_liveness;
  bool only_refutes;
  bool finds_shortest;
};

class Engines : public testing::TestWithParam<Candidate> {};

TEST_P(Engines, AgreeWithTheOracle) {
  const auto [engine, with_liveness, only_refutes, finds_shortest] = GetParam();
  std::string all;
  std::size_t own = 0;
  for (int seed = 0; seed < seeds(120); ++seed) {
    RandomSmv random(seed);
    Exam exam = exam_for(random, with_liveness, only_refutes);
    if (exam.wanted.empty()) continue;
    SCOPED_TRACE(fmt::format("seed {}\n{}{}", seed, random.text(), testing::PrintToString(exam.questions.texts)));
    exam.questions.engine = engine;
    const CheckReport report = smv(random.text(), {.limits = {.threads = 1U + seed % 2}}).check(exam.questions);
    ASSERT_EQ(letters(report), exam.wanted) << to_text(report);
    for (std::size_t index = 0; index < exam.lengths.size(); ++index) {
      const std::optional<Trace>& trace = report.properties[index].trace;
      if (trace && (trace->shortest || finds_shortest)) {
        EXPECT_EQ(trace->steps.size(), exam.lengths[index]);
      }
    }
    const naive::Model& naive = random.model();
    const States fair = naive.graph.lasting(States(naive.graph.size, true), true);
    bool has_run = false;
    for (int state = 0; state < naive.graph.size; ++state) has_run |= naive.initial[state] && fair[state];
    EXPECT_EQ(report.has_run, has_run);
    own += std::ranges::count(report.properties, engine, &Verdict::engine);
    all += exam.wanted;
  }
  EXPECT_GT(std::ranges::count(all, 'F'), all.size() / 5);
  EXPECT_GE(std::ranges::count(all, 'T'), only_refutes ? 0 : all.size() / 5);
  EXPECT_GT(own, all.size() / 10);
}

INSTANTIATE_TEST_SUITE_P(
    Each, Engines,
    testing::Values(Candidate{"bmc", true, true, true}, Candidate{"induction", false, false, true},
                    Candidate{"ic3", true, false, false}, Candidate{"k-liveness", true, false, false},
                    Candidate{"explicit", true, false, true}, Candidate{"simulation", false, true, false}),
    [](const auto& each) { return std::string(each.param.engine[0] == 'k' ? "kliveness" : each.param.engine); });

/// The constraint allows every step, but no diagram of it can be built.
TEST(Portfolio, AnswersWhereDiagramsCannot) {
  const std::string product =
      "IVAR wide : unsigned word[24]; broad : unsigned word[24]; TRANS wide * broad != 0ud24_4000037;\n";
  for (int seed = 0; seed < 1 + seeds(3); ++seed) {
    RandomSmv random(seed);
    const Exam exam = exam_for(random, true, false);
    const CheckReport report =
        smv(product + random.text(), {.limits = {.threads = 1U + seed % 3}}).check(exam.questions);
    ASSERT_EQ(letters(report), exam.wanted) << "seed " << seed << "\n" << random.text() << to_text(report);
    EXPECT_EQ(std::ranges::count(report.properties, "bdd", &Verdict::engine), 0);
  }
}

}  // namespace THIS_FILE
}  // namespace quia::test
