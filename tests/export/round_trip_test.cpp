/// An exported model, checked with its plain queries, gives the verdict of the sentence.

#include <fmt/format.h>

#include <sstream>

#include "support/random_network.hpp"

namespace quia::test {
namespace THIS_FILE {

/// The verdict of all the properties together.
char overall(const CheckReport& report) {
  const std::string all = letters(report);
  if (all.empty() || all.find_first_not_of("TF") != std::string::npos) return '?';
  return all.find('F') == std::string::npos ? 'T' : 'F';
}

std::string exported(Model& model, const std::string& format, const std::vector<std::string>& texts,
                     const std::string& technique = {}) {
  return model.convert({.format = format, .questions = {.texts = texts}, .technique = technique});
}

std::string refusal_of(Model& model, const std::string& text, const std::string& technique) {
  return first_error([&] { return exported(model, "xml", {text}, technique), CheckReport{}; });
}

/// Tries every technique that suits, and returns the sentence's verdict.
char round_trip(Model& model, const std::string& sentence) {
  const char verdict = overall(model.check({.texts = {sentence}}));
  EXPECT_NE(verdict, '?') << sentence;
  for (const std::string technique : {"formula", "flag", "observer"}) {
    if (technique != "observer" && refusal_of(model, sentence, technique).find("does not suit") != std::string::npos)
      continue;
    const std::string xml = exported(model, "xml", {sentence}, technique);
    EXPECT_EQ(overall(Model::from_text("out.xml", xml).check()), verdict) << sentence << "\n" << xml;
  }
  return verdict;
}

/// A model with one run, which is written as in "0:- 1:PQ". Its last state lasts for ever.
Model single_run(const std::string& run) {
  std::vector<std::pair<int, std::string>> states;
  std::istringstream words(run);
  for (std::string word; words >> word;) states.emplace_back(std::stoi(word), word);
  const auto values = [&](std::size_t index) {
    std::vector<std::string> all;
    for (const char letter : std::string("PQRSZ"))
      all.push_back(
          fmt::format("{:c} = {}", letter - 'A' + 'a', states[index].second.find(letter) != std::string::npos));
    return fmt::to_string(fmt::join(all, ", "));
  };
  std::string locations;
  std::vector<std::string> edges;
  for (std::size_t next = 1; next < states.size(); ++next) {
    locations += fmt::format("l{} {{ t <= {} }}, ", next - 1, states[next].first);
    edges.push_back(
        fmt::format("l{} -> l{} {{ guard t == {}; assign {}; }}", next - 1, next, states[next].first, values(next)));
  }
  return Model::from_text(
      "run.xta", fmt::format("bool {}; process Run() {{ clock t; state {}l{}; init l0; trans {}; }} system Run;",
                             values(0), locations, edges.size(), fmt::join(edges, ", ")));
}

/// The conditions are P, Q, R, S and Z.
std::string random_sentence(Dice& dice, const std::vector<std::string>& conditions) {
  const int low = dice.below(3);
  const int high = low + 1 + dice.below(2);
  const auto window =
      dice.any_of<std::string>({"", "", fmt::format(" within {}", high), fmt::format(" after {}", low + 1),
                                fmt::format(" between {} and {}", low, high)});
  const auto scope =
      dice.any_of<std::string>({"Globally", "Before {2}", "After {1}", "Between {1} and {2}", "After {1} until {2}"});
  const auto pattern = dice.any_of<std::string>(
      {"it is never the case that {0} holds{5}", "it is always the case that {0} holds{5}",
       "it is never the case that {0} holds", "{0} eventually holds{5}", "{0} holds at most 1 times",
       "{0} holds repeatedly", "{0} holds repeatedly every {6}",
       "once {0} becomes satisfied it remains so for at least {6}",
       "once {0} becomes satisfied it remains so for less than {6}",
       "{0} holds without interruption until {3} holds{5}",
       "if {0} holds then it must be the case that {3} has occurred",
       "if {0} holds then it must be the case that {3} and afterwards {4} have occurred",
       "if {0} has occurred then in response {3} eventually holds{5}",
       "if {0} has occurred then in response {3} eventually holds{5} without {4} holding in between",
       "if {0} has occurred then in response {3} eventually holds{5} followed by {4}",
       "if {0} followed by {4} have occurred then in response {3} eventually holds{5}",
       "if {0} has occurred then in response {3} holds continually{5}"});
  const auto slot = [&](std::size_t index) { return "{" + conditions[index] + "}"; };
  return fmt::format(fmt::runtime(scope + ", " + pattern + "."), slot(0), slot(1), slot(2), slot(3), slot(4), window,
                     high);
}

TEST(ExportUppaal, BoundaryRowsKeepTheirVerdicts) {
  const std::string before = "Before {r}";
  const std::string after = "After {q}";
  const std::string between = "Between {q} and {r}";
  const std::string until = "After {q} until {r}";
  const std::vector<std::pair<std::string, std::string>> rows{{before, "0:- 1:PR"},
                                                              {between, "0:- 1:Q 2:- 3:PR"},
                                                              {until, "0:- 1:QP"},
                                                              {until, "0:- 1:QR 2:- 3:Q 4:P"},
                                                              {until, "0:- 1:Q 2:QR 3:- 4:Q 5:P"},
                                                              {between, "0:- 1:QR 2:- 3:Q 4:P 5:R"},
                                                              {until, "0:P 1:PQ"},
                                                              {before, "0:R 1:- 2:P 3:- 4:R"},
                                                              {before, "0:P 9:R"},
                                                              {before, "0:- 1:R"},
                                                              {before, "0:- 2:R"},
                                                              {before, "0:P 1:- 3:R 4:P"},
                                                              {before, "0:- 4:P 9:R"},
                                                              {after, "0:- 1:Q 2:- 7:Q 8:- 10:P"},
                                                              {after, "0:- 1:Q 8:- 9:P"},
                                                              {until, "0:- 1:Q 2:- 7:Q 8:- 10:P"},
                                                              {after, "0:- 1:Q 2:P 3:-"}};
  std::string found;
  for (const auto& [scope, run] : rows) {
    Model model = single_run(run);
    found += round_trip(
        model, scope + ", it is never the case that {p} holds" + (found.size() < 8 ? "." : " between 2 and 4."));
  }
  EXPECT_EQ(found, "TTFFFFFTFFTTFFTFF");
}

TEST(ExportUppaal, RandomRuns) {
  for (int seed = 0; seed < seeds(150); ++seed) {
    Dice dice(seed);
    std::string run;
    for (int step = 0, time = 0, steps = 2 + dice.below(5); step < steps; ++step, time += dice.below(3)) {
      run += fmt::format(" {}:", time);
      for (const char letter : std::string("PQRSZ")) run += dice.one_in(letter < 'R' ? 2 : 3) ? letter : '-';
    }
    SCOPED_TRACE(run);
    Model model = single_run(run);
    round_trip(model, random_sentence(dice, {"p", "q", "r", "s", "z"}));
  }
}

/// These have broadcast and urgent channels, committed locations and priorities.
TEST(ExportUppaal, RandomNetworks) {
  for (int seed = 0; seed < seeds(100); ++seed) {
    Dice dice(seed);
    const network::Network drawn = network::random_network(dice);
    std::vector<std::string> conditions(5);
    for (std::string& each : conditions) each = drawn.text(network::random_condition(dice, drawn, {}, dice.below(2)));
    SCOPED_TRACE(drawn.xta());
    Model model = Model::from_text("m.xta", drawn.xta());
    round_trip(model, random_sentence(dice, conditions));
  }
}

constexpr const char* workers = R"(
  typedef int[0,1] id_t;
  chan start[id_t];
  urgent chan done;
  int obs_phase;
  bool is_even(int n) { return n % 2 == 0; }
  process Worker(chan& go, const int cost) {
    clock x; int[0,2] jobs[2];
    state Idle, Busy { x <= cost }, Ready; init Idle;
    trans Idle -> Busy { sync go?; assign x = 0, jobs[1] = (jobs[1] + 1) % 3; },
          Busy -> Ready { guard x >= 1, x >= cost; }, Ready -> Idle { sync done!; };
  }
  process Boss() {
    state Free, Waiting; commit Free; init Free;
    trans Free -> Waiting { select i : id_t; sync start[i]!; assign obs_phase = i; }, Waiting -> Free { sync done?; };
  }
  Slow(const id_t i) = Worker(start[i], 3 + i);
  Twin = Worker(start[0], 3);
  system Boss, Slow, Twin;)";

TEST(ExportUppaal, InstancesAreToldApart) {
  Model model = Model::from_text("m.xta", workers);
  std::string found;
  for (const char* bound : {"4.", "3."})
    found += round_trip(model, std::string("For each i in id_t, globally, if {Slow(i).Busy} has occurred then in "
                                           "response {Slow(i).Idle} eventually holds within ") +
                                   bound);
  EXPECT_THAT(refusal_of(model, "After {Twin.Busy}, it is never the case that {is_even(Twin.jobs[1])} holds.", ""),
              HasSubstr("a call of a function"));
  found += round_trip(model, "After {Twin.Busy} until {Boss.Free}, it is never the case that {Slow(0).Busy} holds.");
  found +=
      round_trip(model, "After {Twin.Busy} until {Boss.Free}, it is always the case that {is_even(obs_phase)} holds.");
  found += round_trip(model, "Before {Slow(1).jobs[obs_phase] == 1}, it is never the case that {Slow(1).Busy} holds.");
  found += round_trip(model, "Before {Twin.jobs[1] = 2}, it is never the case that {Twin.Ready} holds.");
  EXPECT_EQ(found, "TFTTTF");
}

TEST(ExportUppaal, AParameterTellsProcessesApartUnlessItChanges) {
  const auto family = [](const std::string& update) {
    return Model::from_text(
        "m.xta", "int n; process P(int[0,1] id) { state a, b; init a; trans a -> b { guard id == n; assign " + update +
                     "; }; } system P;");
  };
  Model steady = family("n = 1");
  EXPECT_EQ(round_trip(steady, "Before {P(0).b}, it is never the case that {P(1).b} holds."), 'T');
  EXPECT_EQ(round_trip(steady, "Before {P(1).b}, it is never the case that {P(0).b} holds."), 'F');
  Model changing = family("id = 1");
  EXPECT_THAT(refusal_of(changing, "Before {P(0).b}, it is never the case that {P(1).b} holds.", ""),
              HasSubstr("cannot be told from"));
}

TEST(ExportUppaal, KeepsTheLayoutAndWritesTheQueries) {
  Model model = Model::load(example("timed/crossing.xml"));
  const std::vector<std::string> texts{"After {Train.Near}, it is never the case that {Gate.Closed} holds within 1.",
                                       "{Train.Inside} can occur.", "AG (Train.Inside -> Gate.Closed)",
                                       "A[] not deadlock"};
  Model again = Model::from_text("out.xml", exported(model, "xml", texts));
  const Scratch folder;
  const std::string xml = exported(model, "xml", texts);
  EXPECT_LT(xml.find("obs_go :"), xml.find("obs_may(obs_go"));
  const std::string verdicts = letters(model.check({.texts = texts}));
  EXPECT_EQ(letters(again.check({.files = {folder.write("out.q", exported(model, "q", texts))}})), verdicts);
  EXPECT_EQ(letters(again.check()), verdicts);
  EXPECT_EQ(again.automata()[0].locations[1].at->x, model.automata()[0].locations[1].at->x);
  EXPECT_EQ(letters(Model::from_text("out.xml", exported(model, "xml", {})).check()), letters(model.check()));
}

TEST(ExportUppaal, RefusesByName) {
  Model model = single_run("0:- 1:P");
  const std::string scoped = "After {q}, it is never the case that {p} holds.";
  EXPECT_THAT(refusal_of(model, scoped, "formula"),
              HasSubstr("`formula` does not suit this sentence [use `flag` or `observer`]"));
  EXPECT_THAT(refusal_of(model, scoped, "magic"), HasSubstr("there is no technique `magic`"));
  EXPECT_THAT(refusal_of(model, "G F p", ""), HasSubstr("UPPAAL has no query"));
  Model changed = Model::load(example("timed/crossing.xml"), {.definitions = {{"WARNING", "6"}}});
  EXPECT_THAT(refusal_of(changed, "A[] true", ""), HasSubstr("-D"));
}

void expect_same_in_smv(Model& model, const std::string& sentence) {
  const std::string text = exported(model, "smv", {sentence});
  EXPECT_EQ(overall(Model::from_text("out.smv", text).check()), overall(model.check({.texts = {sentence}}))) << text;
  const std::string spec = text.substr(text.rfind("SPEC "));
  EXPECT_THAT(spec.substr(0, spec.find("--")), Not(testing::ContainsRegex("&&|true| W |U\\[")));
}

TEST(ExportSmv, SentencesJoinTheMainModule) {
  Model model = Model::from_text("m.smv", R"(#define TOP 5
    MODULE main VAR n : 0..TOP; c : cell; DEFINE low := n < 2;
    ASSIGN init(n) := 0; next(n) := (n + 1) mod (TOP + 1);
    SPEC FALSE -- it is left out
    MODULE cell VAR on : boolean; ASSIGN init(on) := FALSE; next(on) := !on; INVARSPEC on)");
  for (int seed = 0; seed < seeds(150); ++seed) {
    Dice dice(seed);
    std::vector<std::string> conditions(5);
    for (std::string& each : conditions)
      each = dice.any_of<std::string>({"low", "c.on", "n == TOP", "n = 3 && true", "not n = 2", "n in {1, 4}"});
    expect_same_in_smv(model, random_sentence(dice, conditions));
  }
  expect_same_in_smv(model, "For each i in 0..5, {n = i} must keep coming back.");
  EXPECT_THAT(exported(model, "smv", {"Globally, {low} holds repeatedly."}), HasSubstr("LTLSPEC (G (F (low)))"));
  EXPECT_EQ(letters(Model::from_text("out.smv", exported(model, "smv", {})).check()), "FF");
}

TEST(ExportSmv, SentencesOnNetworks) {
  Model model = Model::from_text("m.bnet", "a, !c\nb, a\nc, b | c\n");
  for (int seed = 0; seed < seeds(100); ++seed) {
    Dice dice(seed);
    std::vector<std::string> conditions(5);
    for (std::string& each : conditions) each = dice.any_of<std::string>({"a", "b", "c", "!a", "b && !c"});
    expect_same_in_smv(model, random_sentence(dice, conditions));
  }
  expect_same_in_smv(model, "For each i in 1..2, after {c}, {!a} eventually holds within i.");
}

}  // namespace THIS_FILE
}  // namespace quia::test
