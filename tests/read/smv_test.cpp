#include "support/support.hpp"

// The expected verdicts are NuSMV 2.7.0's, except in the tests of what it refuses and quia reads.
namespace quia::test {
namespace THIS_FILE {

constexpr const char* dead_end =
    "VAR x : 0..3; INIT x = 0 TRANS x = 0 & next(x) in {1, 2} | x = 1 & next(x) = 1 | x = 2 & next(x) = 3 ";

TEST(Smv, DeadEndsAreOnNoPathButAreReachable) {
  EXPECT_EQ(verdicts(dead_end, {"AG x != 3", "AX x = 1", "AF x = 1", "AG EX TRUE", "G x != 3", "EF x = 3", "EX x = 2",
                                "INVARSPEC x != 3"}),
            "TTTTTFFF");
  EXPECT_EQ(history(*smv(dead_end).check().dead_end, "x"), "0 2 3");
}

TEST(Smv, WithNoFairRunAllHoldsButAllIsNotWell) {
  for (const char* body :
       {"VAR x : boolean; FAIRNESS FALSE", "VAR x : boolean; TRANS FALSE", "VAR x : boolean; INIT FALSE"}) {
    const CheckReport report = smv(body).check({.texts = {"FALSE", "EG TRUE", "F FALSE", "INVARSPEC TRUE"}});
    EXPECT_EQ(letters(report), "TTTT");
    EXPECT_EQ(report.status(), Status::Undecided);
    EXPECT_EQ(smv(body).check({.texts = {"INVARSPEC TRUE"}}).status(), Status::Undecided);
  }
}

TEST(Smv, AConeKeepsWhatBlocksRuns) {
  const std::string wide = "VAR x : boolean; far : unsigned word[20]; ASSIGN init(x) := FALSE; next(x) := TRUE; ";
  EXPECT_EQ(verdicts(wide + "TRANS far = 0ud20_0 & next(far) = 0ud20_1", {"AG !x"}), "T");
  EXPECT_EQ(verdicts(wide + "INIT far = 0ud20_0 & far = 0ud20_1", {"INVARSPEC !x"}), "T");
  EXPECT_EQ(verdicts(wide + "ASSIGN init(far) := 0ud20_0; next(far) := far; FAIRNESS far = 0ud20_1",
                     {"AG !x", "INVARSPEC !x"}),
            "TF");
}

TEST(Smv, OnlyLtlHonoursCompassion) {
  EXPECT_EQ(verdicts("VAR x : 0..1; INIT x = 0 COMPASSION (x = 0, x = 1) LTLSPEC F x = 1 SPEC AF x = 1"), "TF");
}

TEST(Smv, Processes) {
  const std::string toggles =
      "VAR p : process t; q : process t; free : boolean; MODULE t VAR a : boolean; ASSIGN init(a) := FALSE; next(a) := "
      "!a; ";
  EXPECT_EQ(verdicts(toggles, {"F p.a", "G (p.running -> (p.a xor X p.a))", "EX (p.a & q.a)",
                               "EX (p.a & free) & EX (p.a & !free)"}),
            "FTFT");
  EXPECT_EQ(verdicts(toggles + "FAIRNESS running", {"F p.a"}), "T");
  EXPECT_EQ(smv(toggles).states().reachable, "8");
}

TEST(Smv, ParametersAreReferences) {
  EXPECT_EQ(verdicts("VAR v : 0..N + 1; a : setter(v, b); b : holder(self); DEFINE N := 2; ASSIGN init(v) := 0; SPEC "
                     "AX v = 3 SPEC b.k = 7 "
                     "MODULE setter(target, other) ASSIGN next(target) := 3; DEFINE other.k := 7; "
                     "MODULE holder(top) ISA base MODULE base SPEC top.v = 0"),
            "TTT");
}

TEST(Smv, AnInstancesPropertiesStandWhereItIsDeclared) {
  const CheckReport report = smv("SPEC NAME first := TRUE VAR a : m; INVARSPEC FALSE VAR b : m; LTLSPEC x IN a MODULE "
                                 "m VAR x : boolean; SPEC x | !x")
                                 .check();
  std::string order;
  for (const Verdict& verdict : report.properties) order += verdict.kind + ":" + verdict.name + verdict.instance + " ";
  EXPECT_EQ(order, "ctl:first ctl:a invariant: ctl:b ltl:a ");
}

TEST(Smv, Arrays) {
  EXPECT_EQ(verdicts("VAR a : array -1..1 of array 0..1 of 0..3; b : array -1..1 of array 0..1 of 0..3; i : -1..1; "
                     "ASSIGN next(a) := b; DEFINE t := [[1, 2], [3, 4]]; row := b[i]; "
                     "LTLSPEC G (b[1][0] = 2 -> X a[1][0] = 2) INVARSPEC i = 0 -> row[1] = b[0][1] INVARSPEC "
                     "t[abs(i)][1] = 2 + 2 * abs(i) INVARSPEC a[i][0] = a[0][0]"),
            "TTTF");
}

TEST(Smv, AnIndexOutsideNextIsReadBeforeTheStep) {
  const std::string model = "VAR a : array 0..1 of array 0..1 of boolean; i : 0..1; ";
  EXPECT_EQ(verdicts(model + "TRANS next(a)[i][1] SPEC i = 0 -> AX a[0][1] LTLSPEC G (next(a)[0][i] = next(a[0][i]))"),
            "TF");
}

TEST(Smv, WholeArraysCompare) {
  const std::string model = "VAR a : array 0..1 of boolean; b : array 0..1 of boolean; ";
  EXPECT_EQ(smv(model + "INVAR a = b").states().reachable, "4");
  EXPECT_EQ(smv(model + "INVAR a != b").states().reachable, "12");
  EXPECT_EQ(verdicts(model + "TRANS next(a) = a SPEC a[1] -> AG a[1]"), "T");
}

TEST(Smv, AnInvariantIsAboutStepsIfItIsWrittenSo) {
  const std::string model =
      "VAR x : 0..2; FROZENVAR f : boolean; IVAR i : boolean; one : 1..1; TRANS x != 2 DEFINE use := FALSE; ";
  EXPECT_EQ(verdicts(model + "INVARSPEC x != 2 | (use & i) INVARSPEC x != 2 | next(f) INVARSPEC x != 2 & one = 1"),
            "TFF");
}

TEST(Smv, RareButLegal) {
  EXPECT_EQ(verdicts("VAR a : m; SPEC a.x = a MODULE m VAR x : {a, b};"), "F");
  EXPECT_EQ(verdicts("VAR x : {a, b}; y : 0..1; DEFINE d := case TRUE : y; TRUE : a; esac; SPEC d = x"), "F");
  EXPECT_EQ(verdicts("VAR p : process m; LTLSPEC G (_process_selector_ = p <-> p.running) LTLSPEC F _process_selector_ "
                     "= main MODULE m"),
            "TF");
  EXPECT_EQ(verdicts("INVARSPEC uwconst(-1, 0ud3_3) = 0ud3_7"), "T");
  EXPECT_EQ(verdicts("\n#define MINUS(a) -a\nINVARSPEC MINUS(-1) = 1 & FALSE"), "F");
}

TEST(Smv, SetsChooseAfreshAtEachUse) {
  EXPECT_EQ(verdicts("VAR x : 1..2; y : 1..2; DEFINE d := {1, 2}; ASSIGN x := d; y := d; INVARSPEC x = y INVARSPEC {x, "
                     "1} in 0..2"),
            "FT");
}

TEST(Smv, NumbersAndWords) {
  for (const char* fact :
       {"-7 / 2 = -3", "-7 mod 2 = -1", "7 mod -2 = 1", "2147483647 + 1 < 0", "0sd4_8 = -0sd4_8", "0h_ff = 0ud8_255",
        "0b_101 = 0ud3_5", "resize(0sb4_1001, 3) = 0sb3_101", "resize(0sb4_0110, 3) = 0sb3_010",
        "(0sb4_1000 >> 4) = 0sb4_1111", "extend(0sb2_10, 2) = 0sb4_1110",
        "0ud128_1 << 127 = 0uh128_80000000000000000000000000000000", "(0ub2_10 :: 0sb2_11)[2:1] = 0ub2_01",
        "count(TRUE, FALSE, TRUE) = 2", "bool(word1(TRUE))", "swconst(-2, 3) = 0sb3_110", "sizeof(0ud5_1) = 5",
        "max(3, -4) = 3", "(0ub2_01 -> 0ub2_00) = 0ub2_10"}) {
    EXPECT_EQ(verdicts(std::string("INVARSPEC ") + fact), "T") << fact;
  }
  EXPECT_EQ(smv("VAR w : word[128];").states().reachable, "340282366920938463463374607431768211456");
}

TEST(Smv, Precedence) {
  const std::string once = "VAR a : boolean; b : boolean; c : boolean; ";
  for (const auto& [written, meant] :
       std::vector<std::pair<std::string, std::string>>{{"G a & b", "(G a) & b"},
                                                        {"G a = b", "G (a = b)"},
                                                        {"G a U b", "(G a) U b"},
                                                        {"a U b U c", "(a U b) U c"},
                                                        {"a & b U c", "a & (b U c)"},
                                                        {"a -> b -> c", "a -> (b -> c)"},
                                                        {"a | b xor c", "(a | b) xor c"},
                                                        {"a ? b : c <-> a", "(a ? b : c) <-> a"},
                                                        {"!X a & b", "(!(X a)) & b"}}) {
    EXPECT_EQ(verdicts(once + "LTLSPEC (" + written + ") <-> (" + meant + ")"), "T") << written;
  }
  EXPECT_EQ(
      verdicts(once +
               "ASSIGN next(a) := !b; next(b) := c; next(c) := c; SPEC E[a & b U c | a] <-> E[(a & b) U (c | a)]"),
      "T");
}

TEST(Smv, ThePastAtTheFirstStep) {
  EXPECT_EQ(verdicts("VAR a : boolean;", {"Y TRUE", "O[1,2] TRUE", "Z FALSE", "H[1,2] FALSE"}), "FFTT");
}

TEST(Smv, InputsLabelTheStepThatLeaves) {
  EXPECT_EQ(verdicts("VAR x : boolean; IVAR i : boolean; j : boolean; ASSIGN next(x) := i; TRANS j LTLSPEC G (i -> X "
                     "x) INVARSPEC j INVARSPEC next(x) = i INVARSPEC i"),
            "TTTF");
}

TEST(Smv, Compute) {
  const std::string chain =
      "VAR x : 0..4; ASSIGN init(x) := 0; next(x) := case x = 0 : {1, 2}; x < 3 : x + 1; TRUE : x; esac; ";
  EXPECT_EQ(verdicts(chain, {"MIN[x = 0, x = 3]", "MAX[x = 0, x = 3]", "MIN[x = 3, x = 0]", "MAX[x = 0, x = 1]",
                             "MAX[x = 4, x = 3]", "MIN[x = 1, x = 1]"}),
            "[2][3][infinity][infinity][undefined][0]");
  EXPECT_EQ(verdicts(chain + "FAIRNESS FALSE", {"MIN[x = 0, x = 3]", "MAX[x = 0, x = 3]"}), "[infinity][0]");
}

TEST(Smv, NamesAndComments) {
  EXPECT_EQ(verdicts("VAR a-b$# : boolean; \"q r\" : boolean; v.0[1] : boolean; /-- long \n --/ -- caf\xE9\n INIT "
                     "a-b$# & \"q r\" & v.0[1] SPEC (a-b$#)->\"q r\" & v.0[1]"),
            "T");
}

TEST(Smv, FilesAsPeopleSaveThem) {
  EXPECT_EQ(
      letters(Model::from_text("M.SMV", "\xEF\xBB\xBFMODULE main\r\n\tVAR\xC2\xA0x : boolean; -- \xFF\r\n\r\nSPEC x")
                  .check()),
      "F");
}

TEST(Smv, TheOlderDialect) {
  const CheckReport report = smv("VAR a : cell(1); b : cell(a.out); s : {0, 1}; ASSIGN init(s) := 0; next(s) := case "
                                 "a.v = 1 : {0, 1}; 1 : !s; esac; "
                                 "SPEC AG AF b.out SPEC AX (a.v & s) SPEC AG (a.v + b.v < 2) "
                                 "MODULE cell(carry) VAR v : boolean; ASSIGN init(v) := 0; next(v) := v + carry mod 2; "
                                 "DEFINE out := v & carry;")
                                 .check();
  EXPECT_EQ(letters(report), "TTF");
  EXPECT_THAT(report.warnings.at(0).message, HasSubstr("`mod` binds looser"));
  EXPECT_EQ(verdicts("INVARSPEC 3 + 3 mod 2 = 4"), "T");
}

TEST(Smv, DeepNesting) {
  constexpr std::size_t depth = 100'000;
  EXPECT_EQ(verdicts("VAR x : boolean; INVARSPEC " + std::string(depth, '(') + "x | !x" + std::string(depth, ')')),
            "T");
}

// The address sanitizer cannot follow an exception through more than 64 MB of stack.
#ifndef __SANITIZE_ADDRESS__
TEST(Smv, NestingPastTheLimitIsRefused) {
  EXPECT_THAT(refusal("VAR x : boolean; INVARSPEC " + std::string(300'000, '!') + "x"), HasSubstr("levels deep"));
  EXPECT_THAT(refusal("VAR a : m(a.p); MODULE m(p) INIT p.x"), HasSubstr("circular"));
}
#endif

TEST(Psl, MeansWhatItsLtlDoes) {
  const std::string model = "VAR a : boolean; b : boolean; c : boolean; v : array 0..1 of boolean; ";
  for (const auto& [psl, ltl] :
       std::vector<std::pair<std::string, std::string>>{{"always a -> b", "G (a -> b)"},
                                                        {"never a", "G !a"},
                                                        {"eventually! a & b", "F (a & b)"},
                                                        {"a until b", "[a U b] | (G a)"},
                                                        {"a until!_ b", "[a U a & b]"},
                                                        {"a before! b", "[!b U a & !b]"},
                                                        {"a before_ b", "[!b W a]"},
                                                        {"next[2](a)", "X X a"},
                                                        {"next_a[1:2](a)", "(X a) & (X X a)"},
                                                        {"next_e![0:1](a)", "a | (X a)"},
                                                        {"next_event!(a)[2](b)", "[!a U a & (X [!a U a & b])]"},
                                                        {"forall i in {0:1} : (F v[i])", "(F v[0]) & (F v[1])"},
                                                        {"forany i in boolean : (G a = i)", "(G a) | (G !a)"},
                                                        {"{a; b}(c)", "(a & (X b)) -> (X c)"},
                                                        {"{a} |=> {b[*2]; c}!", "a -> (X b & (X b & (X c)))"},
                                                        {"eventually! {a; b[*]; c}", "F a & (X [b U c])"},
                                                        {"always {{a; b} : {c; a}}", "G a & (X b & c & (X a))"},
                                                        {"never {{a; b} & {c}}", "G !(a & c & (X b))"},
                                                        {"a -> b -> c", "(a -> b) -> c"}}) {
    EXPECT_EQ(verdicts(model + "PSLSPEC (" + psl + ") <-> (" + ltl + "); PSLSPEC " + psl + ";"), "TF") << psl;
  }
  EXPECT_EQ(verdicts(model + "PSLSPEC AG EF a; PSLSPEC {a[*]; b} |=> {a}; PSLSPEC toint(a) in {0, 1};"), "TET");
}

TEST(GivenProperties, TakeEveryUsualSpelling) {
  const std::string model =
      "VAR n : 0..3; p : boolean; R : boolean; not : boolean; ASSIGN init(n) := 0; next(n) := n < 3 ? n + 1 : 3; p := "
      "n = 3; R := TRUE; not := FALSE; ";
  for (const char* truth : {"AG(EF p)",
                            "AGEF p",
                            "A G E F p",
                            "E(~p U p)",
                            "E[!p & R U p]",
                            "E !p U p",
                            "A[] n <= 3 and R",
                            "E<> p && n == 3",
                            "A<> p",
                            "E[] true",
                            "n = 1 --> p",
                            "G (n=0->F p)",
                            "[] <> p",
                            "GF p",
                            "□ ◇ p ∧ ¬ p",
                            "not p",
                            "!not",
                            "p => False => p",
                            "p imply False",
                            "⊤ ⇒ (p <=> n = 3)",
                            "R W p",
                            "p R R",
                            "A (G F p & F p)",
                            "EF \"n>2\"",
                            "EF p & !p",
                            "INVARSPEC n < 4",
                            "G (p -> O n = 0)"}) {
    EXPECT_EQ(verdicts(model, {truth}), "T") << truth;
  }
  EXPECT_EQ(verdicts(model, {"E<> p and !p", "AG F p", "p &", "E G F p"}), "FEEE");
}

TEST(GivenProperties, ComeFromFilesToo) {
  const Scratch folder;
  const std::string file = folder.write(
      "p.txt", "# a comment\r\nsafe: AG x | !x  // why\r\n\r\nx ? x : !x\r\n  late : F x # also\r\nnonsense");
  const CheckReport report = smv("VAR x : boolean; SPEC undefined SPEC (").check({.files = {file}});
  EXPECT_EQ(letters(report), "FTFE");
  EXPECT_EQ(report.properties[2].name + "=" + report.properties[2].text, "late=F x");
  ASSERT_EQ(report.errors.size(), 1U);
  EXPECT_EQ(report.errors[0].line, 6);
}

}  // namespace THIS_FILE
}  // namespace quia::test
