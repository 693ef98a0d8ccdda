#include <fmt/core.h>

#include "base/sequences.hpp"
#include "engine/timed/inequalities.hpp"
#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

using Variables = std::array<std::int64_t, 3>;
struct Undefined : std::exception {};

/// A piece of UPPAAL's language, and the same in C++.
struct Piece {
  std::string text;
  std::function<std::int64_t(Variables&)> run;
};

std::int64_t fitted(std::int64_t value) {
  if (value < INT32_MIN || value > INT32_MAX) throw Undefined();
  return value;
}

std::int64_t applied(std::string_view sign, std::int64_t a, std::int64_t b) {
  if (sign == "/" || sign == "%") {
    if (b == 0) throw Undefined();
    return sign == "/" ? a / b : a % b;
  }
  const std::map<std::string_view, std::int64_t> results{
      {"+", a + b}, {"-", a - b},           {"*", a * b},           {"&", a & b},  {"|", a | b},
      {"^", a ^ b}, {"<?", std::min(a, b)}, {">?", std::max(a, b)}, {"<", a < b},  {"<=", a <= b},
      {">", a > b}, {">=", a >= b},         {"==", a == b},         {"!=", a != b}};
  return results.at(sign);
}

Piece expression(Dice& dice, int depth) {
  if (depth == 0) {
    if (const int index = dice.below(5); index < 3)
      return {fmt::format("v[{}]", index), [=](Variables& v) { return v.at(index); }};
    const std::int64_t value = std::int64_t{dice.below(15) - 7} * (dice.one_in(10) ? 10'000 : 1);
    return {fmt::format("({})", value), [=](Variables&) { return value; }};
  }
  const Piece a = expression(dice, dice.below(depth));
  const Piece b = expression(dice, depth - 1);
  const int count = dice.below(4);
  switch (dice.below(20)) {
    case 0:
      return {fmt::format("({} && {})", a.text, b.text), [=](Variables& v) { return a.run(v) != 0 && b.run(v) != 0; }};
    case 1:
      return {fmt::format("({} || {})", a.text, b.text), [=](Variables& v) { return a.run(v) != 0 || b.run(v) != 0; }};
    case 2: return {fmt::format("(!{})", b.text), [=](Variables& v) { return b.run(v) == 0; }};
    case 3: return {fmt::format("abs({})", b.text), [=](Variables& v) { return fitted(std::abs(b.run(v))); }};
    case 4:
      return {fmt::format("({} << {})", b.text, count), [=](Variables& v) { return fitted(b.run(v) * (1 << count)); }};
    case 5: return {fmt::format("({} >> {})", b.text, count), [=](Variables& v) { return b.run(v) >> count; }};
    case 6:
      return {fmt::format("(v[0] > 0 ? {} : {})", a.text, b.text),
              [=](Variables& v) { return (v[0] > 0 ? a : b).run(v); }};
    case 7:
      return {fmt::format("minus({}, {})", a.text, b.text), [=](Variables& v) { return fitted(a.run(v) - b.run(v)); }};
    default: break;
  }
  const auto sign =
      dice.any_of<std::string>({"+", "-", "*", "/", "%", "&", "|", "^", "<?", ">?", "<", "<=", ">", ">=", "==", "!="});
  return {fmt::format("({} {} {})", a.text, sign, b.text),
          [=](Variables& v) { return fitted(applied(sign, a.run(v), b.run(v))); }};
}

/// It runs to 1 if it returns from its function.
Piece statement(Dice& dice, int depth) {
  const Piece value = expression(dice, 1 + dice.below(3));
  if (depth == 0) {
    if (dice.one_in(10)) return {"return;", [](Variables&) { return 1; }};
    const int index = dice.below(3);
    const auto sign = dice.any_of<std::string>({"", "+", "-", "^"});
    return {fmt::format("v[{}] {}= {};", index, sign, value.text), [=](Variables& v) {
              v.at(index) = sign.empty() ? value.run(v) : fitted(applied(sign, v.at(index), value.run(v)));
              return 0;
            }};
  }
  const Piece a = statement(dice, depth - 1);
  const Piece b = statement(dice, dice.below(depth));
  const auto both = [=](Variables& v) { return a.run(v) != 0 || b.run(v) != 0; };
  switch (dice.below(3)) {
    case 0:
      return {fmt::format("if ({}) {{ {} }} else {{ {} }}", value.text, a.text, b.text),
              [=](Variables& v) { return (value.run(v) != 0 ? a : b).run(v); }};
    case 1: return {a.text + b.text, both};
    default:
      return {fmt::format("for (i : int[1,3]) {{ if ({}) break; {} {} }}", value.text, a.text, b.text),
              [=](Variables& v) {
                for (int turn = 0; turn < 3 && value.run(v) == 0; ++turn) {
                  if (both(v)) return 1;
                }
                return 0;
              }};
  }
}

TEST(TimedArithmetic, RandomFunctionsAgreeWithCpp) {
  int defined = 0;
  const int count = std::max(seeds(300), 20);
  for (int seed = 0; seed < count; ++seed) {
    Dice dice(seed);
    Variables v{dice.below(19) - 9, dice.below(19) - 9, dice.below(19) - 9};
    const Piece body = statement(dice, dice.below(4));
    const std::string text = fmt::format(R"(int32_t w[3] = {{{}, {}, {}}};
      int32_t minus(int32_t a, int32_t b) {{ return a - b; }}
      void f(int32_t &v[3]) {{ {} }}
      process P() {{ state a, b; init a; trans a -> b {{ assign f(w); }}; }} system P;)",
                                         v[0], v[1], v[2], body.text);
    std::string expected;
    try {
      body.run(v);
      expected = "T";
      ++defined;
    } catch (const Undefined&) {
      expected = "E";
    }
    // The search runs compiled code, and the witness is replayed on the plain evaluator.
    const std::string query = fmt::format("E<> P.b && w[0] == {} && w[1] == {} && w[2] == {}", v[0], v[1], v[2]);
    ASSERT_EQ(letters(Model::from_text("m.xta", text).check({.texts = {query}})), expected) << text << '\n' << query;
  }
  EXPECT_GT(defined, count / 2);
}

bool satisfies(const std::vector<timed::Inequality>& inequalities, const std::vector<Rational>& values) {
  return std::ranges::all_of(inequalities, [&](const timed::Inequality& each) {
    Rational total;
    for (const auto& [unknown, factor] : each.sum) total = total + values[unknown] * factor;
    const Rational limit = zone::constant_of(each.bound);
    return zone::is_strict(each.bound) ? total < limit : total <= limit;
  });
}

TEST(TimedArithmetic, InequalitiesAreSolvedWheneverAGridPointFits) {
  std::array<int, 2> outcomes{};
  Budget budget;
  for (int seed = 0; seed < std::max(seeds(150), 30); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const bool differences = dice.one_in(3);
    std::vector<timed::Inequality> inequalities(2 + dice.below(3));
    for (timed::Inequality& each : inequalities) {
      const auto first = static_cast<std::size_t>(dice.below(3));
      each.sum = {{first, 1}, {(first + 1 + dice.below(2)) % 3, -1}};
      if (!differences) each.sum = {{1, dice.any_of<int>({-2, -1, 1, 2})}, {2, dice.any_of<int>({-2, -1, 1, 2})}};
      each.bound = dice.below(12) - 5;
    }
    const auto solution = timed::solve(inequalities, 3, budget);
    ++outcomes.at(solution ? 1 : 0);
    if (solution) {
      EXPECT_TRUE(solution->front() == 0 && std::ranges::min(*solution) == 0 && satisfies(inequalities, *solution));
      continue;
    }
    for (int a = 0; a <= 24; ++a) {
      for (int b = 0; b <= 24; ++b) ASSERT_FALSE(satisfies(inequalities, {0, Rational(a, 6), Rational(b, 6)}));
    }
  }
  EXPECT_THAT(outcomes, testing::Each(testing::Gt(2)));
}

TEST(TimedArithmetic, Rationals) {
  EXPECT_EQ((Rational(1, 6) + Rational(1, 3)).to_string(), "1/2");
  EXPECT_EQ(Rational(6, -4).to_string(), "-3/2");
  EXPECT_EQ((Rational(INT64_MAX) * 4 / 8).to_string(), "9223372036854775807/2");
  EXPECT_LT(Rational(2, 3), Rational(3, 4));
  EXPECT_EQ(Rational::parse("1.25"), Rational(5, 4));
  for (const char* text : {"", "1/0", "1/", "x"}) EXPECT_FALSE(Rational::parse(text)) << text;
  EXPECT_EQ(Rational::simplest_between(Rational(1, 3), Rational(1, 2)), Rational(2, 5));
  EXPECT_EQ(Rational::simplest_between(1, 2), Rational(3, 2));
}

TEST(Sequences, TruncationForgetsOnlyTheLast) {
  for (const std::uint32_t widths : {1U, 3U}) {
    const auto words = [&](std::uint32_t number) { return std::vector(1 + number % widths, number); };
    Sequences table;
    for (std::uint32_t number = 0; number < 200; ++number) table.add(words(number));
    table.truncate(70);
    for (std::uint32_t number = 0; number < 200; ++number)
      EXPECT_EQ(table.find(words(number)), number < 70 ? std::optional(number) : std::nullopt);
    EXPECT_EQ(table.add(words(151)), std::pair(70U, true));
    EXPECT_EQ(table.copy(70), words(151));
  }
}

}  // namespace THIS_FILE
}  // namespace quia::test
