#include <fmt/core.h>

#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

/// An SMV expression, and its value, worked out here, for given x, y and w. Division by zero is guarded in the text.
struct Term {
  std::string text;
  std::function<std::int64_t(int x, int y, int w)> value;
};

class Terms {
 public:
  explicit Terms(int seed) : dice_(seed) {}

  Term number(int depth) {
    const int constant = dice_.one_in(8) ? dice_.any_of<int>({INT32_MAX, -INT32_MAX, 65536}) : dice_.below(13) - 6;
    const int kind = dice_.below(depth == 0 ? 4 : 13);
    if (kind == 0) return {fmt::format("({})", constant), [=](int, int, int) { return constant; }};
    if (kind == 1) return {"x", [](int x, int, int) { return x; }};
    if (kind == 2) return {"y", [](int, int y, int) { return y; }};
    if (kind == 3) return {"toint(w)", [](int, int, int w) { return w; }};
    if (kind == 4) {
      const Term inner = word(depth - 1);
      return {"toint(" + inner.text + ")", inner.value};
    }
    const Term a = number(depth - 1);
    return combined(kind - 5, a, number(depth - 1), "0", 32);
  }

 private:
  Term word(int depth) {
    const int constant = dice_.below(8);
    if (depth == 0 && dice_.one_in(2))
      return {fmt::format("0sb3_{:03b}", constant), [=](int, int, int) { return wrapped(constant, 3); }};
    if (depth == 0) return {"w", [](int, int, int w) { return w; }};
    const Term a = word(depth - 1);
    const int distance = constant / 2;
    switch (dice_.below(6)) {
      case 0:
        return {fmt::format("({} >> {})", a.text, distance),
                [=](int x, int y, int w) { return a.value(x, y, w) >> distance; }};
      case 1:
        return {fmt::format("(!{} << {})", a.text, distance),
                [=](int x, int y, int w) { return wrapped(~a.value(x, y, w) * (1 << distance), 3); }};
      case 2:
        return {fmt::format("signed({0}[0:0] :: {0}[2:1])", a.text), [=](int x, int y, int w) {
                  return wrapped((a.value(x, y, w) & 1) * 4 + (a.value(x, y, w) >> 1 & 3), 3);
                }};
      default: return combined(dice_.below(8), a, word(depth - 1), "0sd3_0", 3);
    }
  }

  static std::int64_t wrapped(std::int64_t value, int width) {
    const std::int64_t half = std::int64_t{1} << (width - 1);
    return ((value + half) & (2 * half - 1)) - half;
  }

  static Term combined(int kind, const Term& a, const Term& b, const char* zero, int width) {
    constexpr std::array forms{"({0} + {1})",
                               "({0} - {1})",
                               "({0} * {1})",
                               "({1} = {2} ? {2} : {0} / {1})",
                               "({1} = {2} ? {2} : {0} mod {1})",
                               "min({0}, {1})",
                               "({0} >= {1} ? {0} : -{1})",
                               "({0} = {1} ? {2} : abs({0}))"};
    return {fmt::format(fmt::runtime(forms.at(kind)), a.text, b.text, zero), [=](int x, int y, int w) {
              const std::int64_t p = a.value(x, y, w);
              const std::int64_t q = b.value(x, y, w);
              return wrapped(std::array{p + q, p - q, p * q, q == 0 ? 0 : p / q, q == 0 ? 0 : p % q, std::min(p, q),
                                        p >= q ? p : -q, p == q ? 0 : std::abs(p)}
                                 .at(kind),
                             width);
            }};
  }

  Dice dice_;
};

TEST(Expressions, GatesAndEvaluatorAgreeWithPlainArithmetic) {
  for (int seed = 0; seed < seeds(120); ++seed) {
    const Term term = Terms(seed).number(3);
    std::string table;
    for (int x = -3; x <= 2; ++x) {
      for (const int y : {-7, 0, 5}) {
        for (int w = -4; w < 4; ++w)
          table += fmt::format("x = {} & y = {} & toint(w) = {} : {};", x, y, w, term.value(x, y, w));
      }
    }
    // The second invariant fails, and so has the evaluator confirm one row.
    const std::string model = fmt::format(
        "VAR x : -3..2; y : {{-7, 0, 5}}; w : signed word[3]; DEFINE t := {}; r := case {} esac;", term.text, table);
    ASSERT_EQ(verdicts(model, {"t = r", fmt::format("INVARSPEC t != r | x != {}", seed % 6 - 3)}), "TF") << term.text;
  }
}

TEST(Expressions, MixedEnumerations) {
  const std::string model = "VAR a : {1, 2, none}; b : {none, other, 2}; n : 0..2; c : boolean; ";
  const auto count = [&](const std::string& formula) { return smv(model).states({.texts = {formula}}).sets[0].states; };
  EXPECT_EQ(count("a = b"), "12");
  EXPECT_EQ(count("a = n"), "12");
  EXPECT_EQ(count("(c ? a : n) = (c ? b : a)"), "12");
  EXPECT_EQ(count("a in {n, other}"), "12");
  EXPECT_EQ(count("b in 0..5"), "18");
  EXPECT_EQ(count("(c ? none : other) in 0..5"), "0");
  EXPECT_EQ(count("1..2 in {a, b}"), "6");
}

}  // namespace THIS_FILE
}  // namespace quia::test
