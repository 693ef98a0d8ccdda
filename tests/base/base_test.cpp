#include <future>

#include "base/budget.hpp"
#include "base/deep_stack.hpp"
#include "base/files.hpp"
#include "base/integer.hpp"
#include "base/room.hpp"
#include "base/spelling.hpp"
#include "base/watchdog.hpp"
#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

__extension__ using Wide = __int128;

Integer from(Wide value) {
  return (Integer(static_cast<std::int64_t>(value >> 62)) << 62) +
         static_cast<std::int64_t>(value & ((Wide{1} << 62) - 1));
}

TEST(Integer, AgreesWithTheCompilersWideIntegers) {
  Dice dice(1);
  const auto draw = [&] { return ((Wide{1} << dice.below(100)) + dice.below(3) - 1) * (dice.one_in(2) ? 1 : -1); };
  for (int round = 0; round < 5000; ++round) {
    const Wide a = draw();
    const Wide b = draw();
    const unsigned count = dice.below(100) + 1;
    const std::vector<std::pair<Integer, Wide>> results{
        {from(a) + from(b), a + b},           {from(a) - from(b), a - b},
        {from(a) & from(b), a & b},           {from(a) | from(b), a | b},
        {from(a) ^ from(b), a ^ b},           {from(a) >> count, a >> count},
        {from(a) * 1000, a * 1000},           {from(a) / from(b | 1), a / (b | 1)},
        {from(a) % from(b | 1), a % (b | 1)}, {from(a).wrapped(count, false), a & ((Wide{1} << count) - 1)}};
    for (const auto& [got, wanted] : results) ASSERT_EQ(got.to_string(), from(wanted).to_string());
    ASSERT_EQ(from(a) < from(b), a < b);
  }
  EXPECT_EQ(Integer::power_of_two(100).to_string(), "1267650600228229401496703205376");
  EXPECT_EQ((Integer(INT64_MIN) / -1).to_string(), "9223372036854775808");
}

TEST(Budget, AnOuterAttemptEndsTheInnerOnes) {
  Budget budget;
  const auto spin = [&] {
    for (;;) budget.spend(1);
  };
  int inner_returns = 0;
  EXPECT_FALSE(budget.attempt(1000, [&] {
    for (;; ++inner_returns) budget.attempt(300, spin);
  }));
  EXPECT_EQ(inner_returns, 3);
  EXPECT_TRUE(budget.attempt(10, [&] { budget.spend(5); }));
}

TEST(Budget, LimitsPassThroughAttempts) {
  const std::atomic<bool> cancel = true;
  Budget cancelled(0, 0, &cancel);
  EXPECT_THROW(cancelled.attempt(100, [&] { cancelled.spend(1); }), LimitReached);
  EXPECT_THROW(Budget(0, 1024).check(), LimitReached);
}

TEST(Budget, IsAskedBeforeALargeTableGrows) {
  const Budget full(0, 1024);
  std::vector<int> items(1 << 20);
  EXPECT_THROW(ask_room_to_add(items, full), LimitReached);
  items.pop_back();
  EXPECT_NO_THROW(ask_room_to_add(items, full));
  HashMap<int, int> map;
  map.reserve(1 << 16);
  EXPECT_NO_THROW(ask_room_to_add(map, full));
  for (int key = 0; map.size() < map.max_load(); ++key) map[key] = 0;
  EXPECT_THROW(ask_room_to_add(map, full), LimitReached);
  EXPECT_THROW(ask_room_to_add(map, -1, full), LimitReached);
  EXPECT_NO_THROW(ask_room_to_add(map, 0, full));
}

TEST(Watchdog, CallsOutWhileTheOwnerIsBusy) {
  for (const auto& [budget, reason] : {std::pair(Budget(0.01), "time limit"), {Budget(0, 1024), "memory limit"}}) {
    std::promise<std::string> alarm;
    const std::jthread watcher = watchdog(budget, [&](const std::string& why) { alarm.set_value(why); });
    EXPECT_THAT(alarm.get_future().get(), testing::HasSubstr(reason));
  }
}

TEST(DeepStack, RethrowsWhatTheJobThrows) {
  EXPECT_THROW(on_deep_stack([] { throw std::out_of_range("x"); }), std::out_of_range);
}

TEST(Files, AFailedWriteLeavesNothingBehind) {
  const Scratch folder;
  EXPECT_THROW(write_file(folder.path("missing/out.txt"), "x"), InputError);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path("")));
}

TEST(Spelling, SuggestsOnlyWhatIsNear) {
  EXPECT_EQ(suggest_spelling("recieve", {"send", "receive"}), "did you mean `receive`?");
  EXPECT_EQ(suggest_spelling("State", {"state"}), "did you mean `state`?");
  EXPECT_EQ(suggest_spelling("x", {"y"}), "");
}

}  // namespace THIS_FILE
}  // namespace quia::test
