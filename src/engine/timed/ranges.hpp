#pragma once

#include "base/hash_map.hpp"
#include "model/timed/network.hpp"

namespace quia::timed {

/// What values each cell can ever hold, by interval analysis that ignores the order of assignments. A plain `int` that
/// is only given small values then packs into few bits, and makes a small bound for a clock.
class Ranges {
 public:
  struct Interval {
    std::int64_t low = 0;
    std::int64_t high = 0;

    [[nodiscard]] Interval hull(Interval other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
    bool operator==(const Interval&) const = default;
  };

  explicit Ranges(const Network& network) : network_(network) { update(); }
  /// Starts afresh if assignments have been added since, as by a query that calls a function. Returns whether it has.
  bool update();

  [[nodiscard]] Interval of_cell(Address address) const;
  [[nodiscard]] Interval of(TermId id) const;
  /// The values that updates give it, if any does.
  [[nodiscard]] std::optional<Interval> assigned(Address address) const { return assigned_[address]; }
  /// The cells that an address can stand for.
  [[nodiscard]] std::vector<Address> targets(TermId id) const;

  /// Drops the cells that these terms can read from a list.
  void drop_read(std::vector<Address>& cells, const std::vector<TermId>& terms) const;

 private:
  [[nodiscard]] Interval of_operation(const Term& term) const;

  const Network& network_;
  TermId analysed_ = 0;
  std::vector<Interval> cells_;
  /// By reference cell.
  mutable HashMap<Address, std::vector<Address>> referents_;
  std::vector<std::optional<Interval>> assigned_;
};

}  // namespace quia::timed
