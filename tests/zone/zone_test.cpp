#include "zone/zone.hpp"

#include <deque>

#include "support/support.hpp"
#include "zone/sieve.hpp"

namespace quia::test {
namespace THIS_FILE {

using zone::at_most;
using zone::below;
using zone::Bound;
using zone::Constraint;
using zone::unbounded;
using zone::Width;
using zone::Workbench;

using Matrix = std::vector<std::vector<Bound>>;
using Ceilings = std::vector<zone::Limits>;
using Words = std::vector<std::uint32_t>;
using Point = std::array<int, 3>;

constexpr int largest = 3;
/// Enough points in a unit for each region of two clocks, and for a value between any two of theirs.
constexpr int coarse = 3;
constexpr int fine = 9;

Bound plus(Bound a, Bound b) {
  if (a == unbounded || b == unbounded) return unbounded;
  const std::int64_t constant = zone::constant_of(a) + zone::constant_of(b);
  return zone::is_strict(a) || zone::is_strict(b) ? below(constant) : at_most(constant);
}

/// Floyd and Warshall's closure. False if the zone is empty.
bool tighten(Matrix& matrix) {
  for (std::size_t k = 0; k < matrix.size(); ++k) {
    for (std::size_t i = 0; i < matrix.size(); ++i) {
      for (std::size_t j = 0; j < matrix.size(); ++j)
        matrix[i][j] = std::min(matrix[i][j], plus(matrix[i][k], matrix[k][j]));
      if (matrix[i][i] < at_most(0)) return false;
    }
  }
  return true;
}

Matrix first_matrix(std::size_t size, bool free) {
  Matrix matrix(size, std::vector(size, at_most(0)));
  for (std::size_t i = 1; free && i < size; ++i) {
    std::ranges::fill(matrix[i], unbounded);
    matrix[i][i] = at_most(0);
  }
  return matrix;
}

Words stored(Workbench& bench) {
  const auto words = bench.store();
  Words copy(words.begin(), words.end());
  copy.resize(copy.size() + zone::slack);
  return copy;
}

Matrix matrix_of(const Words& words, const Workbench& bench) {
  Matrix matrix(words.front());
  for (std::uint32_t x = 0; x < matrix.size(); ++x) {
    for (std::uint32_t y = 0; y < matrix.size(); ++y) matrix[x].push_back(bench.bound(words.data(), x, y));
  }
  return matrix;
}

Constraint any_constraint(Dice& dice, std::size_t size, std::int64_t scale = 1) {
  const auto x = static_cast<std::uint32_t>(dice.below(size));
  const auto y = static_cast<std::uint32_t>((x + 1 + dice.below(size - 1)) % size);
  const std::int64_t constant = (dice.below(2 * largest + 1) - largest) * scale;
  return {x, y, dice.one_in(2) ? below(constant) : at_most(constant)};
}

Words identity(std::size_t size) {
  Words places;
  for (std::uint32_t clock = 0; clock < size; ++clock) places.push_back(clock);
  return places;
}

Words any_zone(Dice& dice, std::uint32_t size, Workbench& bench) {
  for (;;) {
    std::vector<Constraint> constraints(dice.below(size + 2));
    for (Constraint& each : constraints) each = any_constraint(dice, size);
    bench.fill(size, true);
    if (bench.constrain(constraints, identity(size).data())) return stored(bench);
  }
}

Ceilings any_limits(Dice& dice, std::size_t size) {
  Ceilings limits{{0, 0}};
  while (limits.size() < size) limits.push_back({dice.below(largest + 2) - 1, dice.below(largest + 2) - 1});
  return limits;
}

/// In units of 1 / fine. The clock of a matrix that has only one stays second in the point.
std::vector<Point> points_of(const Matrix& matrix, int step, int units) {
  std::vector<Point> points;
  for (int a = 0; a <= units * fine; a += step) {
    for (int b = 0; b <= (matrix.size() > 2 ? units * fine : 0); b += step) {
      const Point point{0, a, b};
      bool inside = true;
      for (std::size_t i = 0; inside && i < matrix.size(); ++i) {
        for (std::size_t j = 0; inside && j < matrix.size(); ++j) {
          const Bound bound = matrix[i][j];
          inside = bound == unbounded ||
                   point[i] - point[j] + (zone::is_strict(bound) ? 1 : 0) <= zone::constant_of(bound) * fine;
        }
      }
      if (inside) points.push_back(point);
    }
  }
  return points;
}

/// By the definition: a clock may be smaller only if it stays above L, and larger only if it was above U.
bool simulates(const Matrix& large, const Matrix& small, const Ceilings& limits) {
  const std::vector<Point> offers = points_of(large, 1, 3 * largest + 2);
  return std::ranges::all_of(points_of(small, fine / coarse, 2 * largest + 2), [&](const Point& own) {
    return std::ranges::any_of(offers, [&](const Point& offer) {
      for (std::size_t x = 1; x < limits.size(); ++x) {
        if (offer[x] < own[x] && offer[x] <= limits[x].lower * fine) return false;
        if (offer[x] > own[x] && own[x] <= limits[x].upper * fine) return false;
      }
      return true;
    });
  });
}

/// Does one random operation on both. False if that empties the zone.
bool operate(Dice& dice, std::int64_t scale, Matrix& matrix, Workbench& bench) {
  const std::size_t size = matrix.size();
  if (dice.one_in(3)) {
    std::vector<zone::Origin> origins(std::clamp<std::size_t>(size + dice.below(3) - 1, 2, 24));
    for (std::size_t x = 1; x < origins.size(); ++x) {
      origins[x].clock = static_cast<std::uint32_t>(x >= size || dice.one_in(4) ? dice.below(size) : x);
      origins[x].offset = dice.one_in(6) ? dice.below(largest) * scale : 0;
    }
    Matrix moved;
    for (const zone::Origin& x : origins) {
      moved.emplace_back();
      for (const zone::Origin& y : origins)
        moved.back().push_back(plus(matrix[x.clock][y.clock], at_most(x.offset - y.offset)));
    }
    matrix = moved;
    bench.remap(origins);
    return true;
  }
  const bool waits = dice.one_in(2);
  std::vector<Constraint> constraints(dice.below(3));
  for (Constraint& each : constraints) {
    each = any_constraint(dice, size, scale);
    if (waits) each = {std::max(each.x, each.y), 0, each.bound + scale * 4 * largest};
  }
  for (std::size_t x = 1; waits && x < size; ++x) matrix[x][0] = unbounded;
  for (const auto& [x, y, bound] : constraints) matrix[x][y] = std::min(matrix[x][y], bound);
  const bool remains = tighten(matrix);
  const Words places = identity(size);
  EXPECT_EQ(waits ? bench.elapse(constraints, {}, places.data()) : bench.constrain(constraints, places.data()),
            remains);
  return remains;
}

class Zones : public testing::TestWithParam<Width> {
 protected:
  std::unique_ptr<Workbench> bench = Workbench::make(GetParam());
};

TEST_P(Zones, OperationsAgreeWithFullClosure) {
  const std::int64_t scale = std::int64_t{1} << (static_cast<int>(GetParam()) - 16);
  for (int seed = 0; seed < seeds(100); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const auto size = static_cast<std::uint32_t>(2 + dice.below(dice.one_in(4) ? 20 : 5));
    const bool free = dice.one_in(2);
    Matrix matrix = first_matrix(size, free);
    bench->fill(size, free);
    // A loaded zone is read in place until an operation changes it.
    std::deque<Words> kept;
    for (int step = 0; step < 12 && operate(dice, scale, matrix, *bench); ++step) {
      const Words& words = kept.emplace_back(stored(*bench));
      ASSERT_EQ(matrix_of(words, *bench), matrix) << "step " << step;
      if (dice.one_in(2)) bench->load(words.data());
    }
  }
}

TEST_P(Zones, CoveringIsSimulation) {
  std::array<int, 2> outcomes{};
  for (int seed = 0; seed < std::max(seeds(40), 30); ++seed) {
    Dice dice(seed);
    const std::uint32_t size = dice.one_in(4) ? 2 : 3;
    const Ceilings limits = any_limits(dice, size);
    const Words large = any_zone(dice, size, *bench);
    const Words small = any_zone(dice, size, *bench);
    const bool expected = simulates(matrix_of(large, *bench), matrix_of(small, *bench), limits);
    bench->compare_under(limits);
    ASSERT_EQ(bench->covers(large.data(), small.data()), expected) << "seed " << seed;
    ++outcomes.at(expected ? 1 : 0);
  }
  EXPECT_THAT(outcomes, testing::Each(testing::Gt(2)));
}

TEST_P(Zones, ExtrapolationIsCanonicalAndAddsOnlyWhatIsSimulated) {
  for (int seed = 0; seed < seeds(200); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const auto size = static_cast<std::uint32_t>(2 + dice.below(5));
    const Ceilings limits = any_limits(dice, size);
    const Words before = any_zone(dice, size, *bench);
    bench->extrapolate(limits);
    const Words after = stored(*bench);
    Matrix closed = matrix_of(after, *bench);
    ASSERT_TRUE(tighten(closed));
    EXPECT_EQ(closed, matrix_of(after, *bench));
    bench->compare_under(limits);
    EXPECT_TRUE(bench->covers(before.data(), after.data()));
    EXPECT_TRUE(bench->covers(after.data(), before.data()));
  }
}

TEST_P(Zones, TheSieveRulesOutNoCover) {
  int ruled_out = 0;
  for (int seed = 0; seed < std::max(seeds(30), 6); ++seed) {
    Dice dice(seed);
    const auto size = static_cast<std::uint32_t>(3 + dice.below(4));
    const Ceilings limits = any_limits(dice, size);
    std::vector<Words> zones(40);
    std::vector<zone::Zone> sample;
    for (Words& each : zones) sample.push_back((each = any_zone(dice, size, *bench)).data());
    const zone::Sieve sieve({sample.data(), 16}, limits, *bench);
    bench->compare_under(limits);
    for (const zone::Zone large : sample) {
      for (const zone::Zone small : sample) {
        if (zone::Sieve::may_cover(sieve.sign(large, *bench), sieve.sign(small, *bench))) continue;
        ASSERT_FALSE(bench->covers(large, small)) << "seed " << seed;
        ++ruled_out;
      }
    }
  }
  EXPECT_GT(ruled_out, 100);
}

TEST_P(Zones, AnEntryTooLargeToAddOverflows) {
  const std::array huge{Constraint{1, 0, at_most(std::int64_t{1} << (static_cast<int>(GetParam()) - 3))}};
  bench->fill(2, true);
  EXPECT_THROW(bench->constrain(huge, identity(2).data()), zone::Overflow);
}

INSTANTIATE_TEST_SUITE_P(Widths, Zones, testing::Values(Width::Narrow, Width::Middle, Width::Wide),
                         [](const auto& each) { return std::to_string(static_cast<int>(each.param)); });

}  // namespace THIS_FILE
}  // namespace quia::test
