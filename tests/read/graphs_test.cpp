#include <fmt/core.h>

#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

std::string answers(const std::string& name, const std::string& text, const std::vector<std::string>& properties,
                    const std::string& process = "") {
  return letters(Model::from_text(name, text, {.process = process}).check({.texts = properties}));
}

std::string error_in(const std::string& name, const std::string& text, const std::string& property = "true") {
  return first_error([&] { return Model::from_text(name, text).check({.texts = {property}}); });
}

/// The pattern once for each number below the count.
std::string for_each_below(int count, const char* pattern) {
  std::string text;
  for (int number = 0; number < count; ++number) text += fmt::format(fmt::runtime(pattern), number);
  return text;
}

TEST(Aut, AsToolsWriteIt) {
  const std::string text =
      "\xEF\xBB\xBF  des( 900 ,4,\t3 )  \r\n\r\n(7, \"send(1, \"x\")\", 900)\r\n ( 900 , go !1 , 7 "
      ")\r\n(900,i,5)\r\n(900,i,5)";
  EXPECT_EQ(
      answers("m.AUT", text,
              {R"x(<"go !1"."send(1, "x")">id = 900)x", "<i>id = 5", "[<i>]false", "[[tau]]<->tt", "<<tau>>deadlock"}),
      "TTEFT");
  EXPECT_EQ(history(*Model::from_text("m.aut", text).check({.texts = {"[i]false"}}).properties[0].trace, "id"),
            "900 5");
  EXPECT_EQ(Model::from_text("m.aut", text, {.initial = "id = 5"}).states().reachable, "1");
}

TEST(Aut, Errors) {
  EXPECT_THAT(error_in("m.aut", "des (0, 2, 2)\n(0, a, 1)\n(1 a, 0)\n"), HasSubstr("3:4: expected `,`"));
  EXPECT_THAT(error_in("m.aut", "des (0, 1, 2)\n(0, \"a, 1)\n"), HasSubstr("2:4: this label's quote is not closed"));
  EXPECT_THAT(error_in("m.aut", "des (0, 2000000000, 2000000000)\n(0, a, 1)\n"),
              HasSubstr("1:1: the header declares 2000000000 transitions"));
  EXPECT_THAT(error_in("m.aut", "des (0, 1, 2)\n(0, a, 99999999999)\n"), HasSubstr("2:8: expected a number"));
  EXPECT_THAT(error_in("m.aut", ""), HasSubstr("empty"));
}

TEST(Ccs, Meaning) {
  const auto holds = [](const std::string& term, const std::vector<std::string>& properties) {
    return answers("m.ccs", "set L = {a};\nagent P = " + term + "; * comment", properties);
  };
  EXPECT_EQ(holds("a.0 | 'a.0", {"<a><'a>tt", "<tau>[-]ff", "<a>[tau]ff"}), "TTT");
  EXPECT_EQ(holds("(a.0 | 'a.0) \\ L", {"<a>tt", "<'a>tt", "<tau>tt", "[[-]]ff"}), "FFTF");
  EXPECT_EQ(holds("a.0 \\ {a} + b.0 | c.0", {"<a>[-]ff", "<b><c>tt"}), "TT");
  EXPECT_EQ(holds("(a.0 | 'b.0)[b/a]", {"<b>tt", "<tau>tt"}), "TF");
  EXPECT_EQ(holds("((a.'b.c.0)[b/a, a/b])[tau/c]", {"<b><'a><tau>tt"}), "T");
  EXPECT_EQ(holds("((a.0 + 'a.0) | (a.0 + 'a.0) | (a.0 + 'a.0)) \\ L", {"<tau>tt", "<tau><tau>tt"}), "TF");
  EXPECT_EQ(holds("((a.0 | 'a.0) \\ L | a.b.0) \\ L", {"<<b>>tt"}), "F");
  EXPECT_EQ(Model::from_text("m.ccs", "C = a.b.C; P = C | C | C;").states().reachable, "5");
}

TEST(Ccs, TheChosenProcessIsTheOneChecked) {
  EXPECT_EQ(answers("m.ccs", "P = a.Q; Q = b.0; R = c.0;", {"<a>tt", "<b>tt", "AG !a", "F b"}, "Q"), "FTTT");
  EXPECT_EQ(Model::from_text("m.ccs", "P = a.Q; Q = b.0;", {.process = "Q"})
                .why({.texts = {"[-]ff"}})
                .explanations.at(0)
                .causes.at(0)
                .events,
            EventNames{"b"});
}

/// Each of these would take gigabytes, if its cost were the square of its size.
TEST(Ccs, CostsGrowWithTheFile) {
  constexpr int many = 40'000;
  const auto beside = [](const std::string& rest) {
    return answers("m.ccs", "Main = go.0; " + rest, {"<go>tt"}, "Main");
  };
  EXPECT_EQ(beside(for_each_below(many, "P{0} = (a{0}.0) \\ {{a{0}}};")), "T");
#ifndef __SANITIZE_ADDRESS__
  EXPECT_EQ(beside("P = " + for_each_below(many, "a{}.0 | (") + "0" + std::string(many, ')')), "T");
#endif
}

TEST(Ccs, InfinitelyManyStates) {
  Model model = Model::from_text("m.ccs", "P = up.(P | down.0);", {.limits = {.seconds = 1}});
  EXPECT_EQ(
      letters(model.check({.texts = {"<up><up><down><down>tt", "X max= [down][down]ff and [-]X;", "[true*]<up>tt"}})),
      "TF?");
}

TEST(Ccs, Errors) {
  EXPECT_THAT(error_in("m.ccs", "P = a.Q;"), HasSubstr("1:7: `Q` is not defined"));
  EXPECT_THAT(error_in("m.ccs", "P = a.0;\nP = b.0;"), HasSubstr("2:1: `P` is defined twice"));
  EXPECT_THAT(error_in("m.ccs", "P = Q | a.0;\nQ = P + b.0;"), HasSubstr("can become itself"));
  EXPECT_THAT(error_in("m.ccs", "P = 'tau.0;"), HasSubstr("1:6: `tau` is no channel"));
  EXPECT_THAT(error_in("m.ccs", "P = a + b.0;"), HasSubstr("1:5: an action needs a process"));
  EXPECT_THAT(error_in("m.ccs", "P = import \"none.aut\";"), HasSubstr("1:12: cannot read"));
  EXPECT_THAT(error_in("m.ccs", "P = a.0; Q = b.0;"), HasSubstr("such as P, Q"));
}

TEST(Ccs, CaalProjects) {
  const std::string text = R"({"ccs": "P = a.(b.0 + c.0);\nQ = a.b.0 + a.c.0;", "inputMode": "CCS", "properties": [
    {"className": "HML", "options": {"process": "Q", "definitions": "X min= [-]F or <->X; * ends", "topFormula": "X and <a>[b]ff;"}},
    {"className": "Bisimulation", "options": {"type": "strong", "firstProcess": "P", "secondProcess": "Q"}},
    {"className": "TraceEquivalence", "options": {"type": "weak", "firstProcess": "P", "secondProcess": "Q"}},
    {"className": "Simulation", "options": {"type": "strong", "firstProcess": "Q", "secondProcess": "P"}},
    {"className": "Simulation", "options": {"type": "strong", "firstProcess": "P", "secondProcess": "Q"}},
    {"className": "HML", "options": {"process": "R", "definitions": "", "topFormula": "tt;"}}]})";
  EXPECT_EQ(answers("m.caal", text, {}), "TFTTFE");
  EXPECT_THAT(error_in("m.caal", "P = a.0;"), HasSubstr("1:1: this is not JSON"));
}

TEST(MuCalculus, SpellingsAndErrors) {
  const std::string text = "P = a.b.P;";
  EXPECT_EQ(answers("m.ccs", text,
                    {"⟨a⟩⊤ ∧ ¬⟨b⟩⊤", "νX. ⟨-⟩X", "<a>T and [b]F", "Y max= <a>Z; Z max= <b>Y; Y", "AG [a]<b>true",
                     "G [c]false", "G (a -> X b)", "AG (a | b)"}),
            "TTTTTTTT");
  EXPECT_THAT(error_in("m.ccs", text, "mu X. !<a>X"), HasSubstr("odd number of negations"));
  EXPECT_THAT(error_in("m.ccs", text, "nu X. EF X"), HasSubstr("cannot stand under CTL"));
  EXPECT_THAT(error_in("m.ccs", text, "X max= <a>Y; Y min= <b>X; X"), HasSubstr("cannot use each other"));
  EXPECT_THAT(error_in("m.ccs", text, "F <a><b>true"), HasSubstr("mixes"));
  EXPECT_THAT(Model::from_text("m.ccs", text).check({.texts = {"[c]false"}}).warnings.at(0).message,
              HasSubstr("no step has the label `c`"));
  // Declared names win over CAAL's constants.
  EXPECT_EQ(answers("m.rr", "v:\n F+: f\n ff+: g\n T-: t\nrules:\n F+, ff+ >> T+\n", {"F & ff", "T", "EF T"}), "TFT");
}

/// CTL passes over a state with no fair run, and modalities do not.
TEST(MuCalculus, OnSmv) {
  EXPECT_EQ(verdicts("VAR x : 0..2; INIT x = 0; TRANS next(x) = x + 1;",
                     {"[true*]<true>true", "<true.true>x = 2", "[main]x = 1"}),
            "FTT");
}

TEST(MuCalculus, Evidence) {
  const auto refute = [](const std::string& property) {
    return Model::from_text("m.aut", "des (0, 4, 4)\n(0, a, 1)\n(1, b, 2)\n(1, b, 3)\n(3, c, 3)\n")
        .check({.texts = {property}})
        .properties.at(0);
  };
  EXPECT_EQ(history(*refute("[true*]<true>true").trace, "id"), "0 1 2");
  EXPECT_EQ(refute("mu X. [true]X").trace->loop, 2U);
  const Verdict branching = refute("[a]<b><a>true");
  EXPECT_EQ(history(*branching.trace, "id"), "0 1");
  EXPECT_EQ(branching.evidence.at(0).part->edges.size(), 2U);
}

TEST(Graphs, CanBeWalkedDrawnAndReplayed) {
  const Scratch folder;
  folder.write("m.ccs", "P = (a.b.P | 'a.0) \\ {a};");
  folder.write("p.mcf", "% no b, ever\n[true*.\n  b] false\n");
  EXPECT_EQ(shell("quia check m.ccs p.mcf --save t.json", folder).status, 1);
  EXPECT_THAT(shell("quia replay m.ccs t.json", folder).out, HasSubstr("is a run of the model: 2 steps"));
  EXPECT_THAT(shell("quia simulate m.ccs -k 1", folder).out, HasSubstr("a [tau]"));
  EXPECT_EQ(shell("quia draw m.ccs --trace t.json --depth 1 -o g.svg", folder).status, 0);
  folder.write("m.ccs", "P = (a.c.P | 'a.0) \\ {a};");
  EXPECT_EQ(shell("quia replay m.ccs t.json", folder).status, 1);
}

}  // namespace THIS_FILE
}  // namespace quia::test
