#pragma once

#include "engine/timed/ranges.hpp"
#include "zone/zone.hpp"

namespace quia::timed {

/// What a search must keep of the clocks, besides what the network itself reads.
struct Needs {
  struct Diagonal {
    ClockId x;
    ClockId y;
    /// Ascending bounds on x - y.
    std::vector<zone::Bound> cuts;

    bool operator==(const Diagonal&) const = default;
  };

  /// Whether a valuation may only stand for those that can do exactly the same, and not for those that can do less.
  bool exact = false;
  /// By clock, in all locations. There may be one more than the network has.
  std::vector<zone::Limits> limits;
  std::vector<Diagonal> diagonals;
  /// Variables that nothing reads, in ascending order. They are no part of a state.
  std::vector<Address> ignored;
  /// States that cannot satisfy this are not expanded.
  TermId horizon = one;

  bool operator==(const Needs&) const = default;
  /// Whether it keeps all that the other does.
  [[nodiscard]] bool meets(const Needs& other) const;
};

/// Works out which constants each clock can still be compared with, from each location (Behrmann, Bouyer, Fleury and
/// Larsen, TACAS 2003). A clock that has none is inactive there. Throws LimitReached if no finite abstraction is known.
class Abstraction {
 public:
  struct Entry {
    ClockId clock;
    zone::Limits limits;
  };

  Abstraction(const Network& network, const Ranges& ranges, Needs needs);

  /// Adds what a condition reads.
  static void add(Needs& needs, const Network& network, const Ranges& ranges, TermId condition);

  /// Zones are split along the diagonals, and the sides are part of the discrete state (Bengtsson and Yi, 2003).
  Needs everywhere;
  /// By process and location.
  std::vector<std::vector<std::vector<Entry>>> local;
  std::int64_t largest = 0;
  /// Whether waiting can change a difference that is read, since one of its clocks is a stopwatch.
  bool stops_diagonal = false;
};

}  // namespace quia::timed
