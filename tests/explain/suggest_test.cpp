#include "quia/suggest.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <regex>

#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

using Kind = Suggestion::Kind;
using testing::Contains;
using testing::IsEmpty;

std::vector<std::string> formulas(const SuggestReport& report, Kind kind, std::size_t side = 0) {
  std::vector<std::string> found;
  for (const Suggestion& each : report.suggestions) {
    if (each.kind == kind && each.holds_in == side) found.push_back(each.formula);
  }
  return found;
}

Verdict verdict_on(Model& model, const std::string& property) {
  return model.check({.texts = {property}}).properties.front();
}

void expect_true(Model& model, const Suggestion& suggestion) {
  const Verdict verdict = verdict_on(model, suggestion.sentence);
  EXPECT_EQ(verdict.result, Result::Holds) << suggestion.sentence;
  EXPECT_EQ(verdict.story, "") << suggestion.sentence;
  EXPECT_EQ(verdict_on(model, suggestion.formula).result, Result::Holds) << suggestion.formula;
}

/// For a model over x1, x2 and x3: each mention of a variable matters, and no formula follows from the rest.
void expect_telling(Model& model, const SuggestReport& report) {
  std::vector<std::string> linear = formulas(report, Kind::Safety);
  for (const std::string& formula : formulas(report, Kind::Liveness)) linear.push_back(formula);
  Model unbound = smv("VAR x1 : boolean; x2 : boolean; x3 : boolean;");
  for (const std::string& formula : linear) {
    std::string others = "TRUE";
    for (const std::string& other : linear) others += other == formula ? "" : " & (" + other + ")";
    EXPECT_EQ(verdict_on(unbound, fmt::format("({}) -> ({})", others, formula)).result, Result::Fails) << formula;
  }
  const std::regex variable("x[123]");
  for (const Suggestion& each : report.suggestions) {
    expect_true(model, each);
    // A window starts where its trigger becomes true, so a constant cannot stand in for that trigger.
    const std::string text = std::regex_replace(
        each.sentence,
        std::regex(R"(if (\{.*\}) has occurred then in response (\{.*\}) eventually holds between 1 and 1)"),
        "it is always the case that $2 after 1");
    if (text != each.sentence) {
      EXPECT_EQ(verdict_on(model, text).result, Result::Fails) << text;
      continue;
    }
    for (std::sregex_iterator it(text.begin(), text.end(), variable); it != std::sregex_iterator(); ++it) {
      const auto with = [&](const char* value) { return text.substr(0, it->position()) + value + it->suffix().str(); };
      EXPECT_THAT(letters(model.check({.texts = {with("TRUE"), with("FALSE")}})), HasSubstr("F")) << text;
    }
  }
}

TEST(Suggest, FindsSafetyAndLivenessForTheExercise) {
  for (const char* name : {"exercise/sync.smv", "exercise/async.smv"}) {
    Model model = Model::load(example(name));
    const SuggestReport report = suggest(model);
    EXPECT_EQ(report.status(), Status::Fine);
    EXPECT_THAT(formulas(report, Kind::Safety), Contains("G !(x1 && !x2)"));
    EXPECT_THAT(formulas(report, Kind::Liveness), Contains("G F x3"));
    expect_telling(model, report);
  }
}

TEST(Suggest, TellsTheSynchronousSystemFromTheAsynchronous) {
  std::array models{Model::load(example("exercise/sync.smv")), Model::load(example("exercise/async.smv"))};
  const SuggestReport report = suggest(models[0], &models[1], {.names = {"sync", "async"}});
  EXPECT_THAT(formulas(report, Kind::Liveness), Contains("G F x1"));
  EXPECT_THAT(formulas(report, Kind::Safety, 1), Not(IsEmpty()));
  for (const Suggestion& each : report.suggestions) {
    Model& failing = models.at(1 - each.holds_in);
    expect_true(models.at(each.holds_in), each);
    EXPECT_EQ(verdict_on(failing, each.formula).result, Result::Fails) << each.formula;
    ASSERT_TRUE(each.failure && each.failure->trace);
    EXPECT_EQ(failing.replay({*each.failure->trace}).status(), Status::Fine);
  }
  EXPECT_THAT(to_text(report), HasSubstr("Liveness: holds in sync, fails in async\n"));
  const auto json = nlohmann::json::parse(to_json(report));
  EXPECT_EQ(json["suggestions"][0]["holds_in"], "first");
  EXPECT_FALSE(json["suggestions"][0]["failure"]["trace"]["steps"].empty());
}

TEST(Suggest, OnRandomModelsIsTrueTellingAndIndependent) {
  std::size_t found = 0;
  for (int seed = 0; seed < 3 + seeds(4); ++seed) {
    Dice dice(seed);
    const auto literal = [&] { return fmt::format("{}x{}", dice.one_in(2) ? "!" : "", 1 + dice.below(3)); };
    std::string body;
    for (int index = 1; index <= 3; ++index) {
      const std::string first = literal();
      const std::string second = literal();
      body += fmt::format(fmt::runtime(dice.any_of<std::string>({"VAR x{0} : boolean; ASSIGN next(x{0}) := {1} & {2};",
                                                                 "VAR x{0} : boolean; ASSIGN next(x{0}) := {1} | {2};",
                                                                 "VAR x{0} : boolean; TRANS {1} -> next({2});"})),
                          index, first, second);
    }
    SCOPED_TRACE(body);
    Model model = smv(body + " INIT x1 & !x2");
    const SuggestReport report = suggest(model);
    expect_telling(model, report);
    found += report.suggestions.size();
  }
  EXPECT_GT(found, 0U);
}

TEST(Suggest, SpeaksEachModelsLanguage) {
  const std::vector<std::array<std::string, 3>> cases{{"lake.rr", "", "G !(Alg+ && Nut-)"},
                                                      {"buffers.ccs", "Chain", "G F (\"'out\")"},
                                                      {"causes/small.aut", "", "G ((\"c\") -> F (\"b\"))"},
                                                      {"timed/crossing.xml", "", "G (Train.Near -> F Gate.Closed)"}};
  for (const auto& [name, process, formula] : cases) {
    Model model = Model::load(example(name), {.process = process});
    const SuggestReport report = suggest(model);
    EXPECT_THAT(report.suggestions, Contains(testing::Field(&Suggestion::formula, formula))) << name;
    for (const Suggestion& each : report.suggestions) expect_true(model, each);
  }
}

TEST(Suggest, SpeaksOfWords) {
  Model model = smv("VAR w : unsigned word[2]; ASSIGN next(w) := w + 0ud2_1;");
  EXPECT_THAT(formulas(suggest(model), Kind::Liveness), Contains(HasSubstr("G F (toint(w) = ")));
}

TEST(Suggest, PutsMutualExclusionFirst) {
  Model model = Model::load(example("timed/fischer.xta"));
  EXPECT_THAT(formulas(suggest(model, nullptr, {.most = 1}), Kind::Safety),
              testing::ElementsAre(testing::MatchesRegex(R"(G !\(P\(.\)\.Inside && P\(.\)\.Inside\))")));
}

TEST(Suggest, KnowsThatValuesExcludeEachOther) {
  // Where the values recur, it says nothing more that `s != a` does.
  Model model = smv("VAR s : {a, b, c}; FAIRNESS s = a FAIRNESS s = b FAIRNESS s = c");
  EXPECT_THAT(formulas(suggest(model), Kind::Liveness),
              testing::UnorderedElementsAre("G F (s = a)", "G F (s = b)", "G F (s = c)"));
}

TEST(Suggest, IsNotFooledByWhatWalksMiss) {
  Model model = smv(R"(VAR n : 0..99; s : {early, late};
    ASSIGN init(n) := 0; next(n) := n < 99 ? n + 1 : n; s := n < 99 ? early : late;)");
  const SuggestReport report = suggest(model);
  EXPECT_THAT(formulas(report, Kind::Liveness), Contains("G F (s = late)"));
  for (const Suggestion& each : report.suggestions) expect_true(model, each);
  EXPECT_THAT(to_text(report), HasSubstr("The search is incomplete: of variables or labels with many values"));
  EXPECT_EQ(report.status(), Status::Fine);
}

TEST(Suggest, IsTheSameEachTime) {
  const auto run = [] {
    Model model = Model::load(example("locks.smv"));
    return to_text(suggest(model, nullptr, {.most = 2}));
  };
  EXPECT_EQ(run(), run());
}

TEST(Suggest, SaysWhenItsEffortIsUsedUp) {
  Model model = Model::load(example("locks.smv"));
  const SuggestReport report = suggest(model, nullptr, {.effort = 1});
  EXPECT_THAT(report.suggestions, Not(IsEmpty()));
  EXPECT_THAT(report.incomplete, Contains(HasSubstr("given up")));
  EXPECT_EQ(report.status(), Status::Fine);
}

TEST(Suggest, SaysWhyItFoundNothing) {
  Model unfair = smv("VAR x : boolean; FAIRNESS FALSE");
  const SuggestReport report = suggest(unfair);
  EXPECT_THAT(report.suggestions, IsEmpty());
  EXPECT_THAT(report.incomplete, Contains(HasSubstr("no fair run")));
  EXPECT_EQ(report.status(), Status::Undecided);

  std::atomic<bool> cancel = false;
  Model model = Model::load(example("exercise/sync.smv"), {.limits = {.cancel = &cancel}});
  EXPECT_THROW(suggest(model, &unfair), Error);
  Model twin = Model::load(example("exercise/sync.smv"));
  EXPECT_EQ(to_text(suggest(model, &twin)), "No property was found that tells the two apart.\n");
  cancel = true;
  const SuggestReport stopped = suggest(model);
  EXPECT_EQ(stopped.status(), Status::Undecided);
  EXPECT_THAT(stopped.incomplete, Not(IsEmpty()));
}

}  // namespace THIS_FILE
}  // namespace quia::test
