#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

std::string read_back(const std::string& formula) {
  const PatternReport report = describe_pattern(formula);
  return report.sentence ? report.sentence->text : to_text(report);
}

/// The sentence's verdict on a model whose only run is this one.
Verdict verdict_on(const Trace& run, const std::string& sentence) {
  std::string body = fmt::format("VAR at : 0..{0}; ASSIGN init(at) := 0; next(at) := at < {0} ? at + 1 : at; DEFINE",
                                 run.steps.size() - 1);
  for (std::size_t signal = 0; signal < run.signals.size(); ++signal) {
    std::string value = "FALSE";
    for (std::size_t step = 0; step < run.steps.size(); ++step) {
      for (const Step::Setting& change : run.steps[step].changes) {
        if (change.signal == signal) value = fmt::format("(at >= {} ? {} : {})", step, to_text(change.value), value);
      }
    }
    body += fmt::format(" {} := {};", run.signals[signal].name, value);
  }
  return smv(body).check({.texts = {sentence}}).properties.at(0);
}

TEST(Patterns, ListsTheCatalogue) {
  const PatternReport report = describe_pattern();
  EXPECT_THAT(to_text(report), HasSubstr("it is never the case that {P} [holds] TIME"));
  EXPECT_THAT(to_text(report), HasSubstr("after {Q} until {R}"));
  EXPECT_EQ(nlohmann::json::parse(to_json(report))["catalogue"]["patterns"].back()["ctl"], "EF AG P");
}

TEST(Patterns, ExamplesGetTheirVerdictsFromTheChecker) {
  const std::vector<std::string> scopes{"Globally", "Before r", "After q", "Between q and r", "After q until r"};
  int turn = 0;
  for (const char* pattern :
       {"it is never the case that p", "it is always the case that p", "p eventually", "p at most 2 times",
        "p repeatedly", "p without interruption until s", "if p then it must be the case that s",
        "if p then it must be the case that s and afterwards t without z in between",
        "if p and afterwards t then it must be the case that s", "if p then in response s without z in between",
        "if p then in response s followed by t", "if p followed by t then in response s",
        "if p then in response s continually", "it is never the case that p between 2 and 4", "p eventually after 3",
        "p repeatedly every 1000", "once p it remains so for at least 3", "once p it remains so for less than 3",
        "if p then in response s followed by t within 50"}) {
    for (const std::string& scope : scopes) {
      // The scopes take turns, and more effort tries more of them on each pattern.
      ++turn;
      if ((turn + turn / 5) % 5 >= seeds(1)) continue;
      const std::string text = scope + ", " + pattern;
      SCOPED_TRACE(text);
      const PatternReport::Sentence sentence = describe_pattern(text).sentence.value();
      if (!sentence.examples) {
        // The closing that this scope needs also ends the wait, so nothing can violate it.
        EXPECT_THAT(text, testing::MatchesRegex("Be.*, p repeatedly"));
        continue;
      }
      EXPECT_NE(sentence.examples->story, "");
      if (!sentence.mtl.empty()) continue;
      EXPECT_EQ(verdict_on(sentence.examples->violating, text).result, Result::Fails);
      const Verdict good = verdict_on(sentence.examples->satisfying, text);
      EXPECT_EQ(good.result, Result::Holds);
      EXPECT_EQ(good.story, "");
    }
  }
}

TEST(Patterns, ShowsATimedSentence) {
  const PatternReport report = describe_pattern("once {x<1} becomes satisfied it remains so for at least 3");
  EXPECT_THAT(report.sentence.value().mtl, HasSubstr("G[0,3)"));
  EXPECT_THAT(report.sentence->ltl, HasSubstr("G[0,2]"));
  const std::string picture = to_dot({report.sentence->observer.value()});
  for (const char* part : {"not {x&lt;1}", "c := 0", "c &lt; 3", "VIOLATION"}) EXPECT_THAT(picture, HasSubstr(part));
  EXPECT_EQ(nlohmann::json::parse(to_json(report))["sentence"]["violating"]["shade"]["to"], "3");
}

TEST(Patterns, ReadsFormulasBack) {
  for (const auto& [formula, sentence] : std::vector<std::pair<std::string, std::string>>{
           {"G(p -> F q)", "Globally, if {p} has occurred then in response {q} eventually holds."},
           {"!F(x > 1 & G !q)", "Globally, if {x > 1} has occurred then in response {q} eventually holds."},
           {"!p W s", "Globally, if {p} holds then it must be the case that {s} has occurred."},
           {"G(q -> G !p)", "After {q}, it is never the case that {p} holds."},
           {"F r -> (!p U r)", "Before {r}, it is never the case that {p} holds."},
           {"[]((Q & !R & <>R) -> (P -> (!R U (S & !R))) U R)",
            "Between {Q} and {R}, if {P} has occurred then in response {S} eventually holds."},
           {"G[2,4] !p", "Globally, it is never the case that {p} holds between 2 and 4."},
           {"A[] not P(1).cs", "Globally, it is never the case that {P(1).cs} holds."},
           {"p --> !q", "Globally, if {p} has occurred then in response {!q} eventually holds."},
           {"!EF AG !p", "{p} must stay within reach."},
           {"AG(p -> EF AG q)", "After any {p} {AG q} may follow."}})
    EXPECT_EQ(read_back(formula), sentence);
  EXPECT_EQ(describe_pattern("p --> q").also, "After any {p} {q} must follow.");
}

TEST(Patterns, ClaimsNoMatchThatIsOnlyClose) {
  for (const char* formula : {"F G p", "AF AG p", "EX p", "p & q", "G(p -> X F q)", "G !p | F[12,12] (p & Y H !p)"})
    EXPECT_EQ(describe_pattern(formula).status(), Status::Failed) << formula;
  const PatternReport bounded = describe_pattern("G(p -> F[0,200] q)");
  EXPECT_FALSE(bounded.sentence);
  EXPECT_EQ(bounded.nearest, "Globally, if {p} has occurred then in response {q} eventually holds within 200.");
}

TEST(Patterns, LocatesErrors) {
  const auto error = [](const std::string& text) {
    const Diagnostic first = describe_pattern(text).errors.at(0);
    return fmt::format("{}: {}", first.column, first.message);
  };
  EXPECT_EQ(error("After {a}, it is nevr"), "18: expected `always` or `never`, but found `nevr`");
  EXPECT_EQ(error("p eventually within N"), "21: `N` has no value without a model");
  EXPECT_THAT(error("G (p"), HasSubstr("5: expected `)`"));
}

TEST(Junit, HasACaseForEachVerdict) {
  CheckReport report =
      smv("VAR p : boolean;").check({.texts = {"AG (p | !p)", "it is never the case that p", "AG lost"}});
  report.properties.push_back({.name = "<\"a\x01\xFF\xEF\xBF\xBF&]]>", .reason = "no time"});
  report.errors.push_back({.message = "stray"});
  pugi::xml_document document;
  ASSERT_TRUE(document.load_string(to_junit(report, "a&b").c_str()));
  const auto at = [&](const std::string& path) { return pugi::xpath_query(path.c_str()).evaluate_string(document); };
  EXPECT_EQ(at("concat(//@name, //@tests, //@failures, //@errors, //@skipped)"), "a&b5121");
  EXPECT_EQ(at("count(//testcase[1]/*)"), "0");
  EXPECT_EQ(at("//testcase[2]/failure/@message"), report.properties[1].story);
  EXPECT_THAT(at("//testcase[2]/failure"), HasSubstr("Counterexample"));
  EXPECT_THAT(at("//testcase[3]/error"), HasSubstr("<property 3>:1:4"));
  EXPECT_EQ(at("//testcase[skipped]/@name"), "<\"a?\xEF\xBF\xBD?&]]>");
}

/// The top and the bottom of the shape with this colour, downwards.
std::pair<double, double> band(const std::string& picture, const std::string& colour) {
  const std::size_t line = picture.rfind("pos=", picture.find(colour));
  const double centre = -std::stod(picture.substr(picture.find(',', line) + 1, 20));
  const double height = 72 * std::stod(picture.substr(picture.find("height=", line) + 7, 20));
  return {centre - height / 2, centre + height / 2};
}

TEST(Shade, IsDrawnAndSaved) {
  Model model = smv("VAR n : 0..7; ASSIGN init(n) := 0; next(n) := (n + 1) mod 8;");
  const Questions asked{.texts = {"Between {n = 1} and {n = 6}, it is never the case that {n = 3} between 2 and 3"}};
  const Verdict verdict = model.check(asked).properties.at(0);
  const std::string picture = to_dot(verdict.trace.value(), {}, "");
  EXPECT_THAT(picture, HasSubstr("window 3 to 4"));
  const auto [opens, closes] = band(picture, "#4a90d922");
  const auto [from, to] = band(picture, "#f59f0038");
  EXPECT_NEAR((from - opens) / (closes - opens), 2.0 / 5, 0.01);
  EXPECT_NEAR((to - opens) / (closes - opens), 4.0 / 5, 0.01);
  EXPECT_THAT(to_text(model.why(asked)), HasSubstr("which opens the scope. At step 3"));

  const Scratch folder;
  save_trace(*verdict.trace, folder.path("t.json"));
  const Trace::Shade shade = load_traces(folder.path("t.json")).at(0).shade.value();
  EXPECT_EQ(fmt::format("{} {} {} {}", shade.opens, shade.closes.value(), shade.from, shade.to), "1 6 3 4");
  EXPECT_THROW(load_traces(folder.write("bad.json", R"({"steps": [{"state": {}}], "shade": {"opens": 1}})")), Error);
}

TEST(Shade, AWindowMayOpenDuringADelay) {
  const Trace trace{.signals = {{"P", Signal::Kind::Location}},
                    .steps = {{.changes = {{0, "a"}}}, {.changes = {{0, "b"}}, .delay = "5/2"}},
                    .shade = Trace::Shade{0, 1, "1/2", "2"}};
  const std::string picture = to_dot(trace, {}, "");
  const double whole = band(picture, "#4a90d922").second;
  EXPECT_NEAR(band(picture, "#f59f0038").first / whole, 0.2, 0.01);
  EXPECT_NEAR(band(picture, "#f59f0038").second / whole, 0.8, 0.01);
}

}  // namespace THIS_FILE
}  // namespace quia::test
