#include "circuit/arithmetic.hpp"

#include "circuit/solver.hpp"
#include "support/support.hpp"

namespace quia::test {
namespace THIS_FILE {

using namespace arithmetic;

TEST(Arithmetic, AllOperandsOfFourBits) {
  constexpr unsigned width = 4;
  Circuit circuit;
  Bits a;
  Bits b;
  for (unsigned bit = 0; bit < 2 * width; ++bit) (bit < width ? a : b).push_back(circuit.leaf(bit));
  const auto sign = [](int x) { return x < 8 ? x : x - 16; };
  const std::vector<std::pair<Bits, std::function<int(int, int)>>> cases{
      {add(circuit, a, b), std::plus()},
      {subtract(circuit, a, b), std::minus()},
      {multiply(circuit, a, b), std::multiplies()},
      {divide(circuit, a, b, false).quotient, std::divides()},
      {divide(circuit, a, b, false).remainder, std::modulus()},
      {divide(circuit, a, b, true).quotient, [&](int x, int y) { return sign(x) / sign(y); }},
      {divide(circuit, a, b, true).remainder, [&](int x, int y) { return sign(x) % sign(y); }},
      {shift(circuit, a, b, true, false_lit), [](int x, int y) { return x << y; }},
      {shift(circuit, a, b, false, a.back()), [&](int x, int y) { return sign(x) >> y; }},
      {{equal(circuit, a, b)}, std::equal_to()},
      {{less(circuit, a, b, false)}, std::less()},
      {{less(circuit, a, b, true)}, [&](int x, int y) { return sign(x) < sign(y); }},
  };
  for (const auto& [bits, expected] : cases) {
    Simulation simulation(circuit, bits);
    for (int both = 16; both < 256; ++both) {
      simulation.run([&](std::uint32_t label) { return (both >> label & 1) != 0; });
      for (std::size_t bit = 0; bit < bits.size(); ++bit) {
        ASSERT_EQ(simulation.value(bits[bit]), (expected(both % 16, both / 16) >> bit & 1) != 0) << both;
      }
    }
  }
}

TEST(Circuit, RewritingAndClausesKeepTheFunction) {
  for (int seed = 0; seed < seeds(20); ++seed) {
    Dice dice(seed);
    Budget budget;
    Circuit circuit;
    Solver solver(circuit, budget);
    std::vector<std::pair<Lit, std::uint8_t>> pool{
        {circuit.leaf(0), 0xAA}, {circuit.leaf(1), 0xCC}, {circuit.leaf(2), 0xF0}, {false_lit, 0}};
    const auto draw = [&] {
      const auto [lit, table] = dice.any_of(pool);
      return dice.one_in(2) ? std::pair(lit, table) : std::pair(~lit, static_cast<std::uint8_t>(~table));
    };
    for (int step = 0; step < 60; ++step) {
      const auto [a, x] = draw();
      const auto [b, y] = draw();
      const auto [c, z] = draw();
      const auto [lit, table] = dice.one_in(3) ? pool.emplace_back(circuit.mux(a, b, c), (x & y) | (~x & z))
                                               : pool.emplace_back(circuit.both(a, b), x & y);
      for (int row = 0; row < 8; ++row) {
        const std::array assumed{lit, pool[0].first ^ ((row & 1) == 0), pool[1].first ^ ((row & 2) == 0),
                                 pool[2].first ^ ((row & 4) == 0)};
        ASSERT_EQ(solver.solve(assumed), (table >> row & 1) != 0);
      }
    }
  }
}

}  // namespace THIS_FILE
}  // namespace quia::test
