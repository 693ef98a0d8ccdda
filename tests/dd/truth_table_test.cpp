#include <bitset>
#include <numeric>

#include "dd/manager.hpp"
#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

using dd::Bdd;

constexpr unsigned variables = 4;
constexpr unsigned copies = 2 * variables;
using Table = std::bitset<1U << copies>;

dd::Copy copy_at(unsigned index) { return {index / 2, index % 2 == 1}; }

template <class Predicate>
Table table_of(const Predicate& holds) {
  Table table;
  for (unsigned row = 0; row < table.size(); ++row) table[row] = holds(row);
  return table;
}

Table without(Table table, unsigned mask) {
  for (unsigned index = 0; index < copies; ++index) {
    if ((mask >> index & 1) != 0)
      table = table_of([&](unsigned row) { return table[row] || table[row ^ 1U << index]; });
  }
  return table;
}

/// Exchanges the two copies of each variable whose current copy is in the mask.
Table swapped(const Table& table, unsigned mask) {
  return table_of([&](unsigned row) { return table[(row & ~(mask * 3)) | (row & mask) << 1 | (row >> 1 & mask)]; });
}

class TruthTables : public testing::Test {
 protected:
  TruthTables() {
    manager.add_block(2);
    manager.add_block(1);
    manager.add_on_top(1);
  }

  Bdd from(const Table& table, unsigned index = 0, unsigned row = 0) {
    if (index == copies) return manager.constant(table[row]);
    return manager.ite(manager.literal(copy_at(index)), from(table, index + 1, row | 1U << index),
                       from(table, index + 1, row));
  }

  Bdd cube(unsigned mask) {
    return from(table_of([&](unsigned row) { return (row & mask) == mask; }));
  }

  Table random_table() {
    const int density = dice.below(20) + 2;
    const Table sparse = without(table_of([&](unsigned) { return dice.one_in(density); }),
                                 dice.below(256) & dice.below(256) & dice.below(256));
    return dice.one_in(2) ? sparse : ~sparse;
  }

  Budget budget;
  dd::Manager manager{budget};
  Dice dice{7};
};

TEST_F(TruthTables, ConnectivesAndQuantifiers) {
  for (int round = 0; round < seeds(300); ++round) {
    const Table a = random_table();
    const Table b = random_table();
    const Table c = random_table();
    const Bdd f = from(a);
    const Bdd g = from(b);
    if (round % 7 == 0) manager.reorder();
    const unsigned mask = dice.below(256);
    ASSERT_EQ(f & g, from(a & b));
    ASSERT_EQ(f | g, from(a | b));
    ASSERT_EQ(f ^ g, from(a ^ b));
    ASSERT_EQ(manager.ite(f, g, from(c)), from((a & b) | (~a & c)));
    ASSERT_EQ(f.intersects(g), (a & b).any());
    ASSERT_EQ(manager.and_exists(f, g, cube(mask)), from(without(a & b, mask)));
    ASSERT_EQ(manager.restrict(f, g) & g, f & g);
  }
}

TEST_F(TruthTables, ImagesOverSomeOfTheVariables) {
  constexpr unsigned current = 0x55;
  for (int round = 0; round < seeds(300); ++round) {
    const unsigned written = dice.below(256) & current;
    const unsigned inputs = dice.below(256) & dice.below(256) & current & ~written;
    const Table states = without(random_table() & random_table() & random_table(), ~current | inputs);
    const Table relation = without(random_table() & random_table(), (current & ~written) << 1);
    const Bdd f = from(states);
    const Bdd r = from(relation);
    if (round % 7 == 0) manager.reorder();
    ASSERT_EQ(manager.image(f, r, cube(written | inputs)),
              from(swapped(without(states & relation, written | inputs), written)));
    ASSERT_EQ(manager.prime(f, cube(written << 1)), from(swapped(states, written)));
    ASSERT_EQ(manager.preimage(f, r, cube(written << 1 | inputs)),
              from(without(swapped(states, written) & relation, written << 1 | inputs)));
  }
}

TEST_F(TruthTables, SweepsAgreeWithOneEventAtATime) {
  for (int round = 0; round < seeds(200); ++round) {
    const auto any_states = [&] {
      return from(table_of([&, any = random_table()](unsigned row) { return any[row & 0x55]; }));
    };
    dd::EventGroup group{.forward = dice.one_in(2), .gate = any_states()};
    for (int event = 0; event < 4; ++event) {
      const unsigned written = 1U << 2 * dice.below(variables);
      const unsigned read = written * 3 | (dice.below(256) & 0x55);
      const Table any = random_table() & random_table();
      group.events.push_back({from(table_of([&](unsigned row) { return any[row & read]; })),
                              cube(group.forward ? written : written << 1), round % 2 == 1 && dice.one_in(2)});
    }
    const auto one_by_one = [&](const Bdd& states) {
      Bdd all = manager.constant(false);
      for (const auto& [local, quantified, gated] : group.events) {
        const Bdd relation = gated ? local & group.gate : local;
        all |= group.forward ? manager.image(states, relation, quantified)
                             : manager.preimage(states, relation, quantified);
      }
      return all;
    };
    const Bdd within = round % 5 == 0 ? group.gate : any_states();
    Bdd states = from(table_of([state = dice.below(256) & 0x55U](unsigned row) { return (row & 0x55) == state; }));
    Bdd wanted = states;
    for (unsigned step = 0; step < 1U << variables; ++step) wanted |= one_by_one(wanted) & within;
    manager.saturate(states, within, group);
    ASSERT_EQ(states, wanted);
    ASSERT_EQ(manager.step(states, group), one_by_one(states));
  }
}

TEST_F(TruthTables, CountsAndSolutions) {
  std::vector<dd::Variable> all(variables);
  std::iota(all.begin(), all.end(), 0);
  for (int round = 0; round < seeds(300); ++round) {
    const Table any = random_table();
    const Table states = table_of([&](unsigned row) { return any[row & 0x55]; });
    const Bdd f = from(states);
    if (round % 7 == 0) manager.reorder();
    ASSERT_EQ(manager.count(f, all).small(), states.count() >> variables);
    if (states.none()) continue;
    std::vector<bool> values(variables, dice.one_in(2));
    manager.satisfy(f, values);
    unsigned row = 0;
    for (unsigned variable = 0; variable < variables; ++variable) row |= (values[variable] ? 1U : 0U) << 2 * variable;
    ASSERT_TRUE(states[row]);
  }
}

TEST(Store, StaysCanonicalIfStoppedWhileItsTableIsRebuilt) {
  constexpr dd::Variable width = 16;
  std::atomic<bool> cancel = false;
  Budget budget(0, 0, &cancel);
  dd::Manager manager(budget);
  manager.add_block(2 * width);
  const auto equality = [&] {
    Bdd equal = manager.constant(true);
    for (dd::Variable bit = 0; bit < width; ++bit) equal -= manager.literal({bit}) ^ manager.literal({bit + width});
    return equal;
  };
  const Bdd before = equality();
  ASSERT_GT(manager.size(before), 2U << width);
  const dd::Variable top = manager.add_on_top(1);
  cancel = true;
  EXPECT_THROW(manager.literal({top}), LimitReached);
  EXPECT_THROW(manager.reorder(), LimitReached);
  cancel = false;
  EXPECT_EQ(equality(), before);
}

TEST(Sifting, FindsTheInterleavedOrderOfAnEquality) {
  constexpr dd::Variable width = 9;
  Budget budget;
  dd::Manager manager(budget);
  std::vector<dd::Variable> all(2 * std::size_t{width});
  std::iota(all.begin(), all.end(), manager.add_on_top(2 * width));
  Bdd equal = manager.constant(true);
  for (dd::Variable bit = 0; bit < width; ++bit) equal -= manager.literal({bit}) ^ manager.literal({bit + width});
  const std::size_t before = manager.size(equal);
  EXPECT_GT(before, 1U << width);
  manager.reorder(0.999);  // more than can be saved
  EXPECT_EQ(manager.size(equal), before);
  EXPECT_EQ(manager.count(equal, all).small(), 1 << width);
  manager.reorder();
  EXPECT_LT(manager.size(equal), 4 * width);
}

}  // namespace THIS_FILE
}  // namespace quia::test
