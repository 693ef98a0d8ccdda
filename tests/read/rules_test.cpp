#include <fmt/core.h>

#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

Model mrr(const std::string& text, const LoadOptions& options = {}) { return Model::from_text("m.mrr", text, options); }
Model bnet(const std::string& text, const LoadOptions& options = {}) {
  return Model::from_text("m.bnet", text, options);
}
std::string holding(Model model, const std::vector<std::string>& properties) {
  return letters(model.check({.texts = properties}));
}

TEST(Rules, AsPublishedFilesAreWritten) {
  Model model = Model::from_text(
      "M.RR",
      "\xEF\xBB\xBF# if only caf\xE9\r\nsome things :\r\n\tA_1+: a \"b\": c >> d // e # f\r\nB-:\r\n  C* : \xE9\r\n"
      "rules:  # here\r\n[x-, 0] A_1+>>B+\r\n\r\nconstraints:\r\n B+ ,C+ >> A_1-");
  EXPECT_EQ(model.states().reachable, "5");
  const Trace trace = *model.check({.texts = {"AG A_1"}}).properties[0].trace;
  EXPECT_EQ(trace.signals[0].description, "a \"b\": c >> d // e");
  EXPECT_EQ(to_text(trace.steps[1], trace.signals), "R1 [x-, 0]: B+");
  EXPECT_EQ(trace.steps[2].event, "C1");
}

TEST(Rules, ErrorsAreLocated) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"Gr+: g\nrules:\n Gr+ >> Gt-", "3:9: the variable `Gt` is not declared [did you mean `Gr`?]"},
           {"A+: a\nrules:\n A+ >> A-, A+", "3:12: `A` is assigned twice"},
           {"things:\n A: a", "2:2: `A` has no initial value"},
           {"A+: a\nA-: b", "2:1: `A` is declared twice"},
           {"A+: a\nA+ >> A-", "2:1: a rule must stand under `rules:`"},
           {"A+: a\nrules:\nA+ -> A-", "3:4: expected `,` or `>>`"},
           {"{0..2} n = 3: n", "outside 0..2"},
           {"{0..2} n = 0: n\nrules:\nn == 0 >> n = 3", "3 is outside 0..2"},
           {"bool[2] a = 0: a\nrules:\na[i]+ >> a[0]-", "`i` is not bound"},
           {"bool[2] a = 0: a\nrules:\na[2]+ >> a[0]-", "the index 2 is outside 0..1"},
           {"bool[2000000000] a = 0: a", "more than"},
           {"A+: a\nlocation l:\n rules:\n  A+ >> A-", "`A@@` looks outward"},
           {"# nothing", "no variable"}}) {
    EXPECT_THAT(first_error([&, &source = text] { return mrr(source).check(); }), HasSubstr(message)) << text;
  }
}

TEST(Rules, EffectsRunLeftToRightAndMayCancel) {
  const std::string model = "{0..3} a = 1: a\n{0..3} b = 2: b\nF-: f\nrules:\n";
  EXPECT_EQ(holding(mrr(model + "a < b >> a = b, b = a"), {"AX (a = 2 & b = 2)"}), "T");
  EXPECT_EQ(holding(mrr(model + "a > 0 >> F~, a += b"), {"AX (a = 3 & F+ & DEAD)"}), "T");
}

TEST(Rules, AnEffectThatMostRulesShareIsNoGuard) {
  EXPECT_EQ(mrr("A*: a\nB*: b\nC*: c\nD*: d\nE+: e\nrules:\nA+ >> E-, A-\nB+ >> E-, B-\nC+ >> E-, C-\nD+ >> E-, D-")
                .states()
                .reachable,
            "31");
}

TEST(Rules, InitialValues) {
  EXPECT_EQ(mrr("{0..5} a = 1..3|5: a\n{-1..1}[2] b = (*, -1): b\nbool[3] c = *: c").states().initial, "96");
}

TEST(Rules, Quantifiers) {
  const std::string cells = "{0..3}[4] t = (3, 1, 2, 0): t\n{0..3} swap = 0: s\nrules:\n";
  EXPECT_EQ(holding(mrr(cells + "t[i] > t[i+1] >> swap = t[i], t[i] = t[i+1], t[i+1] = swap for any i"),
                    {"AF (DEAD & t[0] = 0 & t[1] = 1 & t[2] = 2)", "E{R1}X True"}),
            "TT");
  EXPECT_EQ(holding(mrr(cells + "t[i] > 0 >> t[i]-- for all i if 0 <= i < 3"),
                    {"AX (t[0] = 2 & t[1] = 0 & t[2] = 1 & DEAD)"}),
            "T");
  EXPECT_EQ(
      holding(mrr(cells + "t[i] >= t[j] >> swap = t[i] for any i for all j"), {"AX swap = 3", "E{\"R1[i=1]\"}X True"}),
      "TF");
}

TEST(Rules, LocationsAndClocks) {
  const std::string model =
      "#define N 2\nclocks:\n  day: days\nvariables:\n  bool[N] rung = 0: r\n"
      "location bell[N]:\n  variables:\n    {day: 0..2} t = *: t\n  location rope:\n    variables:\n      Pulled-: p\n "
      "   rules:\n      Pulled- >> Pulled+\n"
      "  constraints:\n    t == 2 >> t*, rung[self]@@+\n  rules:\n    Pulled@rope+, t*, rung[self]@@- >> t = 0\n"
      "rules:\n  rung[i]+ >> rung[i]- for all i\n";
  EXPECT_EQ(holding(mrr(model),
                    {"bell[1].t = -1", "EF (bell[0].t = 1 & \"bell[1].t=0\")", "AG (bell[0].t = 2 => ~E{day}X True)",
                     "AG (rung[1] => bell[1].rope.Pulled)", "AG EF ~rung[0]"}),
            "TTTTT");
  EXPECT_EQ(mrr(model, {.definitions = {{"N", "1"}}}).states().reachable, "6");
}

TEST(Rules, Spellings) {
  const std::string model =
      "A+: a\nF-: f\nTr+: t\n{0..2} n = 2: n\nrules:\n[fire, dry] A+ >> F+\n[fire] F+ >> Tr-\n[Gz-] Tr- >> n--";
  for (const char* truth : {"A",
                            "A+ & F-",
                            "EF F",
                            "AGEF Tr-",
                            "E(F- U F+)",
                            "E A U F",
                            "Tr->A",
                            "~F+",
                            "A => F => ~A",
                            "\"n=2\" & \"Tr=1\" & n & n-1 = 1",
                            "E(Tr+ W False) | A(Tr- R A)",
                            "E(F M Tr)",
                            "~E{fire & ~dry}F F",
                            "E{fire}F Tr-",
                            "{fire} AG n = 2",
                            "EF{dry} F",
                            "EF E{Gz-}X True",
                            "A[WFAIR {fire}]F Tr-",
                            "F G n = 0",
                            "AF ~(EX True)"}) {
    EXPECT_EQ(holding(mrr(model), {truth}), "T") << truth;
  }
  EXPECT_EQ(holding(mrr(model), {"E{flood}F A", "n+", "G{fire} A", "AF AX False"}), "EEEF");
}

TEST(Rules, ScenariosNeedNoEdit) {
  const std::string fire = example("borana/fire.rr");
  EXPECT_EQ(holding(Model::load(fire, {.switched_off = {"intense fire"}}), {"AG Tr+", "~E{\"intense fire\"}X True"}),
            "TT");
  EXPECT_EQ(Model::load(fire, {.initial = "Gr-", .switched_off = {"R2"}}).states().dead, "4");
  EXPECT_THROW(Model::load(fire, {.switched_off = {"flood"}}), Error);
}

TEST(Networks, UpdateOneVariableOrAll) {
  const std::string swap = "targets, factors\n# a comment\na, b\r\nb, a & (1 | !u)\n";
  const StatesReport one = bnet(swap).states({}, {.attractors = true});
  EXPECT_EQ(one.reachable + " " + one.dead + " " + one.attractors, "8 4 4");
  EXPECT_EQ(bnet(swap, {.synchronous = true}).states({}, {.attractors = true}).attractors, "6");
  EXPECT_EQ(holding(bnet(swap, {.switched_off = {"b"}}), {"b => AF (a & DEAD)"}), "T");
  EXPECT_THAT(first_error([] { return bnet("a, b\na, !b").check(); }), HasSubstr("2:1: `a` has two lines"));
}

TEST(Networks, AttractorsAreCountedWithoutListing) {
  // Each module keeps its switch, and blinks if that is on.
  std::string network;
  for (int module = 0; module < 45; ++module)
    network += fmt::format("s{0}, s{0} & (x{0} | !x{0})\nx{0}, s{0} & !x{0}\n", module);
  const StatesReport report = bnet(network).states({}, {.attractors = true});
  EXPECT_EQ(report.attractors, "35184372088832");
  EXPECT_EQ(report.dead, "1");
}

TEST(Conversion, RefusesByName) {
  for (const auto& [property, name] :
       {std::pair("E{growth}F Tr-", "action restriction"), {"A[UFAIR Tr-]F Sh+", "fairness"}}) {
    EXPECT_THAT(first_error([&, text = property] {
                  return Model::load(example("borana/fire.rr")).convert({"smv", {.texts = {text}}}), CheckReport{};
                }),
                HasSubstr(name));
  }
}

TEST(Conversion, KeepsIntegersClocksAndCompaction) {
  for (const bool compact : {false, true}) {
    Model model = Model::load(example("patches.mrr"), {.compact = compact});
    EXPECT_EQ(Model::from_text("m.smv", model.convert({"smv"})).states().reachable, model.states().reachable);
  }
}

}  // namespace THIS_FILE
}  // namespace quia::test
