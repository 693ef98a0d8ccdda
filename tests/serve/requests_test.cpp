#include <fstream>
#include <nlohmann/json.hpp>

#include "quia/workbench.hpp"
#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

using Json = nlohmann::json;

Json ask(Model& model, const Json& request) { return Json::parse(answer_request(model, request.dump())); }

Json ask(Workbench& workbench, const std::string& name, const std::string& text, Json request) {
  request["model"].update({{"name", name}, {"text", text}});
  return Json::parse(workbench.answer(request.dump()));
}

std::string error_in(const Json& reply) { return reply.at("errors").empty() ? "" : reply["errors"][0].at("message"); }

Json composed(const std::string& draft) {
  return Json::parse(Workbench().answer(R"({"ask": "compose", "draft": )" + draft + "}"));
}

TEST(Wizard, EveryFormGivesASentenceOfItsOwnPattern) {
  const Json catalogue = Json::parse(Workbench().answer(R"({"ask": "catalogue"})"));
  ASSERT_EQ(catalogue["patterns"].size(), describe_pattern().catalogue->patterns.size());
  Model model = Model::load(example("lake.rr"));
  const std::vector<std::string> conditions{"Nut+", "Alg+ && Zoo-", "Veg-", "Pike+", "Zoo+", "Farm+", "Fish-"};
  for (std::size_t turn = 0; const Json& form : catalogue["patterns"]) {
    for (const bool is_full : {false, true}) {
      const std::size_t scope = ++turn % catalogue["scopes"].size();
      Json draft{{"pattern", form["name"]}, {"scope", scope}};
      if (is_full) draft.update({{"low", 1}, {"high", 2}, {"count", 2}});
      for (std::size_t used = 0; const Json& slots : {form["slots"], catalogue["scopes"][scope]["slots"]}) {
        for (const Json& slot : slots) {
          const int links = slot["least"].get<int>() + (is_full && slot["optional"].get<bool>() ? 1 : 0);
          for (int link = 0; link < links; ++link) draft["slots"][slot["letter"]].push_back(conditions.at(used++));
        }
      }
      const Json reply = ask(model, {{"ask", "wizard"}, {"draft", draft}});
      ASSERT_EQ(error_in(reply), "") << draft;
      const std::string sentence = reply.at("sentence");
      for (const Json& chain : form["branching"].get<bool>() ? Json::array() : draft["slots"]) {
        for (const Json& link : chain) EXPECT_THAT(sentence, HasSubstr("{" + link.get<std::string>() + "}"));
      }
      EXPECT_EQ(model.check({.texts = {reply.at("formula")}}).properties[0].result == Result::Holds ? "holds" : "fails",
                reply["properties"][0]["result"].get<std::string>())
          << sentence;
      if (!is_full) {
        EXPECT_EQ(describe_pattern(sentence).sentence->pattern, form["name"].get<std::string>());
      }
    }
  }
}

TEST(Wizard, PatternsNest) {
  const Json reply = composed(R"({"pattern": "may follow", "slots": {"P": ["fire"], "S": [
      {"pattern": "can occur", "slots": {"P": [{"pattern": "must last", "slots": {"P": ["forest"]}}]}}]}})");
  EXPECT_EQ(reply["sentence"], "After any {fire} {{{forest} must last for ever} can occur} may follow.");
  EXPECT_EQ(reply["formula"], "AG(fire -> EF (EF (AG forest)))");
}

TEST(Wizard, AnEmptySlotShowsItsLetterAndIsNotChecked) {
  Model model = smv("VAR P : boolean;");
  const Json reply = ask(model, R"({"ask": "wizard", "draft": {"pattern": "absence", "scope": 2, "high": 3}})"_json);
  EXPECT_EQ(reply["sentence"], "After {Q}, it is never the case that {P} holds within 3.");
  EXPECT_EQ(reply["complete"], false);
  EXPECT_FALSE(reply.contains("properties"));
}

TEST(Wizard, BadDraftsAreRefused) {
  for (const auto& [draft, error] : std::vector<std::pair<std::string, std::string>>{
           {R"({"pattern": "none"})", "no pattern"},
           {R"({"pattern": "absence", "scope": 5})", "no such scope"},
           {R"({"pattern": "absence", "low": 3, "high": 2})", "lower bound"},
           {R"({"pattern": "absence", "high": -1})", "whole number"},
           {R"({"pattern": "absence", "high": 1.5})", "whole number"},
           {R"({"pattern": "absence", "slots": {"P": ["a", "b"]}})", "too many"},
           {R"({"pattern": "absence", "slots": {"P": ["a} holds {b"]}})", "braces"},
           {R"({"pattern": "absence", "slots": {"P": [{"pattern": "can occur"}]}})", "only the branching"},
           {R"({"pattern": "can occur", "slots": {"P": [{"pattern": "absence"}]}})", "only the branching"},
           {R"({"pattern": "can occur", "slots": 3})", "cannot be read"},
           {std::string(5000, '[') + std::string(5000, ']'), "too deeply"}}) {
    EXPECT_THAT(error_in(composed(draft)), HasSubstr(error));
  }
}

TEST(Workbench, OfferedConditionsFitEveryKindOfPattern) {
  for (const auto& [name, offered] : {std::pair("lake.rr", "Zoo-"),
                                      {"patches.mrr", "meadow[2].herd = 3"},
                                      {"locks.smv", "b.state = working"},
                                      {"crossing/crossing.ccs", "<\"car_leaves\">true"},
                                      {"causes/small.aut", "<\"h\">true"},
                                      {"timed/door.xta", "!alarm"},
                                      {"timed/fischer.xta", "P(2).Inside"},
                                      {"timed/retry.tck", "tries == 2"}}) {
    Model model = Model::load(example(name));
    const Json description = ask(model, {{"ask", "describe"}});
    std::vector<std::string> texts;
    for (const Json& each : description.at("conditions"))
      texts.insert(texts.end(), each["texts"].begin(), each["texts"].end());
    EXPECT_THAT(texts, testing::Contains(offered));
    for (const std::string& text : texts) {
      for (const char* pattern : {"absence", "can occur"}) {
        const Json draft{{"pattern", pattern}, {"slots", {{"P", {text}}}}};
        EXPECT_EQ(error_in(ask(model, {{"ask", "wizard"}, {"draft", draft}})), "") << name << ": " << text;
      }
    }
  }
}

/// Each state is made the initial one, and checked.
TEST(Workbench, ColoursAgreeWithChecks) {
  for (const auto& [name, formula] : {std::pair("lake.rr", "EF AG Veg-"),
                                      {"locks.smv", "EF a.state = working & AX left != free"},
                                      {"causes/small.aut", "<true*.h>true"}}) {
    Model model = Model::load(example(name));
    const Json graph = ask(model, {{"ask", "graph"}, {"formula", formula}});
    ASSERT_EQ(std::to_string(graph.at("nodes").size()), model.states().reachable);
    EXPECT_THAT(graph.at("satisfies").get<std::vector<int>>(), testing::IsSupersetOf({0, 1}));
    for (std::size_t node = 0; node < graph["nodes"].size(); ++node) {
      std::string state = graph["nodes"][node]["label"];
      std::ranges::replace(state, ',', '&');
      EXPECT_EQ(letters(Model::load(example(name), {.initial = state}).check({.texts = {formula}})),
                graph["satisfies"][node] == 1 ? "T" : "F")
          << name << ": " << state;
    }
  }
}

TEST(Workbench, ATooLargeGraphIsRefusedInThePagesOwnTerms) {
  Model model = smv("VAR w : word[40]; ASSIGN init(w) := 0ud40_0; next(w) := w + 0ud40_1;");
  const Json reply = ask(model, {{"ask", "graph"}});
  EXPECT_THAT(error_in(reply), HasSubstr("at most 5000 states and 60000 edges"));
  EXPECT_THAT(reply.dump(), Not(HasSubstr("--max-states")));
  EXPECT_EQ(ask(model, {{"ask", "graph"}, {"depth", 3}}).at("nodes").size(), 4U);
}

TEST(Workbench, AFormulaThatCannotColourLeavesTheGraph) {
  Model model = Model::load(example("borana/fire.rr"));
  const Json reply = ask(model, {{"ask", "graph"}, {"formula", "G Tr+"}});
  EXPECT_THAT(error_in(reply), HasSubstr("CTL"));
  EXPECT_FALSE(reply.at("nodes").empty());
  EXPECT_FALSE(reply.contains("satisfies"));
}

TEST(Workbench, RequirementsFollowTheStoredPropertiesAndHaveTheirLines) {
  Workbench workbench;
  const std::string text = "MODULE main VAR x : boolean; INVARSPEC x";
  const std::string requirements = "# first\nmine: EF x\n\nEF y";
  const Json reply = ask(workbench, "m.smv", text, {{"ask", "check"}, {"requirements", requirements}});
  EXPECT_EQ(reply["stored"], 1);
  std::string results;
  for (const Json& each : reply["properties"])
    results += each.value("name", "") + each["result"].get<std::string>() + " ";
  EXPECT_EQ(results, "fails mineholds error ");
  EXPECT_EQ(reply["errors"][0]["line"], 4);
  EXPECT_EQ(ask(workbench, "m.smv", text, {{"ask", "describe"}, {"requirements", requirements}})["errors"],
            reply["errors"]);
}

TEST(Workbench, AnyChangeToTheModelIsSeen) {
  Workbench workbench;
  const auto verdict = [&](const std::string& text, const Json& options) {
    const Json reply = ask(workbench, "m.smv", text, {{"ask", "check"}, {"model", options}});
    return reply.contains("properties") ? reply["properties"][0]["result"] : "refused";
  };
  const std::string text = "#include \"n.h\"\nMODULE main VAR x : 0..3; INVARSPEC x < N";
  const Json four{{"files", {{"n.h", "#define N 4"}}}};
  EXPECT_EQ(verdict(text, four), "holds");
  EXPECT_EQ(verdict(text + " - 1", four), "fails");
  EXPECT_EQ(verdict(text + " VAR y :", four), "refused");
  EXPECT_EQ(verdict(text + " VAR y :", four), "refused");
  EXPECT_EQ(verdict(text, four), "holds");
  EXPECT_EQ(verdict(text, {{"files", {{"n.h", "#define N 2"}}}}), "fails");
  EXPECT_EQ(verdict(text, R"({"files": {"n.h": "#define N 2"}, "definitions": [["N", "9"]]})"_json), "holds");
}

TEST(Workbench, ReadsNoFile) {
  const Scratch folder;
  const std::string header = folder.write("n.h", "#define N 4");
  const std::string graph = folder.write("g.aut", "des (0, 0, 1)");
  Workbench workbench;
  for (const auto& [name, text] :
       {std::pair<std::string, std::string>("m.smv", "#include \"" + header + "\"\nMODULE main"),
        {folder.path("m.smv"), "#include \"n.h\"\nMODULE main"},
        {"m.ccs", "P = import \"" + graph + "\";"}}) {
    EXPECT_THAT(error_in(ask(workbench, name, text, {{"ask", "describe"}})), HasSubstr("is not open"));
    EXPECT_NO_THROW(Model::from_text(name, text));
  }
}

TEST(Workbench, TheSameChoicesGiveTheSameRun) {
  for (const char* name : {"lake.rr", "locks.smv", "crossing/crossing.ccs", "timed/fischer.xta"}) {
    std::string text;
    std::getline(std::ifstream(example(name)), text, '\0');
    Workbench stepwise;
    Dice dice(1);
    Json request{{"ask", "simulate"}, {"choices", Json::array()}};
    Json reply = ask(stepwise, name, text, request);
    for (int step = 0; step < 8 && !reply.at("options").empty(); ++step) {
      request["choices"].push_back(dice.below(reply["options"].size()));
      ask(stepwise, name, text, {{"ask", "graph"}, {"depth", 0}});
      reply = ask(stepwise, name, text, request);
    }
    EXPECT_EQ(reply["trace"]["steps"].size(), request["choices"].size());
    Workbench at_once;
    EXPECT_EQ(ask(at_once, name, text, request), reply) << name;
    request["choices"] = {1000};
    EXPECT_THAT(error_in(ask(at_once, name, text, request)), HasSubstr("no such option"));
  }
}

TEST(Workbench, ALimitIsAnAnswerAndDoesNotLast) {
  Workbench workbench;
  const std::string request =
      R"({"ask": "check", "model": {"name": "m.smv", "text": "MODULE main VAR x : 0..1; INVARSPEC x < 2"}})";
  ASSERT_THAT(workbench.answer(request), HasSubstr("holds"));
  const std::atomic<bool> cancelled = true;
  EXPECT_THAT(workbench.answer(request, {.cancel = &cancelled}), HasSubstr("interrupted"));
  EXPECT_THAT(workbench.answer(request), HasSubstr("holds"));
}

TEST(Workbench, BadRequestsGetErrors) {
  Model model = Model::load(example("lake.rr"));
  for (const char* request : {"", "[]", "{}", R"({"ask": "other"})", R"({"ask": "draw"})", R"({"ask": "why"})",
                              R"({"ask": "draw", "trace": {"steps": []}})", R"({"ask": "check", "stored": 1})",
                              R"({"ask": "draw", "trace": {"steps": [{"state": {}}], "loop": 7}})",
                              R"({"ask": "components", "cuts": [{"components": [9]}]})"}) {
    EXPECT_NE(error_in(Json::parse(answer_request(model, request))), "") << request;
  }
  EXPECT_THAT(Workbench().answer(R"({"ask": "check"})"), HasSubstr("no model"));
}

}  // namespace THIS_FILE
}  // namespace quia::test
