#include <fmt/format.h>

#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

Explanation causes_of(Model model, const std::string& effect) { return model.why({}, {effect}).explanations.at(0); }
Explanation failure_of(Model model, const std::string& property) {
  return model.why({.texts = {property}}).explanations.at(0);
}
Model ccs(const std::string& text) { return Model::from_text("m.ccs", text); }

/// Each cause's events, with a star after those that decide.
std::vector<std::string> runs(const Explanation& told) {
  std::vector<std::string> all;
  for (const Cause& cause : told.causes) {
    EventNames events = cause.events;
    for (const std::size_t place : cause.deciding) events[place] += "*";
    all.push_back(fmt::to_string(fmt::join(events, " ")));
  }
  return all;
}

std::vector<std::string> order(const Cause& cause) {
  std::vector<std::string> pairs;
  for (const auto& [first, second] : cause.order) pairs.push_back(cause.events[first] + "<" + cause.events[second]);
  return pairs;
}

std::vector<std::string> unless(const Cause& cause) {
  std::vector<std::string> all;
  for (const Cause::Exception& each : cause.unless) {
    if (!each.before.empty())
      all.push_back(fmt::format("{} {} {}", cause.events[each.after.at(0)], fmt::join(each.events, "."),
                                cause.events[each.before[0]]));
  }
  return all;
}

TEST(Causes, TheCrossingHasTwoStories) {
  const Explanation told = causes_of(Model::load(example("crossing/crossing.rr")), "Tin+ & Cin+");
  ASSERT_EQ(told.causes.size(), 2U);
  EXPECT_EQ(told.causes[0].words, "20");
  EXPECT_THAT(order(told.causes[0]), UnorderedElementsAre("Ca<Cc", "Ta<Tc", "Gf<Tc"));
  EXPECT_THAT(unless(told.causes[0]), UnorderedElementsAre("Cc Cl Tc", "Tc Tl Cc"));
  EXPECT_EQ(told.causes[1].words, "3");
  EXPECT_THAT(order(told.causes[1]), UnorderedElementsAre("Ca<Cc", "Cc<Gc", "Gc<Tc", "Ta<Gc"));
  EXPECT_THAT(unless(told.causes[1]), ElementsAre("Cc Cl Tc"));
  EXPECT_THAT(told.necessary, UnorderedElementsAre("Ca", "Cc", "Ta", "Tc"));

  const Explanation same =
      causes_of(Model::load(example("crossing/crossing.ccs")), "<car_leaves>tt and <train_leaves>tt");
  EXPECT_THAT((std::vector{same.causes.at(0).words, same.causes.at(1).words}), UnorderedElementsAre("20", "3"));
  for (const char* property : {"AG ~(Tin & Cin)", "G ~(Tin & Cin)", "[true*]~(Tin & Cin)", "G (Tin -> H ~(Tin & Cin))"})
    EXPECT_EQ(failure_of(Model::load(example("crossing/crossing.rr")), property).causes.size(), 2U) << property;
}

TEST(Causes, PaddingsInFull) {
  const auto first = [](Model model) {
    return model.why({}, {.effect = "<h>true", .full = true}).explanations.at(0).causes.at(0);
  };
  EXPECT_THAT(first(Model::load(example("causes/small.aut"))).gaps.at(0),
              UnorderedElementsAre(EventNames{"c"}, EventNames{"c", "b"}, EventNames{"h"}, EventNames{"b", "h"}));
  EXPECT_EQ(first(ccs("P = a.Q; Q = b.Q + h.0;")).paddings, "a.b*.h");
}

TEST(Causes, ManyIndependentPartsGiveOneCause) {
  std::string rules = "rules:\n";
  std::string variables = "parts:\n";
  std::string effect = "True";
  for (int i = 0; i < 30; ++i) {
    variables += fmt::format(" a{0}-: begun\n b{0}-: done\n", i);
    rules += fmt::format(" a{0}- >> a{0}+\n a{0}+ >> b{0}+\n", i);
    effect += fmt::format(" & b{}+", i);
  }
  for (const Explanation& told : {causes_of(Model::from_text("m.rr", variables + rules), effect),
                                  failure_of(Model::from_text("m.rr", variables + rules), "AG ~(" + effect + ")")}) {
    ASSERT_EQ(told.causes.size(), 1U);
    EXPECT_EQ(told.causes[0].witness.steps.size(), 61U);
    EXPECT_EQ(told.causes[0].order.size(), 30U);
    // 60! / 2^30
    EXPECT_EQ(told.causes[0].words, "7749523141180528462190498768559996393280264554881719828070400000000000000");
    EXPECT_EQ(told.incomplete, "");
  }
}

TEST(Causes, WhereThereAreNone) {
  EXPECT_THAT(causes_of(ccs("P = h.0;"), "<h>tt").notes.at(0), HasSubstr("from the start"));
  EXPECT_THAT(causes_of(ccs("P = a.0 + (h.0) \\ {h};"), "<h>tt").notes.at(0), HasSubstr("No run reaches"));
  EXPECT_THAT(causes_of(ccs("P = a.(b.c.h.0 + b.c.0);"), "<h>tt").notes.at(0),
              HasSubstr("which way b goes, at step 2"));
  // With nondeterminism the parts' causes are not the product's.
  EXPECT_THAT(runs(causes_of(ccs("P = a.h.0 | (c.k.0 + c.0);"), "<h>tt or <k>tt")), Not(testing::Contains("a*")));
}

TEST(Causes, StopAtTheLimitWithTheShortest) {
  const Explanation told =
      ccs("P = a.b.H + c.H + d.e.f.H; H = h.0;").why({}, {.effect = "<h>tt", .most_causes = 2}).explanations.at(0);
  EXPECT_THAT(runs(told), ElementsAre("c", "a b"));
  EXPECT_THAT(told.incomplete, HasSubstr("3 events or longer"));
}

TEST(Causes, AreMergedOverInitialStates) {
  const Explanation told = causes_of(Model::from_text("m.bnet", "a, 1\nb, a\n"), "b");
  EXPECT_THAT(runs(told), ElementsAre("b", "a b"));
  EXPECT_EQ(told.causes[0].from->description, "a+ & b-");
  EXPECT_EQ(told.causes[1].from->description, "a- & b-");
  EXPECT_EQ(told.already->count, "2");
}

TEST(Causes, OfALargeModelAreSomeTrueOnes) {
  std::string text = "goal, x0 & x1\nlink, x0";
  for (int i = 1; i < 40; ++i) text += fmt::format(" & x{}", i);
  for (int i = 0; i < 40; ++i) text += fmt::format("\nx{0}, !x{0}", i);
  const Explanation told = causes_of(Model::from_text("m.bnet", text), "goal");
  EXPECT_THAT(runs(told), ElementsAre("goal"));
  EXPECT_THAT(told.incomplete, HasSubstr("too large"));
  EXPECT_THAT(told.causes[0].from->description, HasSubstr("x0+ & x1+"));
}

TEST(Causes, AnSmvEventNamesTheInputsAndChoicesThatMatter) {
  const std::string body =
      "IVAR go : boolean; noise : 0..3; VAR x : 0..3; ASSIGN init(x) := 0; next(x) := case x = 0 & go : 1; x = 1 : {2, "
      "3}; x = 2 : noise; TRUE : x; esac;";
  EXPECT_THAT(runs(failure_of(smv(body), "INVARSPEC x != 2")), ElementsAre("step(go = TRUE, x = 1) step(x = 2)*"));
}

TEST(Causes, OfLivenessAreThePointOfNoReturn) {
  const std::string text = "P = ask.(give.P + lose.L); L = idle.L;";
  for (const char* property :
       {"AG (lose -> AX AF ask)", "G (ask -> F give)", "[true*.ask] mu X. <true>true && [!give]X"}) {
    EXPECT_THAT(runs(failure_of(ccs(text), property)), ElementsAre("ask lose*")) << property;
  }
  EXPECT_THAT(failure_of(Model::from_text("m.aut", "des (0, 0, 1)"), "X F !deadlock").notes.at(0),
              HasSubstr("from the start"));
  const Explanation looping = failure_of(ccs("P = ask.W; W = wait.W + give.P;"), "G (ask -> F give)");
  EXPECT_THAT(looping.effect, HasSubstr("loop"));
  EXPECT_THAT(runs(looping), ElementsAre("ask"));
  EXPECT_EQ(looping.exits.at(0).event, "give");
}

TEST(Causes, MarkWhatMadeACounterexampleFail) {
  Model model =
      smv("VAR n : 0..3; p : boolean; q : boolean; ASSIGN init(n) := 0; next(n) := n < 3 ? n + 1 : 3; p := n = 1; q := "
          "FALSE;");
  const auto marks = [&](const std::string& property) {
    const Trace trace = *model.check({.texts = {property}}).properties.at(0).trace;
    std::string text;
    for (std::size_t step = 0; step < trace.steps.size(); ++step) {
      for (const Step::Setting& mark : trace.steps[step].marks)
        text += fmt::format("{}{} ", trace.signals[mark.signal].name, step);
    }
    return text;
  };
  EXPECT_EQ(marks("G (p -> F q)"), "p1 q1 q2 q3 ");
  EXPECT_EQ(marks("G (p -> X q)"), "p1 q2 ");
  EXPECT_EQ(marks("INVARSPEC !p & n < 3"), "p1 ");
}

TEST(Causes, Vacuity) {
  const auto vacuous = [](const std::string& property) {
    return failure_of(
               smv("VAR ask : boolean; give : boolean; ASSIGN ask := FALSE; init(give) := FALSE; next(give) := !give;"),
               property)
        .vacuous;
  };
  EXPECT_THAT(vacuous("AG (ask -> AX give)"), ElementsAre("AX give"));
  EXPECT_THAT(vacuous("G (!give -> X (give | ask))"), ElementsAre("ask"));
  EXPECT_THAT(vacuous("G (give -> X !give)"), ElementsAre());
  EXPECT_THAT(failure_of(ccs("P = a.P + (b.c.0) \\ {b};"), "[true*.b]<c>true").vacuous, ElementsAre("<c>true"));
  EXPECT_THAT(failure_of(ccs("P = a.P + (b.c.0) \\ {b};"), "[true*.b.a]false").vacuous, ElementsAre("a"));
}

TEST(Causes, FaultsInSmvAreConditions) {
  const auto cut_sets = [](const std::string& body, const std::vector<std::string>& faults) {
    const WhyReport report = smv("VAR bad : boolean; INIT !bad; INVARSPEC !bad; " + body).why({}, {.faults = faults});
    std::string text;
    for (const EventNames& set : report.explanations.at(0).cut_sets.value().sets)
      text += fmt::format("{{{}}}", fmt::join(set, ","));
    return text;
  };
  const std::string inputs = "IVAR fa : boolean; fb : boolean; ASSIGN next(bad) := ";
  EXPECT_EQ(cut_sets(inputs + "fa | fb;", {"fa", "fb"}), "{fa}{fb}");
  EXPECT_EQ(cut_sets(inputs + "fa xor fb;", {"f*"}), "{fa}{fb}");
  EXPECT_EQ(cut_sets(inputs + "fa & fb;", {"f*"}), "{fa,fb}");
  EXPECT_EQ(cut_sets(inputs + "fa | !fb;", {"f*"}), "{}");
  EXPECT_EQ(cut_sets("IVAR f : {none, pump, valve}; ASSIGN next(bad) := f != none;", {"f=pump", "f = valve"}),
            "{f = valve}{f=pump}");
  EXPECT_EQ(cut_sets("FROZENVAR fa : boolean; VAR fb : boolean; ASSIGN next(bad) := fa & fb;", {"fa", "fb"}),
            "{fa,fb}");
  EXPECT_EQ(cut_sets("VAR fa : boolean; DEFINE broken := !fa; ASSIGN next(bad) := broken;", {"broken"}), "{broken}");
  // No one input stands for the others that do the same.
  EXPECT_THAT(runs(failure_of(smv("VAR bad : boolean; INIT !bad; " + inputs + "fa xor fb;"), "G !bad")),
              ElementsAre("step(bad = TRUE)*"));
}

TEST(Causes, ScramFindsTheSameCutSets) {
  const Scratch folder;
  folder.write("m.ccs", "P = \"pump <1>\".(spare.H + valve.H) + power.H + power.valve.H; H = h.0;");
  const Finished finished = shell(
      "quia why m.ccs --effect '<h>tt' --faults 'pump*,spare,valve,power' -o t.xml && scram t.xml | grep -o "
      "'order=\"[0-9]\"\\|basic-event name=\"[a-z]*' | tr -d '\"\\n'",
      folder);
  EXPECT_THAT(finished.out, HasSubstr("Minimal cut sets: {power}, {pump <1>, spare}, {pump <1>, valve}\n"));
  std::vector<std::string> products;
  for (std::size_t at = finished.out.find("order="); at != std::string::npos;) {
    const std::size_t start = std::exchange(at, finished.out.find("order=", at + 1));
    std::string& names = products.emplace_back();
    for (const char* name : {"power", "pump", "spare", "valve"})
      names += finished.out.substr(start, at - start).find(name) != std::string::npos ? name : "";
  }
  EXPECT_THAT(products, UnorderedElementsAre("power", "pumpspare", "pumpvalve")) << finished.err;
  EXPECT_EQ(shell("quia why m.ccs --effect '<h>tt' --faults valve -o t.xml && scram t.xml", folder).status, 0);
  EXPECT_THAT(shell("quia why m.ccs --effect '<h>tt' --faults valv", folder).err,
              HasSubstr("no event is called `valv`"));
}

TEST(Causes, ALongChainHasOneOrder) {
  const Explanation told =
      causes_of(smv("VAR x : 0..12000; ASSIGN init(x) := 0; next(x) := x < 12000 ? x + 1 : 0;"), "x = 12000");
  EXPECT_EQ(told.causes.at(0).events.size(), 12000U);
  EXPECT_EQ(told.causes.at(0).words, "1");
}

}  // namespace THIS_FILE
}  // namespace quia::test
