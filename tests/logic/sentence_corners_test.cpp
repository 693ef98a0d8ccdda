#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

const char* const counter = "VAR n : 0..9; ASSIGN init(n) := 0; next(n) := min(n + 1, 9); DEFINE K := 4;";

TEST(SentenceCorners, ComputedNumbers) {
  EXPECT_EQ(
      verdicts(counter, {"{n = 7} eventually within {10 - K}", "{n = 6} eventually within {10 - K}",
                         "{n = 1} at most {1 - 1} times", "For each i in -1..1, {n = 2 - i} eventually within {2 - i};",
                         "For each i in 0..2, for each j in {0..i - 1}, it is never the case that {n = i & n = j}"}),
      "FTFTT");
  EXPECT_THAT(refusal(counter, {"{n = 1} eventually within {1 - K}"}), HasSubstr("negative"));
  EXPECT_THAT(refusal(counter, {"For each i in 0..2000000000, for each j in 1..0, {n = 1} eventually"}),
              HasSubstr("more than"));
}

TEST(SentenceCorners, LabelsWithArgumentsAndSpaces) {
  Model model = Model::from_text("m.aut", "des (0,2,3)\n(0,\"send(1)\",1)\n(1,\"a !1\",2)\n");
  EXPECT_EQ(letters(model.check({.texts = {"it is never the case that send(1)", "send(1) can occur", "G !((send(1)))",
                                           "\"a !1\" eventually"}})),
            "FTFT");
  EXPECT_EQ(model.check({.texts = {"it is never the case that nosuch"}}).warnings.size(), 1U);
}

TEST(SentenceCorners, AMisspeltWordGetsAHint) {
  EXPECT_THAT(refusal(counter, {"{n = 1} eventualy"}), HasSubstr("`eventually`"));
}

TEST(SentenceCorners, QueryFilesAndRangesOfTimedModels) {
  const Scratch folder;
  Model model =
      Model::from_text("m.xta", "const int N = 2; process P() { state a, b; init a; trans a -> b {}; } system P;");
  EXPECT_EQ(letters(model.check({.files = {folder.write("m.q", "E<> P.b\nIt is never the case that P.b holds.\n")}})),
            "TF");
  EXPECT_EQ(
      letters(model.check({.texts = {"For each i in N, P.b can occur", "For each i in int[0,N], P.b can occur"}})),
      "ET");
}

}  // namespace THIS_FILE
}  // namespace quia::test
