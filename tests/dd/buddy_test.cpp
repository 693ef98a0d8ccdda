#include <bdd.h>

#include <numeric>

#include "dd/manager.hpp"
#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

/// Functions too large for truth tables, with collection, growth and sifting happening as they will.
TEST(Buddy, CountsTheSameOnLongRandomSequences) {
  constexpr int variables = 26;
  bdd_init(500'000, 50'000);
  bdd_gbc_hook(nullptr);
  bdd_setvarnum(variables);
  std::size_t largest = 0;
  for (int seed = 0; seed < std::max(4, seeds(4)); ++seed) {
    Budget budget;
    dd::Manager manager(budget);
    manager.add_on_top(variables);
    std::vector<dd::Variable> all(variables);
    std::iota(all.begin(), all.end(), 0);
    std::vector<std::pair<dd::Bdd, bdd>> pool;
    for (const dd::Variable variable : all)
      pool.emplace_back(manager.literal({variable}), bdd_ithvar(static_cast<int>(variable)));
    Dice dice(seed);
    for (int step = 0; step < 400; ++step) {
      const auto [f, their_f] = dice.any_of(pool);
      const auto [g, their_g] = dice.any_of(pool);
      const auto [h, their_h] = dice.any_of(pool);
      const auto [x, their_x] = pool[dice.below(variables)];
      const int operation = dice.below(4);
      const dd::Bdd ours = operation == 0   ? f - g
                           : operation == 1 ? f ^ g
                           : operation == 2 ? manager.ite(f, g, ~h)
                                            : manager.and_exists(f, g, x);
      const bdd theirs = operation == 0   ? their_f - their_g
                         : operation == 1 ? their_f ^ their_g
                         : operation == 2 ? bdd_ite(their_f, their_g, !their_h)
                                          : bdd_appex(their_f, their_g, bddop_and, their_x);
      ASSERT_EQ(static_cast<double>(manager.count(ours, all).small()), bdd_satcount(theirs))
          << "seed " << seed << ", step " << step;
      largest = std::max(largest, manager.size(ours));
      if (bdd_nodecount(theirs) < 600) pool.emplace_back(ours, theirs);
    }
  }
  bdd_done();
  EXPECT_GT(largest, 5000U);
}

}  // namespace THIS_FILE
}  // namespace quia::test
