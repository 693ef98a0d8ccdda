#include <fmt/core.h>

#include <map>

#include "support/random_graph.hpp"

namespace quia::test {
namespace THIS_FILE {

using States = RandomGraph::States;

/// A formula of the mu-calculus as text, beside its meaning by Tarski's definition.
struct Modal {
  using Values = std::map<std::string, States>;

  std::string text;
  std::function<States(Values)> meaning;
};

/// A regular expression as text, beside the states that it leads to.
struct Regular {
  std::string text;
  std::function<States(const States&)> after;
};

class Generator {
 public:
  Generator(Dice& dice, const RandomGraph& graph, bool weak) : dice_(dice), graph_(graph), weak_(weak) {}

  Modal formula(int depth, std::vector<std::string> variables) {
    const int kind = depth == 0 ? dice_.below(2) : 1 + dice_.below(10);
    if (kind <= 1 && !variables.empty() && !dice_.one_in(4)) {
      const std::string name = dice_.any_of(variables);
      return {name, [name](Modal::Values values) { return values[name]; }};
    }
    if (kind <= 1)
      return dice_.one_in(2) ? Modal{"true", [this](auto&&) { return graph_.all(); }}
                             : negated({"tt", [this](auto&&) { return graph_.all(); }});
    if (kind == 2) return negated(formula(depth - 1, {}));
    if (kind <= 4) return junction(formula(depth - 1, variables), depth, variables);
    if (kind <= 7) return modality(formula(depth - 1, variables));
    const std::string name = fmt::format("X{}", variables.size());
    variables.push_back(name);
    const Modal body = formula(depth - 1, variables);
    const bool least = dice_.one_in(2);
    return {fmt::format("({} {}. {})", least ? "mu" : "nu", name, body.text), [=, this](Modal::Values values) {
              values[name] = least ? States{} : graph_.all();
              for (int round = 0; round <= graph_.size; ++round) values[name] = body.meaning(values);
              return values[name];
            }};
  }

 private:
  template <class Test>
  States those(const Test& test) const {
    States states = graph_.all();
    std::erase_if(states, [&](int state) { return !test(state); });
    return states;
  }

  Modal negated(const Modal& operand) {
    return {"!" + operand.text, [=, this](const Modal::Values& values) {
              const States inner = operand.meaning(values);
              return those([&](int state) { return !inner.contains(state); });
            }};
  }

  Modal junction(const Modal& left, int depth, const std::vector<std::string>& variables) {
    const Modal right = formula(depth - 1, variables);
    const bool both = dice_.one_in(2);
    return {fmt::format("({} {} {})", left.text, both ? "&&" : "||", right.text),
            [=, this](const Modal::Values& values) {
              const States a = left.meaning(values);
              const States b = right.meaning(values);
              return those([&](int state) {
                return both ? a.contains(state) && b.contains(state) : a.contains(state) || b.contains(state);
              });
            }};
  }

  Modal modality(const Modal& operand) {
    const bool weak = weak_ && dice_.one_in(4);
    const Regular steps = regular(dice_.one_in(2) ? 0 : 2, weak);
    const bool box = dice_.one_in(2);
    const std::size_t count = weak ? 2 : 1;
    return {fmt::format("({}{}{}{})", std::string(count, box ? '[' : '<'), steps.text,
                        std::string(count, box ? ']' : '>'), operand.text),
            [=, this](const Modal::Values& values) {
              const States inner = operand.meaning(values);
              return those([&](int state) {
                return std::ranges::any_of(steps.after({state}), [&](int end) { return inner.contains(end) != box; }) !=
                       box;
              });
            }};
  }

  Regular regular(int depth, bool weak) {
    const int kind = depth == 0 ? 0 : dice_.below(5);
    if (kind == 0) {
      using Labels = std::pair<std::string, std::string>;
      const auto labels = dice_.any_of<Labels>({{"a", "a"},
                                                {"\"b\"", "b"},
                                                {"tau", "t"},
                                                {"-", "abt"},
                                                {"(!a)", "bt"},
                                                {"(a,b)", "ab"},
                                                {"(true && !tau)", "ab"}});
      return {labels.first, [=, this](const States& from) {
                const std::string silent = weak ? "t" : "";
                States found;
                for (const char label : labels.second)
                  found.merge(weak && label == 't' ? States(from) : graph_.after(graph_.closure(from, silent), label));
                return graph_.closure(found, silent);
              }};
    }
    const Regular first = regular(depth - 1, weak);
    if (kind <= 2)
      return {fmt::format("({}){}", first.text, kind == 1 ? '*' : '+'), [=, this](const States& from) {
                States found = kind == 1 ? from : first.after(from);
                for (int round = 0; round < graph_.size; ++round) found.merge(first.after(found));
                return found;
              }};
    const Regular second = regular(depth - 1, weak);
    return {fmt::format("({}{}{})", first.text, kind == 3 ? "." : " + ", second.text), [=](const States& from) {
              States found = second.after(kind == 3 ? first.after(from) : from);
              if (kind == 4) found.merge(first.after(from));
              return found;
            }};
  }

  Dice& dice_;
  const RandomGraph& graph_;
  bool weak_;
};

TEST(RandomGraphs, TheMuCalculusMeansWhatTarskiSays) {
  for (int seed = 0; seed < seeds(400); ++seed) {
    Dice dice(seed);
    const RandomGraph graph(dice, "abt", 2, 5);
    // Rules have no silent event, so only the graph gets weak modalities.
    const bool weak = seed % 2 == 0;
    Model model = graph.model();
    Model rules = graph.rules();
    for (int round = 0; round < 4; ++round) {
      Generator generator(dice, graph, weak);
      const Modal formula = generator.formula(4, {});
      SCOPED_TRACE(formula.text + "\n" + graph.aut());
      States wanted = formula.meaning({});
      const Questions questions{.texts = {formula.text}, .witness = true};
      ASSERT_EQ(letters(model.check(questions)), wanted.contains(0) ? "T" : "F");
      if (!weak) {
        ASSERT_EQ(letters(rules.check(questions)), wanted.contains(0) ? "T" : "F");
      }
      const States reachable = graph.closure({0}, "abt");
      std::erase_if(wanted, [&](int state) { return !reachable.contains(state); });
      ASSERT_EQ(model.states(questions).sets.at(0).states, std::to_string(wanted.size()));
      ASSERT_FALSE(model.why(questions).explanations.at(0).stopped);
    }
  }
}

/// Games and nested iteration share no code.
TEST(RandomGraphs, DeepAlternation) {
  for (int seed = 0; seed < seeds(150); ++seed) {
    Dice dice(seed);
    const RandomGraph graph(dice, "abc", 2, 12);
    const std::string text = "nu X. mu Y. nu Z. ";
    for (const char* part :
         {"<a>X || [b]Y && <c>Z || <b>Y", "[a]X && (<b>Y || <c>Z) && [c]Z", "[a]X && [b]Y && [c]Z"}) {
      const Questions questions{.texts = {text + part, "!" + text + part}};
      ASSERT_EQ(letters(graph.model().check(questions)), letters(graph.rules().check(questions))) << graph.aut();
    }
  }
}

std::string temporal(Dice& dice, int depth, bool branching) {
  if (depth == 0) return dice.any_of<std::string>({"id = 0", "id != 0", "deadlock", "<a>true", "[b]false"});
  const std::string a = temporal(dice, depth - 1, branching);
  const std::string b = temporal(dice, dice.below(depth), branching);
  const std::string paths = !branching
                                ? ""
                                : dice.any_of<std::string>({"A", "E"}) +
                                      dice.any_of<std::string>({"", "", "{a | tau}", "[WFAIR {b}]", "[SFAIR {a}]"});
  switch (dice.below(5)) {
    case 0: return fmt::format("!(({}) & ({}))", a, b);
    case 1:
      return fmt::format("{}(({}) {} ({}))", paths, a, dice.any_of<std::string>({"U", "W", branching ? "R" : "S"}), b);
    default:
      return fmt::format("{} {} ({})", paths,
                         dice.any_of<std::string>({"X", "F", "G", branching ? "F" : "Y", "F[1,2]"}), a);
  }
}

/// A chain into a cycle, each of so many states. Only the last step is `b`.
Model long_lasso(int half) {
  std::string text = fmt::format("des (0, {0}, {0})\n", 2 * half);
  for (int state = 1; state < 2 * half; ++state) text += fmt::format("({}, a, {})\n", state - 1, state);
  return Model::from_text("m.aut", text + fmt::format("({}, b, {})", 2 * half - 1, half));
}

TEST(LongGraphs, HaveCounterexamplesAsLong) {
  constexpr int half = 5000;
  const CheckReport report =
      long_lasso(half).check({.texts = {"AG [b]false", "G !b", "AF deadlock", "F G !b", "G F b"}});
  ASSERT_EQ(letters(report), "FFFFT");
  EXPECT_EQ(report.properties[1].trace->steps.size(), 2 * half + 1);
  for (const int property : {2, 3}) {
    EXPECT_EQ(report.properties[property].trace->loop, half);
    EXPECT_EQ(report.properties[property].trace->steps.size(), 2 * half + 1);
  }
}

/// The product with a large graph is searched in growing parts. Here cycles lie near the start, far from it, or
/// nowhere.
TEST(LongGraphs, LtlAgreesWithCtl) {
  int failures = 0;
  for (int seed = 0; seed < seeds(40); ++seed) {
    Dice dice(seed);
    constexpr int size = 5000;
    std::string text = fmt::format("des (0, {}, {})\n", 2 * size, size);
    for (int step = 0; step < 2 * size; ++step) {
      const int from = step / 2;
      const int to = std::clamp(from + (dice.one_in(1 << seed % 16) ? -dice.below(4) : 1 + dice.below(9)), 0, size - 1);
      text += fmt::format("({}, {}, {})\n", from, from == size - 1 || dice.one_in(3) ? "b" : "a", to);
    }
    const std::string found =
        letters(Model::from_text("m.aut", text).check({.texts = {"G F <b>true", "AG AF <b>true"}}));
    ASSERT_THAT(found, testing::AnyOf("TT", "FF")) << seed;
    failures += found == "FF" ? 1 : 0;
  }
  EXPECT_THAT(failures, testing::AllOf(testing::Gt(0), testing::Lt(seeds(40))));
}

/// The diagrams' verdicts on rules are themselves tested against a naive checker.
TEST(RandomGraphs, CtlAndLtlAgreeWithDiagrams) {
  for (int seed = 0; seed < seeds(300); ++seed) {
    Dice dice(seed);
    const RandomGraph graph(dice, "abt", 1);
    Model model = graph.model();
    Model rules = graph.rules();
    for (const bool branching : {true, false, false}) {
      const Questions questions{.texts = {temporal(dice, 3, branching)}, .witness = true};
      SCOPED_TRACE(questions.texts[0] + "\n" + graph.aut());
      const CheckReport report = model.check(questions);
      ASSERT_THAT(letters(report), testing::AnyOf("T", "F"));
      ASSERT_EQ(letters(report), letters(rules.check(questions)));
      if (const std::optional<Trace>& trace = report.properties[0].trace; trace && !trace->dead_end) {
        ASSERT_EQ(model.replay({*trace}).status(), Status::Fine);
      }
      for (Model* each : {&model, &rules}) {
        const Explanation told = each->why(questions).explanations.at(0);
        ASSERT_FALSE(told.stopped) << told.incomplete;
        for (const std::string& note : told.notes)
          ASSERT_THAT(note, Not(HasSubstr(branching ? "No run reaches" : "not of a kind")));
      }
    }
  }
}

}  // namespace THIS_FILE
}  // namespace quia::test
