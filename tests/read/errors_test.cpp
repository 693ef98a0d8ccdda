#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

void expect_refusals(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [body, message] : cases) EXPECT_THAT(refusal("\n" + body), HasSubstr(message)) << body;
}

TEST(Errors, NameTheUsualCauseInOtherLanguages) {
  const auto error = [](const char* name, const char* text, const char* property) {
    return first_error([&] { return Model::from_text(name, text).check({.texts = {property}}); });
  };
  const char* door = "process Door() { clock x; state Open; init Open; } system Door;";
  EXPECT_THAT(error("m.xta", door, "E<> Open"), HasSubstr("did you mean `Door.Open`?"));
  EXPECT_THAT(error("m.xta", door, "E<> x > 1"), HasSubstr("did you mean `Door.x`?"));
  EXPECT_THAT(error("m.rr", "v:\n a+: a\nrules\n a+ >> a-", "a"), HasSubstr("write `rules:`"));
  EXPECT_THAT(error("m.rr", "v:\n a+: a", "The door is never open"), HasSubstr("`quia patterns`"));
}

TEST(Errors, NameTheUsualCause) {
  expect_refusals({
      {"VAR x : 0..3;\nINIT x-1 = 0", "3:6: `x-1` is undefined [a name may contain `-`: to subtract, write `x - 1`]"},
      {"VAR a : boolean;\nSPEC a->a", "put a space after `a`"},
      {"VAR ready : boolean;\nINIT raedy", "3:6: `raedy` is undefined [did you mean `ready`?]"},
      {"VAR x : boolean; ASSIGN init(x) := true;", "write `TRUE`"},
      {"VAR x : boolean; a : m; MODULE m INIT x", "pass `x` to it as a parameter"},
      {"VAR x : boolean\ny : boolean;", "2:16: expected `;` before `y`"},
      {"VAR F : boolean;", "`F` is a reserved word"},
      {"VAR x : boolean; INIT x && x", "writes `&&` as `&`"},
      {"VAR x : boolean; ASSIGN init(x) = TRUE;", "`:=` assigns"},
      {"VAR x : boolean; ASSIGN next(x) := x and x;", "writes `and` as `&`"},
      {"VAR x : boolean; init(x) := TRUE;", "write `ASSIGN` before it"},
      {"VAR x : boolean; ASSIGN next(x) := case x : x; init(x) := x;", "is an `esac;` missing"},
      {"VAR x : bool;", "write `boolean`"},
      {"VAR x : integer;", "only finite types"},
      {"VAR w : word[4]; INIT w = 1", "like `0ud4_1`"},
      {"VAR s : {on, off}; INIT !s = on", "write `!(a = b)`"},
      {"VAR x : 0..3; INIT x = {1, 2}", "use `in`"},
      {"VAR x : boolean; SPEC G x", "LTL goes after LTLSPEC"},
      {"VAR x : boolean; FAIRNESS running", "`running` exists only"},
  });
}

TEST(Errors, AreDecidedOnTheDeclaredDomains) {
  expect_refusals({
      {"VAR x : 0..3; INVAR x < 3\nASSIGN next(x) := x + 1;",
       "3:8: cannot assign 4 to `x`, whose type is 0..3, when x = 3"},
      {"VAR x : 0..3; ASSIGN init(x) := 2..4;", "cannot assign 4"},
      {"VAR s : {a, b}; t : {b, c}; ASSIGN next(s) := t;", "cannot assign c to `s`, whose type is {a, b}, when t = c"},
      {"VAR x : 0..2; ASSIGN next(x) := case x = 0 : 1; x = 1 : 2; esac;",
       "2:33: no arm of this `case` applies, when x = 2"},
      {"VAR x : 0..3; INVARSPEC 4 / x > 0", "division by zero, when x = 0"},
      {"VAR a : array 0..2 of boolean; i : 0..3; INIT a[i]", "the index of `a` is outside 0..2, when i = 3"},
      {"VAR w : word[2]; n : 0..3; INIT (w << n) = w", "longer than the word, when n = 3"},
      {"VAR x : 0..3; b : boolean; ASSIGN next(b) := x;", "other than 0 and 1"},
  });
  EXPECT_EQ(
      verdicts("VAR x : 0..2; y : 0..4; ASSIGN next(x) := case x < 2 : x + 1; x = 2 : 0; esac; y := x != 0 ? 4 / x : "
               "2; DEFINE unused := case x = 0 : 1; esac; "
               "INVARSPEC x != 0 -> 4 / x > 1 INVARSPEC 4 / x > 1 | x = 0 INVARSPEC x != 9 MODULE idle INIT nowhere"),
      "TTT");
}

TEST(Errors, InTheStructureOfAModel) {
  expect_refusals({
      {"VAR a : boolean; ASSIGN next(a) := a; next(a) := !a;", "assigned twice"},
      {"VAR a : boolean; ASSIGN a := TRUE; init(a) := TRUE;", "also assigned"},
      {"FROZENVAR a : boolean; ASSIGN next(a) := a;", "is frozen"},
      {"VAR a : boolean; b : boolean; ASSIGN next(a) := next(b); b := a;", "a needs b needs a"},
      {"VAR a : array 0..1 of boolean; i : 0..1; ASSIGN next(a[i]) := TRUE;", "constant index"},
      {"DEFINE a := b; b := !a;", "in terms of itself"},
      {"VAR a : m; MODULE m VAR b : m;", "contains itself"},
      {"VAR a : m(1); MODULE m", "has 0 parameters"},
      {"VAR a : boolean; a : 0..1;", "declared twice"},
      {"VAR s : {s, t}; INIT s = t", "ambiguous"},
      {"VAR s : {a, b}; INIT s = 1", "does not apply"},
      {"IVAR i : boolean; DEFINE d := i; SPEC d", "`i` cannot be used in CTL"},
      {"IVAR i : boolean; TRANS next(i)", "no next value"},
      {"VAR a : boolean; INVAR next(a)", "`next` cannot be used in INVAR"},
      {"VAR a : boolean; DEFINE d := AG a;", "temporal operator"},
      {"VAR a : array 0..2000000000 of boolean;", "2:15: the flattened model"},
      {"INIT 4294967296 > 0", "32 bits"},
      {"INIT 0sd4_9 = 0sd4_1", "does not fit"},
      {"/-- never closed", "2:1: this comment is never closed"},
  });
}

/// Each of these once crashed a reader, or slipped through it.
TEST(Errors, InOddCorners) {
  const std::string idle = " process P() { state a; init a; } system P;";
  for (const auto& [name, text, property, message] : std::vector<std::array<std::string, 4>>{
           {"m.xta", "process P( ", "true", "expected `)`"},
           {"m.xta", "typedef int pair[2]; hybrid pair p;" + idle, "true", "only a clock can be hybrid"},
           {"m.xta", idle, "E<> \"P\".b", "no location or variable `b`"},
           {"m.xml", "<nta><declaration>/*&#abcdefghi;&#abcdefghi;&#abcdefghi;*/$</declaration></nta>", "true",
            "1:59:"},
           {"m.tck", "system:s\nevent:e\nprocess:P\nlocation:P:a{initial:}\nedge:P:a:a:e{do: end}", "true", "5:18:"},
           {"m.bnet", "a, next(a)", "true", "expected 0, 1 or a name"},
           {"m.aut", "des (0, 1, 1)\n(0, a, 0)", "X min= <a(;Y min= b)>tt", "the definition of `Y`"}}) {
    const auto check = [&, &file = name, &model = text, &asked = property] {
      return Model::from_text(file, model).check({.texts = {asked}});
    };
    EXPECT_THAT(first_error(check), HasSubstr(message)) << text;
  }
}

TEST(Errors, InOnePropertyLeaveTheOthersChecked) {
  const CheckReport report = smv("VAR x : 0..1; SPEC x = ) LTLSPEC G x < 2 SPEC 1 / x = 1 INVARSPEC x = 0").check();
  EXPECT_EQ(letters(report), "ETEF");
  EXPECT_EQ(report.status(), Status::BadInput);
}

TEST(Errors, ShowTheLineWithACaret) {
  const CheckReport report = smv("VAR x : boolean;\n\t/-- é --/ SPEC x & oops\n").check();
  EXPECT_EQ(to_text(report.errors.at(0), "error"),
            "m.smv:2:21: error: `oops` is undefined\n 2 | \t/-- é --/ SPEC x & oops\n   | \t                   ^~~~\n");
}

TEST(Preprocessor, DefinesConditionsAndOverrides) {
  const std::string body =
      "\n#define N 3 // size\n#define NEXT(v, n) \\\n ((v + 1) mod (n))\n#define CELL(i) c ## i\n"
      "#if N > 4 && !defined(SMALL)\nDEFINE big := TRUE;\n#elif 0\n#error no\n#else\nDEFINE big := FALSE; /* no "
      "*/\n#endif\n"
      "VAR CELL(1) : 0..N-1; -- N's\nASSIGN init(c1) := 0; next(c1) := NEXT(c1, N);\n";
  EXPECT_EQ(smv(body).states().reachable, "3");
  EXPECT_EQ(verdicts(body, {"!big & EF c1 = N - 1"}), "T");
  Model larger = smv(body, {.definitions = {{"N", "7"}, {"TYPO", "1"}}});
  EXPECT_EQ(larger.states().reachable, "7");
  EXPECT_EQ(letters(larger.check({.texts = {"big"}})), "T");
  EXPECT_THAT(larger.warnings().at(0).message, HasSubstr("`TYPO`"));
}

TEST(Preprocessor, ErrorsPointAtWhatWasWritten) {
  expect_refusals({
      {"#define LONGER 1\nINIT LONGER = 1 & oops", "3:19: `oops` is undefined"},
      {"#define BAD oops\nINIT TRUE & BAD", "3:13: `oops` is undefined"},
      {"#define SELF SELF\nINIT SELF", "`SELF` is undefined"},
      {"#if 1\n", "2:1: this is never closed"},
      {"#if 1 / 0\n#endif", "division by zero"},
      {"# a remark", "a comment starts with `--`"},
      {"#include \"none.smv\"", "2:1: cannot read none.smv"},
  });
}

TEST(Preprocessor, IncludesFilesBesideTheModel) {
  const Scratch folder;
  folder.write("part.smv", "MODULE m\nINIT oops");
  const std::string model = folder.write("m.smv", "#include \"part.smv\"\nMODULE main VAR a : m;");
  EXPECT_THAT(first_error([&] { return Model::load(model).check(); }), HasSubstr("2:6: `oops` is undefined"));
}

}  // namespace THIS_FILE
}  // namespace quia::test
