#include <fmt/core.h>

#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

using testing::AllOf;
using testing::StartsWith;
using Texts = std::vector<std::string>;

std::string idle() { return " process Idle() { state a; init a; } system Idle;"; }

std::string answers(const std::string& text, const Texts& queries, const std::string& name = "m.xta") {
  return letters(Model::from_text(name, text).check({.texts = queries}));
}

std::string complaint(const std::string& text, const Texts& queries = {}, const std::string& name = "m.xta") {
  return first_error([&] { return Model::from_text(name, text).check({.texts = queries}); });
}

/// A process that goes from a to b by one edge.
std::string once(const std::string& declarations, const std::string& labels) {
  return declarations + " process P() { state a, b; init a; trans a -> b { " + labels + " }; } system P;";
}

std::string after(const std::string& declarations, const std::string& update, const std::string& values) {
  return letters(Model::from_text("m.xta", once(declarations, "assign " + update + ";"))
                     .check({.texts = {"sup{P.b}: " + values}}));
}

/// The location's body is on line 3, and the edge's on line 5.
std::string xml(const std::string& location, const std::string& edge, const std::string& more = "") {
  return fmt::format(R"(<nta><declaration>clock x; int n;</declaration><template><name>Door</name>
<location id="0"><name>shut</name>
{}
</location><location id="1"><name>open</name></location><init ref="0"/><transition><source ref="0"/><target ref="1"/>
{}
</transition></template><system>system Door;</system>{}</nta>)",
                     location, edge, more);
}

TEST(Uppaal, FreeParametersGiveAProcessForEachValue) {
  const std::string text = R"(int total;
    process P(const int[1,2] i, const int[0,1] j) { state a, b; init a; trans a -> b { assign total += 10 * i + j; }; }
    system P;)";
  EXPECT_EQ(answers(text, {"sup: total", "E<> P(2,1).b && total == 21", "E<> P(1,0).b && total == 21", "E<> P(3,0).b"}),
            "[62]TTE");
  EXPECT_EQ(Model::from_text("m.xta", text).states().reachable, "16");
}

TEST(Uppaal, ParametersByValueAndByReference) {
  EXPECT_EQ(answers(R"(int shared[2]; chan go; clock t;
    process P(int own, int &theirs, chan &c, clock &x) {
      state a, b; init a; trans a -> b { guard x >= 2; sync c!; assign own++, theirs = own; };
    }
    process Q() { state a, b; init a; trans a -> b { sync go?; }; }
    One = P(4, shared[1], go, t);
    system One, Q;)",
                    {"sup: One.own, shared[0], shared[1]", "inf{Q.b}: t"}),
            "[5, 0, 5][2]");
}

TEST(Uppaal, PartialInstantiation) {
  EXPECT_EQ(answers(R"(process P(const int a, const int b) { int v = a * b; state s; init s; }
    Tens(const int[1,3] k) = P(k, 10);
    Last = Tens(3);
    system Tens, Last;)",
                    {"sup: Tens(1).v, Tens(2).v, Last.v"}),
            "[10, 20, 30]");
}

TEST(Uppaal, ArraysStructuresAndTypes) {
  EXPECT_EQ(
      after("int m[2][3] = {{1, 2, 3}, {4, 5, 6}}; int r[3];", "r = m[1], m[1][0] = 9", "r[0], r[2], m[1][0], m[0][1]"),
      "[4, 6, 9, 2]");
  EXPECT_EQ(after("typedef struct { int n; bool on[2]; } cell_t; cell_t c = {7, {true, false}}; cell_t d; bool same;",
                  "d = c, same = d == c, d.on[1] = 5", "d.n, d.on[1], same, d == c"),
            "[7, 1, 1, 0]");
  EXPECT_EQ(after("typedef int[3,5] id_t; int v[id_t] = {30, 40, 50};", "v[3] += v[5]", "v[3], v[4]"), "[80, 40]");
}

TEST(Uppaal, AScalarSetIsARange) {
  EXPECT_EQ(answers(R"(typedef scalar[3] id_t; bool seen[id_t];
    process P(const id_t me) { state a, b; init a; trans a -> b { assign seen[me] = true; }; } system P;)",
                    {"sup: sum (i : id_t) seen[i]", "A[] forall (i : id_t) seen[i] == P(i).b"}),
            "[3]T");
}

TEST(Uppaal, MetaVariablesDoNotTellStatesApart) {
  const std::string rest =
      "int[0,3] m; process P() { state a; init a; trans a -> a { assign m = (m + 1) % 4; }; } system P;";
  EXPECT_EQ(Model::from_text("m.xta", rest).states().reachable, "4");
  EXPECT_EQ(Model::from_text("m.xta", "meta " + rest).states().reachable, "1");
  EXPECT_EQ(after("int u = 1, v = 2; meta int t;", "t = u, u = v, v = t", "u, v"), "[2, 1]");
}

TEST(Uppaal, Functions) {
  EXPECT_EQ(after(R"(int v[4] = {3, 1, 4, 2};
    void swap(int &a, int &b) { int t = a; a = b; b = t; }
    void sort(int &w[4]) {
      for (i : int[0,3]) { int j; for (j = 0; j < 3 - i; j++) if (w[j] > w[j + 1]) swap(w[j], w[j + 1]); }
    })",
                  "sort(v)", "v[0], v[1], v[2], v[3]"),
            "[1, 2, 3, 4]");
  EXPECT_EQ(after(R"(int r; int gcd(int a, int b) { while (b != 0) { int t = a % b; a = b; b = t; } return a; })",
                  "r = gcd(gcd(84, 36), gcd(90, 54))", "r"),
            "[6]");
  EXPECT_EQ(after(R"(int r; int odds() {
      int i, s; do { i++; if (i % 2 == 0) continue; if (i > 7) break; s += i; } while (true); return s; })",
                  "r = odds() + odds()", "r"),
            "[32]");
  EXPECT_EQ(after(R"(typedef struct { int a; int b; } pair_t; pair_t p = {1, 2}, q;
    pair_t flipped(pair_t v) { int t = v.a; v.a = v.b; v.b = t; return v; })",
                  "q = flipped(p)", "p.a, q.a, q.b"),
            "[1, 2, 1]");
}

TEST(Uppaal, ANameEndsWithItsBlock) {
  EXPECT_EQ(after(R"(int v = 1, r; void f(int p) {
      int v = 2; { int v = 3, p = 4; for (v : int[5,5]) r = v; r = 10 * r + (sum (v : int[0,1]) v); r = 10 * r + v; }
      r = 100 * r + 10 * v + p - 51000; })",
                  "f(7), v += 1", "r, v"),
            "[327, 2]");
  EXPECT_THAT(complaint("void f() { { int t; } t = 1; }" + idle()), HasSubstr("`t` is not declared"));
  EXPECT_THAT(complaint("void f() { int t; { int t; } int t; }" + idle()), StartsWith("1:34: `t` is declared twice"));
}

TEST(Uppaal, SelectHidesOuterNamesAndIndexesChannels) {
  EXPECT_EQ(answers(R"(int i = 50, got; chan c[4];
    process P() { state a, b; init a; trans a -> b { select i : int[0,3], j : int[0,1]; guard i != 2; sync c[i]!; assign got = 10 * i + j; }; }
    process Q() { state a; init a; trans a -> a { select k : int[1,3]; sync c[k]?; }; }
    system P, Q;)",
                    {"bounds{P.b}: got"}),
            "[[10, 11] [30, 31]]");
}

TEST(Uppaal, QuantifiersShortAndLong) {
  EXPECT_EQ(after("int a, b; bool c, d;",
                  "a = sum (i : int[1,4]) i * i, b = sum (i : int[1,100]) i, "
                  "c = forall (i : int[0,40]) i * i < 1600, d = exists (i : int[0,40]) i * i == 1600",
                  "a, b, c, d"),
            "[30, 5050, 0, 1]");
}

TEST(Uppaal, TheSyntaxOfVersionThree) {
  EXPECT_EQ(answers(R"(const LIMIT 3; int n; clock x;
    process P(int v; const step) { state a { x <= LIMIT }, b, c; init a;
      trans a -> b { guard x >= 1, v == 0; assign v := step, x := 0; }, -> c { guard x == LIMIT; }; }
    One := P(n, 2); system One;)",
                    {"sup: n", "inf{One.c}: x"}, "m.ta"),
            "[2][3]");
}

TEST(Uppaal, ABranchPointIsAFreeChoiceAndNoState) {
  const std::string text = R"(int n; process P() { state a, b, c; branchpoint p; init a;
    trans a -> p { assign n = 1; }, p -> b { assign n += 1; probability 9; }, p -> c { assign n += 2; probability 0; }; } system P;)";
  EXPECT_EQ(answers(text, {"E<> P.b && n == 2", "E<> P.c && n == 3", "E<> n == 1"}), "TTF");
  EXPECT_EQ(Model::from_text("m.xta", text).states().reachable, "3");
}

TEST(Uppaal, UnlistedChannelsHaveTheLevelOfDefault) {
  const auto ranked = [](const std::string& order) {
    return answers("broadcast chan c, d, e; chan priority " + order + R"(;
      process P() { state a, by_c, by_d, by_e; init a; trans a -> by_c { sync c!; }, a -> by_d { sync d!; }, a -> by_e { sync e!; }; }
      system P;)",
                   {"E<> P.by_c", "E<> P.by_d", "E<> P.by_e"});
  };
  EXPECT_EQ(ranked("c < d"), "FTF");
  EXPECT_EQ(ranked("c < d < default"), "FFT");
  EXPECT_EQ(ranked("c, d"), "TTT");
}

TEST(Uppaal, WhatOnlyStatisticsReadIsIgnored) {
  EXPECT_EQ(
      answers(once("double d = 0.5; hybrid clock cost;", "assign d = sqrt(d) * 2.0, cost = 0;") + " progress { 1; }",
              {"E<> P.b"}),
      "T");
}

TEST(Uppaal, DefinitionsReplaceConstants) {
  const std::string text = "const int N = 2; const int M = N * 3;" + idle();
  EXPECT_EQ(letters(Model::from_text("m.xta", text, {.definitions = {{"N", "2 + 3"}}}).check({.texts = {"sup: M"}})),
            "[15]");
  EXPECT_THAT(first_error([&] {
                return Model::from_text("m.xta", text, {.definitions = {{"K", "1"}}}).check();
              }),
              HasSubstr("no global constant `K`"));
}

TEST(Uppaal, Warnings) {
  const auto warned = [](const std::string& text) {
    const Model model = Model::from_text("m.xta", text);
    return model.warnings().empty() ? "" : model.warnings().front().message;
  };
  EXPECT_THAT(warned(once("int n;", "guard not n == 1;")), StartsWith("`not` binds tighter than `==`"));
  EXPECT_THAT(warned(once("bool p, q;", "guard p || q and p;")), StartsWith("`and` binds tighter than `||`"));
  EXPECT_EQ(warned(once("int n; bool p;", "guard (not (n == 1)) || (p and p);")), "");
  EXPECT_EQ(warned("int[3,5] v;" + idle()), "`v` starts at 3, since 0 is outside its range");
  EXPECT_EQ(answers("int n = 2; int[-5,-3] v;" + idle(), {"E<> not n == 1", "E<> true || true and false", "sup: v"}),
            "FT[-3]");
}

TEST(Uppaal, RefusalsSayWhat) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"import \"lib\" { int f(); };" + idle(), "external functions are not supported"},
           {"dynamic T();" + idle(), "dynamic templates are not supported"},
           {"before_update { }" + idle(), "`before_update` blocks are not supported"},
           {"clock x; process P() { state a { x' == 2 }; init a; } system P;", "differential equations"},
           {"clock x; process P() { state a { x < 1 || x > 2 }; init a; } system P;", "cannot offer a choice"},
           {once("double d;", "guard d > 1;"), "floating-point"},
           {once("clock x, y;", "guard x + y < 1;"), "the difference of two"},
           {once("clock x; urgent chan c;", "guard x < 1; sync c!;"), "urgent channel"},
           {once("int n;", "guard n++ > 0;"), "only an update can change a variable"},
           {once("int n; int f() { return n++; }", "guard f() > 0;"), "only an update can change a variable"},
           {once("const int N = 1;", "assign N = 2;"), "a constant cannot be changed"},
           {"int f(int n) { return f(n); }" + idle(), "cannot call itself"},
           {"int n = 2; int v[n];" + idle(), "`n` is a variable"},
           {"int v[2] = {1, 2, 3};" + idle(), "expected 2 values, but there are 3"},
           {"int[0,3] n = 4;" + idle(), "4 is outside the range [0, 3] of `n`"},
           {"process P(int n) { state a; init a; } system P;", "needs an argument"},
           {"int n;", "no system line"}})
    EXPECT_THAT(complaint(text), HasSubstr(message)) << text;
}

TEST(Uppaal, OneBadQueryDoesNotStopTheRest) {
  const CheckReport report = Model::from_text("m.xta", once("clock x;", ""))
                                 .check({.texts = {"Pr[<=10](<> P.b)", "control: A[] P.a", "E<> P.c", "A[] E<> P.b",
                                                   "G x < 3", "E<> (", "E<> P.b"}});
  EXPECT_EQ(letters(report), "EEEEEET");
  const Texts reasons{"statistical", "games", "no location or variable `c`", "cannot be asked this",
                      "LTL cannot speak of clocks"};
  for (std::size_t index = 0; index < reasons.size(); ++index)
    EXPECT_THAT(report.errors.at(index).message, HasSubstr(reasons[index]));
}

TEST(Uppaal, BoundsThatWouldCountStepsAreRefused) {
  Model model = Model::load(example("timed/crossing.xml"));
  for (const char* text : {"G (Gate.Closing -> F[0,2] Gate.Closed)", "F[1,1] Gate.Closed", "AG[0,2] Gate.Closed"}) {
    const CheckReport report = model.check({.texts = {text}});
    ASSERT_EQ(report.errors.size(), 1U) << text;
    EXPECT_THAT(report.errors[0].message, HasSubstr("cannot have bounds")) << text;
  }
  EXPECT_THAT(model.check({.texts = {"G (Gate.Closing -> X F Gate.Closed)"}}).errors, testing::IsEmpty());
}

TEST(Uppaal, QueryFiles) {
  const Scratch folder;
  const std::string file = folder.write(
      "m.q", "// E<> nothing\r\n/* two\nlines */\nE<> P.a && \\\r\n  P.b\n-----\n\nE<> P.oops\nE<> P.b // why\n");
  const CheckReport report = Model::from_text("m.xta", once("", "")).check({.files = {file}});
  EXPECT_EQ(letters(report), "FET");
  EXPECT_EQ(report.errors.at(0).line, 8);
  EXPECT_EQ(report.properties.back().text, "E<> P.b");
}

TEST(UppaalXml, EntitiesAndStoredQueries) {
  const std::string text = xml(R"(<label kind="invariant"><![CDATA[x <= 5]]></label>)",
                               R"(<label kind="guard">x &gt; 2 &amp;&amp; n &#60; 1</label>)",
                               "<queries><query><formula/></query><query><formula>// a heading</formula></query>"
                               "<query><formula>A&lt;&gt; Door.open</formula><result outcome=\"failure\"/></query>"
                               "<query><formula>inf{Door.open}: x</formula></query></queries>");
  EXPECT_EQ(answers(text, {}, "m.xml"), "T[> 2]");
}

TEST(UppaalXml, ErrorsNameTheTemplateThePlaceAndTheLine) {
  // The tag takes 20 columns, and the text before `oops` 20 more.
  EXPECT_THAT(complaint(xml("", R"(<label kind="guard">x &lt; 2 &amp;&amp; oops</label>)"), {}, "m.xml"),
              AllOf(StartsWith("5:41:"), HasSubstr("template Door"), HasSubstr("shut -> open"), HasSubstr("`oops`")));
  EXPECT_THAT(complaint(xml("<label kind=\"invariant\">x &lt;= 1 &amp;&amp;\n)</label>", ""), {}, "m.xml"),
              AllOf(StartsWith("4:1:"), HasSubstr("template Door"), HasSubstr("location shut")));
  EXPECT_THAT(complaint(xml("", R"(<label kind="gaurd">n == 1</label>)"), {}, "m.xml"),
              AllOf(StartsWith("5:"), HasSubstr("`gaurd`")));
  EXPECT_THAT(complaint(xml("", R"(<label kind="guard">n < 1</label>)"), {}, "m.xml"),
              AllOf(StartsWith("5:"), HasSubstr("`&lt;`")));
  EXPECT_THAT(complaint(xml("", "", "<lsc/>"), {}, "m.xml"), HasSubstr("live sequence charts"));
  EXPECT_THAT(complaint("<html/>", {}, "m.xml"), HasSubstr("no UPPAAL model"));
}

/// The first six lines of a model.
std::string tck() {
  return "system:s\nevent:e\nint:1:0:9:0:n\nprocess:P\nlocation:P:a{initial:}\nlocation:P:b{labels: end}\n";
}

TEST(Tck, Statements) {
  EXPECT_EQ(answers(tck() + "int:2:0:9:1:v\nedge:P:a:b:e{do: local i = 0; while i < 3 do i = i + 1; n = n + i end; "
                            "if n == 6 then v[1] = (if n > 9 then 2 else 7) else nop end}\n",
                    {"sup{end}: n, v[0], v[1]"}, "m.tck"),
            "[6, 1, 7]");
}

TEST(Tck, AnAssignmentOutOfRangeDisablesTheEdge) {
  EXPECT_EQ(answers(tck() + "edge:P:a:a:e{do: n = n + 4}\n", {"sup: n", "A[] deadlock <-> n == 8"}, "m.tck"), "[8]T");
}

TEST(Tck, AWeakParticipantJoinsIfItCan) {
  const auto joined = [](const std::string& from, const std::string& mark) {
    return answers(tck() + "edge:P:a:b:e\nprocess:Q\nlocation:Q:a{initial:}\nlocation:Q:b\nedge:Q:" + from +
                       ":b:e\nsync:P@e:Q@e" + mark + "\n",
                   {"E<> P.b && Q.a", "E<> P.b && Q.b"}, "m.tck");
  };
  EXPECT_EQ(joined("a", "?"), "FT");
  EXPECT_EQ(joined("b", "?"), "TF");
  EXPECT_EQ(joined("b", ""), "FF");
}

TEST(Tck, SeveralInitialStates) {
  const std::string text = tck() + "location:P:c{initial:}\nedge:P:c:b:e\n";
  EXPECT_EQ(Model::from_text("m.tck", text).states().initial, "2");
  EXPECT_EQ(answers(text, {"E<> end", "A[] !end", "P.a", "P.a || P.c"}, "m.tck"), "TFFT");
}

TEST(Tck, Errors) {
  EXPECT_THAT(complaint(tck() + "edge:P:a:z:e\n", {}, "m.tck"), StartsWith("7:10: the location `z` is not declared"));
  EXPECT_THAT(complaint(tck() + "process:Q\nlocation:Q:a\n", {}, "m.tck"),
              StartsWith("7:9: `Q` has no initial location"));
  EXPECT_THAT(complaint(tck() + "sync:P@e:P@e\n", {}, "m.tck"), HasSubstr("takes part twice"));
  EXPECT_THAT(Model::from_text("m.tck", tck() + "edge:P:a:b:e{provded: n == 1}\n").warnings().at(0).hint,
              HasSubstr("provided"));
}

TEST(Tck, HasNoConstantForADefinitionToSet) {
  EXPECT_THAT(first_error([] {
                return Model::from_text("m.tck", tck(), {.definitions = {{"N", "1"}}}).check();
              }),
              HasSubstr("-D"));
}

}  // namespace THIS_FILE
}  // namespace quia::test
