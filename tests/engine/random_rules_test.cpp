#include <fmt/core.h>

#include "support/naive.hpp"

namespace quia::test {
namespace THIS_FILE {

using naive::States;

/// Reaction rules drawn from a seed. A state is a number with a bit for each variable.
class RandomRules {
 public:
  explicit RandomRules(int seed) : dice(seed), variables_(3 + dice.below(3)) {
    for (int index = 0; index < variables_; ++index) {
      initial_ += dice.any_of<char>({'+', '-', '-', '*'});
      text += fmt::format("V{}{}: some thing\n", index, initial_.back());
    }
    // Every other system has few links, and so several feedback groups.
    const int constraints = dice.one_in(2) ? 0 : 1 + dice.below(3);
    for (const int count = 4 + dice.below(7) + constraints; std::ssize(rules_) < count;) {
      Rule& rule = rules_.emplace_back(Rule{std::ssize(rules_) < constraints, static_cast<int>(rules_.size() % 3)});
      text += fmt::format("{}:\n[{}] ", rule.urgent ? "constraints" : "rules", "abc"[rule.tag]);
      text += side(rule.tested, rule.wanted) + " >> ";
      text += side(rule.written, rule.given) + "\n";
    }
  }

  [[nodiscard]] Model load(const LoadOptions& options = {}) const { return Model::from_text("m.rr", text, options); }

  naive::Term atom() {
    const int index = dice.below(variables_);
    const int value = dice.below(2);
    return {fmt::format("V{}{}", index, "-+"[value]),
            [=](const naive::Transition& step) { return ((*step.now)[0] >> index & 1) == value; }};
  }

  /// The graph with the rules whose tag is in the mask. An edge's event is its tag, or 3 at a dead end.
  [[nodiscard]] naive::Model meaning(bool compact = false, unsigned tags = 7) const {
    naive::Model model{.graph = {1 << variables_}};
    model.initial.resize(model.graph.size);
    for (int state = 0; state < model.graph.size; ++state) {
      model.states.push_back({state});
      bool initial = true;
      for (int index = 0; index < variables_; ++index) initial &= initial_[index] != "+-"[state >> index & 1];
      for (const int start : initial ? settled(state, compact) : std::vector<int>{}) model.initial[start] = true;
      const std::size_t before = model.graph.edges.size();
      for (const Rule& rule : rules_) {
        if (!rule.enabled(state) || (tags >> rule.tag & 1) == 0 || (!rule.urgent && transient(state))) continue;
        for (const int to : settled(rule.applied(state), compact))
          model.graph.edges.push_back({.from = state, .to = to, .event = rule.tag});
      }
      model.ends.push_back(model.graph.edges.size() == before);
      if (model.ends.back()) model.graph.edges.push_back({.from = state, .to = state, .event = 3});
    }
    return model;
  }

  Dice dice;
  std::string text;

 private:
  struct Rule {
    bool urgent;
    int tag;
    int tested = 0, wanted = 0, written = 0, given = 0;

    [[nodiscard]] int applied(int state) const { return (state & ~written) | given; }
    [[nodiscard]] bool enabled(int state) const { return (state & tested) == wanted && applied(state) != state; }
  };

  std::string side(int& mask, int& values) {
    std::string listed;
    do {
      const int index = dice.below(variables_);
      const int value = dice.below(2);
      if ((mask >> index & 1) != 0) continue;
      mask |= 1 << index;
      values |= value << index;
      listed += fmt::format("{}V{}{}", listed.empty() ? "" : ", ", index, "-+"[value]);
    } while (dice.one_in(3));
    return listed;
  }

  [[nodiscard]] bool transient(int state) const {
    return std::ranges::any_of(rules_, [&](const Rule& rule) { return rule.urgent && rule.enabled(state); });
  }

  [[nodiscard]] std::vector<int> settled(int state, bool compact) const {
    std::vector<int> found{state};
    for (std::size_t done = 0; compact && done < found.size(); ++done) {
      for (const Rule& rule : rules_) {
        if (rule.urgent && rule.enabled(found[done]) && std::ranges::count(found, rule.applied(found[done])) == 0)
          found.push_back(rule.applied(found[done]));
      }
    }
    std::erase_if(found, [&](int each) { return compact && transient(each); });
    return found;
  }

  int variables_;
  std::string initial_;
  std::vector<Rule> rules_;
};

std::string count(const States& set, const std::vector<int>& distances, int farthest = INT32_MAX) {
  int found = 0;
  for (std::size_t state = 0; state < set.size(); ++state)
    found += set[state] && distances[state] >= 0 && distances[state] <= farthest ? 1 : 0;
  return std::to_string(found);
}

/// Bounded operators have spellings of SMV's own, which rule models lack.
naive::Formula unbounded(naive::Formula formula) {
  formula.window.reset();
  for (naive::Formula& operand : formula.operands) operand = unbounded(operand);
  return formula;
}

void expect_set(Model& model, const std::string& text, const States& wanted, const std::vector<int>& distances,
                bool by_both) {
  SCOPED_TRACE(text);
  const StatesReport::Selection set = model.states({.texts = {text}}, {.thorough = true}).sets.at(0);
  ASSERT_EQ(set.states, count(wanted, distances));
  ASSERT_EQ(set.initial_states, count(wanted, distances, 0));
  if (by_both) {
    ASSERT_EQ(model.states({.texts = {text}}, {.enumerate = true}).sets.at(0).states, set.states);
  }
  ASSERT_EQ(model.states({.texts = {set.description->description}}).sets.at(0).states, set.states);
  const bool holds = set.initial_states == count(States(wanted.size(), true), distances, 0);
  ASSERT_EQ(letters(model.check({.texts = {text}, .witness = true})), holds ? "T" : "F");
}

TEST(RandomRules, DiagramsBitSetsAndTheOracleAgree) {
  for (int seed = 0; seed < seeds(300); ++seed) {
    RandomRules random(seed);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, random.text));
    const bool compact = seed % 3 == 0;
    const naive::Model naive = random.meaning(compact);
    const std::vector<int> distances = naive.graph.distances(naive.initial);
    Model model = random.load({.compact = compact});

    States first_of_attractor(naive.graph.size);
    for (int state = 0; state < naive.graph.size; ++state) {
      States only(naive.graph.size);
      only[state] = true;
      const States back = naive.graph.until(States(naive.graph.size, true), only);
      const std::vector<int> onward = naive.graph.distances(only);
      first_of_attractor[state] = true;
      for (int other = 0; other < naive.graph.size; ++other)
        first_of_attractor[state] = first_of_attractor[state] && (onward[other] < 0 || (back[other] && other >= state));
    }
    for (const bool enumerate : {false, !compact}) {
      const StatesReport report = model.states({}, {.attractors = true, .enumerate = enumerate});
      ASSERT_EQ(report.reachable, count(States(naive.graph.size, true), distances));
      ASSERT_EQ(report.dead, count(naive.ends, distances));
      ASSERT_EQ(report.attractors, count(first_of_attractor, distances));
    }
    for (int round = 0; round < 5; ++round) {
      const naive::Formula formula = unbounded(naive::random_ctl(
          random.dice, [&] { return random.atom(); }, 3));
      expect_set(model, formula.text(), naive::satisfying(naive, formula), distances, !compact);
    }
  }
}

TEST(RandomRules, RestrictionAndFairness) {
  for (int seed = 0; seed < seeds(400); ++seed) {
    RandomRules random(seed);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, random.text));
    Dice& dice = random.dice;
    const auto [restriction, tags] = dice.any_of<std::pair<std::string, unsigned>>(
        {{"", 7}, {"", 7}, {"{a}", 1}, {"{~a}", 6}, {"{(a | \"c\") & ~b}", 5}});
    naive::Model naive = random.meaning(false, tags);
    using EdgeTest = std::function<bool(const naive::Graph::Edge&)>;
    const auto condition = [&]() -> std::pair<std::string, EdgeTest> {
      const int tag = dice.below(3);
      const naive::Term atom = random.atom();
      if (dice.one_in(2))
        return {fmt::format("{{{}}}", "abc"[tag]), [=](const auto& edge) { return edge.event == tag; }};
      return {atom.text, [&, atom](const auto& edge) { return atom.value(naive.transition(edge)) != 0; }};
    };
    std::string paths = restriction;
    for (unsigned mark = 1; mark < 64 && !dice.one_in(3); mark *= 4) {
      const int kind = dice.below(3);
      auto [trigger_text, trigger] = condition();
      const auto [response_text, response] = condition();
      if (response_text.starts_with('{') && dice.one_in(2)) {
        trigger_text.clear();
        trigger = [&, &fires = response](const auto& edge) {
          return std::ranges::any_of(naive.graph.edges,
                                     [&](const auto& other) { return other.from == edge.from && fires(other); });
        };
      }
      paths += fmt::format("[{}FAIR {}{}]", "UWS"[kind],
                           kind == 0 || trigger_text.empty() ? "" : trigger_text + " THEN ", response_text);
      for (auto& edge : naive.graph.edges)
        edge.marks |= (response(edge) || (kind == 1 && !trigger(edge)) ? mark : 0) | (trigger(edge) ? 2 * mark : 0);
      if (kind == 2) naive.graph.compassion.emplace_back(2 * mark, mark);
      if (kind != 2) naive.graph.justice |= mark;
    }
    Model model = random.load();
    for (int round = 0; round < 4; ++round) {
      const naive::Formula formula = unbounded(naive::random_ctl(
          dice, [&] { return random.atom(); }, 2));
      expect_set(model, paths + " " + formula.text(), naive::satisfying(naive, formula),
                 random.meaning().graph.distances(naive.initial), true);
    }
  }
}

TEST(RandomRules, LtlAndConversionToSmv) {
  for (int seed = 0; seed < seeds(150); ++seed) {
    RandomRules random(seed);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, random.text));
    const bool compact = seed % 3 == 0;
    Model model = random.load({.compact = compact});
    Questions questions;
    std::string wanted;
    for (int round = 0; round < 3; ++round) {
      const naive::Formula formula = naive::random_ltl(
          random.dice, [&] { return random.atom(); }, 1 + random.dice.below(3));
      questions.texts.push_back(formula.text());
      wanted += naive::holds_on_all_runs(random.meaning(compact), formula) ? 'T' : 'F';
    }
    for (int round = 0; round < 4; ++round)
      questions.texts.push_back(unbounded(naive::random_ctl(
                                              random.dice, [&] { return random.atom(); }, 2))
                                    .text());
    const CheckReport report = model.check(questions);
    ASSERT_THAT(letters(report), testing::StartsWith(wanted)) << testing::PrintToString(questions.texts);
    ASSERT_EQ(letters(Model::from_text("m.smv", model.convert({"smv", questions})).check()), letters(report))
        << model.convert({"smv", questions});
    for (const char* engine : {"ic3", "k-liveness", "explicit"}) {
      Questions chosen = questions;
      chosen.engine = engine;
      ASSERT_EQ(letters(model.check(chosen)), letters(report)) << engine << testing::PrintToString(questions.texts);
    }
    const Scratch folder;
    if (letters(report).find('F') == std::string::npos) continue;
    ASSERT_EQ(model.replay(load_traces(folder.write("all.json", to_json(report)))).status(), Status::Fine);
  }
}

}  // namespace THIS_FILE
}  // namespace quia::test
