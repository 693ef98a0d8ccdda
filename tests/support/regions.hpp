#pragma once

#include <array>
#include <optional>
#include <vector>

#include "support/random_network.hpp"

namespace quia::test::network {

/// Alur and Dill's regions, each beside its locations and variables.
///
/// Reals are counted in halves: 2n is exactly n, and 2n + 1 is anything between n and n + 1. The greatest value, and
/// for a difference the least too, stands for all beyond it.
struct Region {
  std::array<int, most_processes> locations{};
  std::array<int, most_variables> variables{};
  std::array<int, most_clocks> halves{};
  /// The order of the fractional parts, from 1. It is 0 for a clock that is whole, or beyond its ceiling.
  std::array<int, most_clocks> ranks{};
  /// Kept apart from the clocks, which forget them beyond their ceilings.
  std::array<int, most_clocks> differences{};

  auto operator<=>(const Region&) const = default;
};

/// The reachable regions, and the meaning of each kind of query on them, written for clarity alone.
class RegionGraph {
 public:
  /// Nothing if there are more than `most` regions. Every clock is kept exact at least up to `ceiling`.
  static std::optional<RegionGraph> of(const Network& network, std::size_t most, int ceiling = 0);

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  /// Of locations and variables.
  [[nodiscard]] std::size_t discrete_states() const;
  [[nodiscard]] bool can_wait_for_ever() const;
  /// Those that satisfy the condition.
  [[nodiscard]] std::vector<Region> regions(const Condition& condition) const;

  /// E<> p
  [[nodiscard]] bool possibly(const Condition& p) const { return !regions(p).empty(); }
  /// E[] p
  [[nodiscard]] bool possibly_always(const Condition& p) const { return staying_in(where(p)).front(); }
  /// p --> q
  [[nodiscard]] bool leads_to(const Condition& p, const Condition& q) const;

  /// F G p, p U q and X p, of all runs. Their conditions must not change in a delay.
  [[nodiscard]] bool settles_in(const Condition& p) const;
  [[nodiscard]] bool until(const Condition& p, const Condition& q) const;
  [[nodiscard]] bool next(const Condition& p) const;

 private:
  using Set = std::vector<bool>;
  struct Node {
    Region region;
    std::vector<std::size_t> actions;
    /// The next region in time, if the delay is allowed.
    std::optional<std::size_t> later;
    std::vector<std::size_t> sources;
    bool waits_for_ever = false;
    bool deadlock = false;

    /// Whether a maximal path can end in it.
    [[nodiscard]] bool is_final() const { return waits_for_ever || (deadlock && !later); }
  };

  [[nodiscard]] Set where(const Condition& condition) const;
  /// Where a maximal path starts that never leaves the set.
  [[nodiscard]] Set staying_in(Set set) const;
  /// Where a path of at least one step starts that is in `way` until it is in `goal`.
  [[nodiscard]] Set leading_to(const Set& goal, const Set& way) const;

  std::vector<Node> nodes_;
};

}  // namespace quia::test::network
