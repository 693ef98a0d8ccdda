#include <fmt/core.h>

#include <map>

#include "support/regions.hpp"

namespace quia::test::network {
namespace THIS_FILE {

using Kind = Condition::Kind;
using End = Trace::End;

constexpr std::size_t most_regions = 4000;
const Condition always;
const Condition deadlock{Kind::Deadlock};

/// A random network, on which quia's answers are compared with those of its region graph.
class Trial {
 public:
  /// `seen` counts the verdicts of each form, and the endings, over all trials.
  Trial(int seed, std::map<std::string, int>& seen, int ceiling = 0) : dice(seed), seen_(seen) {
    // Few of the networks that can hardly move are kept.
    do {
      network = random_network(dice);
      graph = RegionGraph::of(network, most_regions, ceiling);
    } while (!graph || (graph->discrete_states() < 5 && !dice.one_in(8)));
    context_ = fmt::format("seed {}\n{}", seed, network.xta());
  }

  Condition condition(Atoms atoms, int depth = 2) { return random_condition(dice, network, atoms, depth); }
  [[nodiscard]] std::string text(const Condition& condition) const { return "(" + network.text(condition) + ")"; }

  Model& model() {
    if (!model_) model_ = Model::from_text("m.xta", network.xta());
    return *model_;
  }
  [[nodiscard]] const std::string& context() const { return context_; }

  /// Whatever the verdict, its trace must be a run.
  Verdict answer(const std::string& query) {
    const CheckReport report = model().check({.texts = {query}});
    for (const Diagnostic& error : report.errors) ADD_FAILURE() << query << ": " << error.message;
    const Verdict& verdict = report.properties.at(0);
    if (verdict.trace) {
      const ReplayReport::Outcome replayed = model().replay({*verdict.trace}).traces.at(0);
      EXPECT_FALSE(replayed.broken_step) << query << ": " << replayed.problem.message << "\n"
                                         << to_text(*verdict.trace);
    }
    return verdict;
  }

  /// `form` has a pair of braces for each condition. `endless` is the verdict that only a whole run can show.
  void expect(const std::string& form, const std::vector<Condition>& conditions, bool holds,
              std::optional<Result> endless = {}) {
    const std::string query = fmt::format(fmt::runtime(form), text(conditions.front()), text(conditions.back()));
    ++seen_[form + (holds ? " holds" : " fails")];
    const Verdict verdict = answer(query);
    ASSERT_EQ(verdict.result, holds ? Result::Holds : Result::Fails) << query << "\n"
                                                                     << to_text(CheckReport{.properties = {verdict}});
    ASSERT_TRUE(holds || verdict.trace) << query;
    if (verdict.trace && verdict.result == endless) expect_ending(*verdict.trace, query);
  }

  void expect_liveness(Atoms atoms) {
    const Condition p = condition(atoms, dice.below(3));
    const Condition q = dice.one_in(2) ? !condition(atoms, 1) : condition(atoms, 1);
    expect("E[] {}", {!p}, graph->possibly_always(!p), Result::Holds);
    expect("A<> {}", {q}, !graph->possibly_always(!q), Result::Fails);
    expect("{} --> {}", {p, q}, graph->leads_to(p, q), Result::Fails);
  }

  Dice dice;
  Network network;
  std::optional<RegionGraph> graph;

 private:
  void expect_ending(const Trace& trace, const std::string& query) {
    const bool possible = trace.end == End::Waits   ? graph->can_wait_for_ever()
                          : trace.end == End::Stuck ? graph->possibly(deadlock)
                                                    : trace.end != End::Open && trace.loop;
    EXPECT_TRUE(possible) << query << " has no ending, or one that cannot be\n" << to_text(trace);
    ++seen_[std::array{"open", "waits", "stuck", "zeno", "loop"}.at(static_cast<std::size_t>(trace.end))];
  }

  std::map<std::string, int>& seen_;
  std::string context_;
  std::optional<Model> model_;
};

class RandomNetworks : public testing::Test {
 protected:
  /// It stops at the first network that disagrees. Tests that start elsewhere see other networks.
  void run(int first, int usual, const std::function<void(Trial&)>& test, int ceiling = 0) {
    trials_ = seeds(usual);
    for (int seed = first; seed < first + trials_ && !HasFailure(); ++seed) {
      Trial trial(seed, seen_, ceiling);
      SCOPED_TRACE(trial.context());
      try {
        test(trial);
      } catch (const std::exception& error) {
        ADD_FAILURE() << error.what();
      }
    }
  }

  void saw(const std::string& what) { ++seen_[what]; }

  /// Each at least once in so many trials.
  void expect_seen(const std::vector<std::string>& all, int trials) {
    if (HasFailure()) return;
    for (const std::string& what : all) EXPECT_GE(seen_[what], trials_ / trials) << what;
  }

  void expect_both_verdicts(const std::vector<std::string>& forms) {
    for (const std::string& form : forms) expect_seen({form + " holds", form + " fails"}, 10);
  }

 private:
  int trials_ = 0;
  std::map<std::string, int> seen_;
};

TEST_F(RandomNetworks, StatesAndSafety) {
  run(0, 300, [&](Trial& trial) {
    const RegionGraph& graph = *trial.graph;
    EXPECT_EQ(trial.model().states().reachable, std::to_string(graph.discrete_states()));
    if (graph.discrete_states() >= 10) saw("many states");
    trial.expect("A[] not {}", {deadlock}, !graph.possibly(deadlock));
    for (const Atoms atoms : {Atoms{}, {.clocks = true}, {.clocks = true}, {.clocks = true, .deadlock = true}}) {
      const Condition p = trial.condition(atoms);
      const Condition q = !trial.condition(atoms);
      trial.expect("E<> {}", {p}, graph.possibly(p));
      trial.expect("A[] {}", {q}, !graph.possibly(!q));
    }
  });
  expect_seen({"many states"}, 2);
  expect_both_verdicts({"A[] not {}", "E<> {}", "A[] {}"});
}

TEST_F(RandomNetworks, Liveness) {
  run(1'000'000, 300, [](Trial& trial) {
    for (const bool clocks : {false, true, true}) trial.expect_liveness({.clocks = clocks});
  });
  expect_both_verdicts({"E[] {}", "A<> {}", "{} --> {}"});
  expect_seen({"waits", "stuck", "zeno", "loop"}, 40);
}

TEST_F(RandomNetworks, LivenessWithDeadlock) {
  run(2'000'000, 150, [](Trial& trial) {
    trial.expect("A<> {}", {deadlock}, !trial.graph->possibly_always(!deadlock), Result::Fails);
    for (const bool clocks : {false, true}) trial.expect_liveness({.clocks = clocks, .deadlock = true});
  });
  expect_both_verdicts({"E[] {}", "A<> {}", "{} --> {}"});
}

TEST_F(RandomNetworks, Ltl) {
  run(3'000'000, 150, [](Trial& trial) {
    const RegionGraph& graph = *trial.graph;
    for (const int depth : {0, 1}) {
      const Condition p = !trial.condition({}, depth + 1);
      const Condition q = trial.condition({}, depth);
      trial.expect("G F {}", {p}, graph.leads_to(always, p), Result::Fails);
      trial.expect("F G {}", {p}, graph.settles_in(p), Result::Fails);
      trial.expect("G ({} -> F {})", {!p, q}, graph.leads_to(!p, q), Result::Fails);
      trial.expect("{} U {}", {p, q}, graph.until(p, q));
      trial.expect("X {}", {q}, graph.next(q));
    }
  });
  expect_both_verdicts({"G F {}", "F G {}", "G ({} -> F {})", "{} U {}", "X {}"});
}

/// An even number of halves is attained, and an odd one is only approached.
std::string bound_text(bool upper, int halves) {
  if (halves % 2 == 0) return std::to_string(halves / 2);
  return upper ? fmt::format("< {}", halves / 2 + 1) : fmt::format("> {}", halves / 2);
}

bool lies_beyond(const std::string& value, bool upper, int ceiling) {
  if (value == "infinity") return upper;
  const std::size_t digits = value.find_first_of("0123456789");
  if (digits == std::string::npos) return false;
  const int halves = 2 * std::stoi(value.substr(digits)) + (digits == 0 ? 0 : upper ? -1 : 1);
  return halves > 2 * ceiling && value == bound_text(upper, halves);
}

TEST_F(RandomNetworks, Bounds) {
  constexpr int ceiling = 6;
  const auto compare = [&](Trial& trial, bool upper, bool of_clock) {
    const Condition p = trial.dice.one_in(6) ? always : trial.condition({.clocks = trial.dice.one_in(2)}, 1);
    const int subject = trial.dice.below(of_clock ? trial.network.clocks.size() : trial.network.variables.size());
    std::vector<int> halves;
    for (const Region& region : trial.graph->regions(p))
      halves.push_back(of_clock ? region.halves[subject] : 2 * region.variables[subject]);
    const std::string query =
        fmt::format("{}{{{}}}: {}", upper ? "sup" : "inf", trial.network.text(p),
                    of_clock ? trial.network.clock_name(subject) : Network::variable_name(subject));
    const Verdict verdict = trial.answer(query);
    ASSERT_EQ(verdict.result, Result::Computed) << query << ": " << verdict.reason;
    if (halves.empty()) {
      EXPECT_EQ(verdict.value, "undefined") << query;
      return saw("undefined");
    }
    const int bound = upper ? std::ranges::max(halves) : std::ranges::min(halves);
    if (bound > 2 * ceiling) {
      EXPECT_TRUE(lies_beyond(verdict.value, upper, ceiling)) << query << " is " << verdict.value;
      return saw("beyond");
    }
    EXPECT_EQ(verdict.value, bound_text(upper, bound)) << query;
    if (of_clock) saw(bound % 2 == 0 ? "attained" : "approached");
  };
  const auto test = [&](Trial& trial) {
    for (const bool upper : {true, false}) {
      for (const bool of_clock : {false, true, true}) compare(trial, upper, of_clock);
    }
  };
  run(4'000'000, 150, test, ceiling);
  expect_seen({"undefined", "beyond", "attained", "approached"}, 10);
}

// The oracle itself, on networks whose answers are plain.

Condition x(Relation relation, int bound, int clock = 0) { return {Kind::Clock, clock, relation, {.number = bound}}; }
Condition at(int process, int location) { return {Kind::At, process, Relation::Equal, {.number = location}}; }
Update reset(int clock, int value = 0) { return {true, clock, {.number = value}}; }

/// A process with one edge.
Process hop(const Condition& invariant, Edge edge) {
  edge.to = 1;
  return {{{invariant}, {}}, {edge}};
}

RegionGraph graph_of(const std::vector<Process>& processes, const std::vector<Channel>& channels = {}) {
  return RegionGraph::of({processes, {std::nullopt, std::nullopt}, {}, channels, {{1, 0}}}, most_regions).value();
}

using enum Relation;

TEST(Regions, MaximalPaths) {
  const auto must_leave = [](const Condition& invariant, const Condition& guard) {
    return !graph_of({hop(invariant, {.guard = guard})}).possibly_always(at(0, 0));
  };
  EXPECT_FALSE(must_leave(always, always));
  EXPECT_TRUE(must_leave(x(AtMost, 2), x(Equal, 2)));
  EXPECT_TRUE(must_leave(x(Less, 2), x(Greater, 1)));
  EXPECT_FALSE(must_leave(x(Less, 2), x(Equal, 2)));
  EXPECT_FALSE(must_leave(x(AtMost, 2), x(Less, 2)));

  const RegionGraph late = graph_of({hop(x(AtMost, 3), {.guard = x(AtMost, 1)})});
  EXPECT_FALSE(late.possibly(at(0, 0) & (deadlock & x(AtMost, 1))));
  EXPECT_FALSE(late.possibly((!deadlock) & x(Greater, 1)));
  EXPECT_TRUE(late.leads_to(always, x(AtLeast, 3)));
  EXPECT_FALSE(late.next(at(0, 1)));

  const RegionGraph zeno = graph_of({{{{x(AtMost, 1)}, {x(AtMost, 1)}}, {{0, 1}, {1, 0}}}});
  EXPECT_TRUE(zeno.possibly_always(x(Less, 1)));
  EXPECT_TRUE(zeno.leads_to(always, at(0, 1)) && zeno.until(at(0, 0), at(0, 1)) && zeno.next(at(0, 1)));
  EXPECT_FALSE(zeno.settles_in(at(0, 1)) || zeno.possibly(deadlock) || zeno.can_wait_for_ever());
}

TEST(Regions, DifferencesOutliveTheCeilings) {
  const auto gap = [](Relation relation, int bound) {
    return Condition{Kind::Difference, 0, relation, {.number = bound}};
  };
  const RegionGraph graph = graph_of({hop(x(Less, 3), {.guard = x(Greater, 2), .updates = {reset(0, 1)}})});
  EXPECT_FALSE(graph.possibly(at(0, 1) & (gap(AtMost, 1) | gap(AtLeast, 2))));
  EXPECT_TRUE(graph.possibly(x(Equal, 3, 1) & x(Less, 2)));
  EXPECT_FALSE(graph.possibly(x(Equal, 3, 1) & x(AtLeast, 2)));
}

TEST(Regions, Channels) {
  const Process sender = hop(always, {.channel = 0, .sends = true});
  const Process receiver = hop(always, {.channel = 0});
  const Process slow = hop(always, {.guard = x(Greater, 1), .channel = 0});
  EXPECT_EQ(graph_of({sender, receiver, receiver}, {{}}).discrete_states(), 3);
  EXPECT_EQ(graph_of({sender, receiver, receiver}, {{.broadcast = true}}).discrete_states(), 2);
  EXPECT_EQ(graph_of({sender, receiver, slow}, {{.broadcast = true}}).discrete_states(), 3);
  EXPECT_FALSE(graph_of({sender, receiver}, {{.urgent = true}}).possibly(at(0, 0) & x(Greater, 0)));
  EXPECT_TRUE(graph_of({sender}, {{.urgent = true}}).can_wait_for_ever());

  Process committed = receiver;
  committed.locations[0].committed = true;
  EXPECT_TRUE(graph_of({sender, committed, hop(always, {})}, {{}}).next(at(1, 1) & at(2, 0)));
}

TEST(Regions, OnlyAPossibleStepBlocksOthers) {
  const Process low = hop(always, {.updates = {reset(1)}});
  Process high = hop(always, {});
  high.priority = 1;
  const Condition overtakes = at(0, 1) & at(1, 0);
  EXPECT_FALSE(graph_of({low, high}).possibly(overtakes));
  high.locations[1].invariant = x(AtMost, 1);
  EXPECT_TRUE(graph_of({low, high}).possibly(overtakes));
  EXPECT_FALSE(graph_of({low, high}).possibly(overtakes & x(AtMost, 1)));
  const Process sender = hop(always, {.channel = 0, .sends = true});
  EXPECT_FALSE(graph_of({sender, high}, {{.broadcast = true, .priority = 1}}).possibly(at(0, 0) & at(1, 1)));
}

TEST(Regions, HigherCeilingsChangeNoAnswer) {
  std::map<std::string, int> seen;
  for (int seed = 0; seed < seeds(40); ++seed) {
    Trial trial(seed, seen);
    const auto finer = RegionGraph::of(trial.network, 3 * most_regions, 5);
    for (int round = 0; finer && round < 5; ++round) {
      const Condition p = trial.condition({.clocks = true, .deadlock = true});
      EXPECT_EQ(finer->possibly(p), trial.graph->possibly(p)) << trial.context() << trial.text(p);
      EXPECT_EQ(finer->possibly_always(!p), trial.graph->possibly_always(!p)) << trial.context() << trial.text(p);
    }
  }
}

}  // namespace THIS_FILE
}  // namespace quia::test::network
