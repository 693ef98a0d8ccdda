#include <fmt/core.h>

#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

// The sanitizers' frames are many times as large.
#ifdef __SANITIZE_ADDRESS__
constexpr int deep = 1200;
#else
constexpr int deep = 100'000;
#endif

/// The pattern once for each number below the count: {0} is that number, and {1} the next.
std::string each(int count, const char* pattern) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}

std::string nested(const char* open, const std::string& inside, const char* close, int depth = deep) {
  return each(depth, open) + inside + each(depth, close);
}

/// What is given to these stands on line 2.
std::string in_smv(const std::string& body) { return "MODULE main VAR x : boolean;\n" + body; }
std::string in_xta(const std::string& declarations, const std::string& labels = "") {
  return "int x;\n" + declarations + " process P() { state a, b; init a; trans a -> b {" + labels + "}; } system P;";
}

TEST(Limits, DeepModelsAreChecked) {
  const std::string tck = "system:s\nevent:e\nint:1:0:1:0:x\nprocess:P\nlocation:P:a{initial:}\nedge:P:a:a:e{do:";
  // Locations nest by indentation, so their file grows with the square of their depth.
  std::string locations = "location l0:\n v:\n  x+: x\n";
  for (std::size_t indent = 1; indent < 2000; ++indent) locations += std::string(indent, ' ') + "location l:\n";
  const std::string branches = "int x; process P() { state a, b; branchpoint p0" + each(deep, ", p{1}") +
                               "; init a; trans a -> p0 {}" + each(deep, ", p{} -> p{} {{}}") +
                               fmt::format(", p{} -> b {{ assign x = 1; }}; }} system P;", deep);
  for (const auto& [name, text, property] : std::vector<std::array<std::string, 3>>{
           {"m.smv", in_smv("INIT " + nested("!(!", "x", ")", deep / 2)), "x"},
           {"m.smv", in_smv("DEFINE " + each(deep, "d{} := !d{};") + fmt::format("d{} := x; INIT d0", deep)), "x"},
           {"m.smv", each(deep, "#define A{} (A{})\n") + in_smv(fmt::format("#define A{} x\nINIT A0", deep)), "x"},
           {"m.mrr", locations, "AG l0.x"},
           {"m.xta", in_xta(nested("struct {{", "int a;", "}} a;", deep - 1) + " int y = 1;"), "E<> y == 1"},
           {"m.xta", in_xta("int a" + each(deep, "[1]") + " = " + nested("{{", "7", "}}") + ";"),
            "E<> a" + each(deep, "[0]") + " == 7"},
           {"m.xta", branches, "E<> x == 1"},
           {"m.bnet", "a, " + nested("(", "1", ")"), "AF a"},
           {"m.dot", "digraph { __start -> a -> " + nested("subgraph g {{ b ", "c", "}}") + "}", "<true>id = c"},
           {"m.dot", "digraph { __start -> a;" + each(deep, "subgraph g {{ a }} -> s{};") + "}", "AX deadlock"},
           {"m.dot", "digraph { __start" + each(deep, " -> s{}") + "}", "AF deadlock"},
           {"m.ccs", "P = " + nested("a.(", "0", ")") + ";", "<a><a>tt"},
           {"m.xta", in_xta("", "assign x = " + nested("(", "1", ")") + ";"), "E<> x == 1"},
           {"m.xta", in_xta("void f() {" + each(deep, "if (x == {1} + 1) x = 0; else ") + "x = 1; }", "assign f();"),
            "E<> x == 1"},
           {"m.xta", in_xta("void f() " + nested("{{ int y; x = y;", "", "x = 1; }}"), "assign f();"), "E<> x == 1"},
           {"m.tck", tck + nested("if x == 0 then ", "x = 1", " end") + "}", "E<> x == 1"}}) {
    EXPECT_EQ(letters(Model::from_text(name, text).check({.texts = {property}})), "T") << text.substr(0, 80);
  }
}

void expect_refusals(const std::vector<std::array<std::string, 3>>& cases) {
  for (const std::array<std::string, 3>& one : cases) {
    const std::string refusal = first_error([&] { return Model::from_text(one[0], one[1]).check(); });
    EXPECT_THAT(refusal, testing::AllOf(testing::StartsWith("2:"), HasSubstr(one[2]))) << one[1].substr(0, 80);
  }
}

#ifndef __SANITIZE_ADDRESS__
TEST(Limits, DeeperOnesAreRefusedAtTheirLine) {
  constexpr int deeper = 260'000;
  const std::string message = "250000 levels deep";
  expect_refusals({{"m.smv", in_smv("PSLSPEC " + std::string(deeper, '{')), message},
                   {"m.bnet", "\na, " + std::string(deeper, '('), message},
                   {"m.ccs", "\nP = " + std::string(deeper, '('), message},
                   {"m.xta", in_xta("void f() " + std::string(deeper, '{')), message},
                   {"m.xta", in_xta("int a" + each(deeper, "[1]") + ";"), message},
                   {"m.xta", in_xta("typedef int t0;" + each(deeper, "typedef struct {{ t{} a; }} t{};")), message},
                   {"m.smv", in_smv("PSLSPEC {x" + each(2000, "[*10000]") + "}"), message},
                   {"m.dot", "digraph {\n" + std::string(deeper, '{'), message}});
}

TEST(Limits, WhatNeverEndsIsRefusedAtItsLine) {
  expect_refusals({{"m.xta", in_xta("int f() { while (true) {} return 1; } const int c = f();"), "may never end"}});
  const std::string doubling = each(60, "#define A{0} A{1} A{1}\n") + "#define A60\n";
  EXPECT_THAT(refusal("\n" + doubling + "A0"), testing::StartsWith("63:1: expanding this macro"));
}
#endif

/// Six million, unless the guard rules some out. To make any of them would be an error.
std::string many_edges(const std::string& guard) {
  return "int x;\nprocess P(const int[0, 9] n) { state a; init a; trans a -> a { select i : int[1, 600000]; " + guard +
         " assign oops = 1; }; } system P;";
}

TEST(Limits, EdgesThatAGuardMayRuleOutAreNotForeseen) {
  for (const char* guard : {"guard i == n;", "guard i == 1 && x == 0;"})
    expect_refusals({{"m.xta", many_edges(guard), "`oops` is not declared"}});
}

TEST(Limits, SentencesNestSixteenDeep) {
  EXPECT_EQ(verdicts("VAR x : boolean;", {nested("{{", "x", "}} can occur", 16)}), "T");
  EXPECT_THAT(refusal("VAR x : boolean;", {nested("{{", "x", "}} can occur and only after some x", 60)}),
              HasSubstr("at most 16 deep"));
}

TEST(Limits, WhatIsTooLargeIsRefusedAtItsLine) {
  const std::string names = "more than 5000000 names";
  const std::string cells = "at most 4194304 variables";
  const std::string edges = "at most 5000000 edges";
  expect_refusals({
      {"m.smv", in_smv("a : array 0..2000000000 of boolean;"), names},
      {"m.smv", in_smv("a : m0; " + each(60, "MODULE m{0} VAR a : m{1}; b : m{1}; ") + "MODULE m60"), names},
      {"m.smv", in_smv("ISA m0 " + each(60, "MODULE m{0} ISA m{1} ISA m{1} ") + "MODULE m60"), names},
      {"m.smv", in_smv("a : m; MODULE m VAR b : n; MODULE n ISA m"), "contains itself"},
      {"m.smv", "#define F(a) a\n" + nested("F(", "x", ")", 100'000), "more than 16 MB"},
      {"m.smv", in_smv("DEFINE d := 0..2000000000 in {toint(x), 2};"), "against another range"},
      {"m.smv", "\n#if " + std::string(1'000'000, '9') + "\n#endif", "64 bits"},
      {"m.smv", "\n#if " + each(1000, "4000000000 * ") + "1\n#endif", "64 bits"},
      {"m.mrr", "v:\n bool[2000000000] a = 0: a\n", names},
      {"m.mrr", "location a[9]:\n location b[9000]:\n  location c[9000]:\n   v:\n    x+: x\n", names},
      {"m.mrr", "rules:\n a[" + nested("(0 < ", "1", " < 2)", 60) + "] == 0 >> a[0] = 1\nv:\n bool[2] a = 0: a",
       "too large"},
      {"m.xta", in_xta("int a[2000000000];"), cells},
      {"m.xta", in_xta("typedef int t0;" + each(60, "typedef struct {{ t{0} a; t{0} b; }} t{1};")), cells},
      {"m.xta", in_xta("struct {} a[4000000][4000000];"), "needs a field"},
      {"m.xta", in_xta(nested("struct {{", "int a;", "}} a, b;", 60)), cells},
      {"m.xta", in_xta("int a[4000000]" + each(1000, "[1]") + ";"), "more than 1 GB"},
      {"m.xta", many_edges(""), edges},
      {"m.xta", many_edges("guard x == i;"), edges},
      {"m.xta", in_xta("", "select " + each(1000, "i{} : int[0, 0], ") + "j : int[0, 0];"), "at most 1000 names"},
      {"m.xta", in_xta("", "guard " + each(12, "forall (i{} : int[0, 14]) ") + "x == 1;"), "too many values"},
      {"m.xta", in_xta("", "select i : int[0, 900000], j : int[0, 60000]; guard false;"), "too many values"},
      {"m.tck", "system:s\nint:2000000000:0:1:0:y\n", cells},
      {"m.aut", "\ndes (0, 2000000, 2000000000)\n(0, a, 1999999999)\n", "but the file has 1"},
      {"m.ccs", "P = Q;\nQ = R; R = R + a.0;", "without a step"},
  });
}

TEST(Limits, AnEdgeMaySelectManyNames) {
  const std::string selects = "select " + each(7, "i{} : int[0, 1], ") + "j : int[0, 0];";
  EXPECT_EQ(
      Model::from_text("m.xta", in_xta("", selects + "assign x = " + each(7, "i{} + ") + "j;")).states().reachable,
      "9");
}

TEST(Limits, AnErrorInAMacroLeavesItWorking) {
  const std::string body = "\n#define ID(a) a\n#define ON(a) ID(a)\n#define TWO(a) ID(a, a)\nVAR x : boolean; INIT x";
  const CheckReport report = smv(body).check({.texts = {"TWO(x)", "TWO(x)", "ON(x)"}});
  EXPECT_EQ(letters(report), "EET");
  EXPECT_EQ(report.properties[1].reason, report.properties[0].reason);
}

/// Each is cancelled as its file is loaded, and must notice before it comes to the fault at the end.
TEST(Limits, EveryReaderCanBeStopped) {
  constexpr int many = 8000;
  const std::string fault = "\n$";
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"m.smv", in_smv(each(many, "INIT x\n")) + fault},
           {"m.rr", "v:\n a+: a\nrules:\n" + each(many, "a+ >> a-\n") + fault},
           {"m.bnet", each(many, "v{}, v{}\n") + fault},
           {"m.xta", each(many, "int v{};\n") + fault},
           {"m.xml", "<nta><declaration>" + each(many, "int v{};\n") + fault + "</declaration></nta>"},
           {"m.tck", "system:s\n" + each(many, "event:e{}\n") + fault},
           {"m.aut", "des (0, 1, 1)\n" + each(2 * many, "({}, a, {})\n") + fault},
           {"m.ccs", each(many, "P{} = a.P{};\n") + fault},
           {"m.caal", "[" + each(many, "{}, ") + fault},
           {"m.dot", "digraph {" + each(many, "s{};\n") + fault}}) {
    std::atomic<bool> cancel = false;
    const Limits limits{.cancel = &cancel, .progress = [&](const std::string&) { cancel = true; }};
    EXPECT_THROW(Model::from_text(name, text, {.limits = limits}), Stopped) << name;
  }
}

}  // namespace THIS_FILE
}  // namespace quia::test
