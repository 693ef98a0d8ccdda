#pragma once

#include <map>
#include <vector>

#include "base/budget.hpp"
#include "base/rational.hpp"
#include "zone/zone.hpp"

namespace quia::timed {

/// A sum of unknowns with whole coefficients, and a bound on it.
struct Inequality {
  std::map<std::size_t, int> sum;
  zone::Bound bound;
};

/// Values for the unknowns, of which the first is zero and none is negative, or nothing if there are none. Where all
/// inequalities bound differences, the solution is the least but for the room that strict bounds need.
std::optional<std::vector<Rational>> solve(const std::vector<Inequality>& inequalities, std::size_t unknowns,
                                           Budget& budget);

}  // namespace quia::timed
