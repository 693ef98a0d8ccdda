#pragma once

#include "base/budget.hpp"
#include "engine/timed/interpreter.hpp"

namespace quia::timed {

/// How time passes in a discrete state.
struct Stay {
  /// The invariant.
  Region uppers;
  Region others;
  std::vector<ClockId> stopped;
  bool waits = true;

  [[nodiscard]] Region invariant() const;
  /// 1 for a constraint that waiting can break, -1 for one that it can bring about, and otherwise 0.
  [[nodiscard]] int slope(const zone::Constraint& constraint) const;
  /// Whether waiting never leaves the region, or the invariant.
  [[nodiscard]] bool is_endless(const Region& region) const;
  /// The valuations that can wait until they are in the region.
  [[nodiscard]] Region past(Region region) const;
  /// The region with the points at which waiting leaves it, for slope 1, or enters it.
  [[nodiscard]] Region closed(Region region, int side) const;
  /// The parts of the region from which time runs out before the region does. They may overlap.
  [[nodiscard]] std::vector<Region> trapped(const Region& region) const;
};

Region joined(Region region, std::span<const zone::Constraint> more);

/// Sets of valuations inside one zone, as unions of regions.
class Cutter {
 public:
  Cutter(zone::Width width, const Budget& budget) : bench_(zone::Workbench::make(width)), budget_(budget) {}

  /// Past this many, a subtraction throws LimitReached.
  std::size_t most_regions = 1 << 16;

  /// Both must stay valid.
  void focus(zone::Zone zone, const std::uint32_t* places) { std::tie(zone_, places_) = std::pair(zone, places); }
  bool meets(std::span<const zone::Constraint> region, std::span<const zone::Constraint> more = {});
  /// What is left is disjoint if the regions were.
  void subtract(std::vector<Region>& regions, std::span<const zone::Constraint> removed);
  /// The tightest bounds on -x and on x, in a region that meets the zone.
  std::pair<zone::Bound, zone::Bound> extent(const Region& region, ClockId clock);

 private:
  std::unique_ptr<zone::Workbench> bench_;
  const Budget& budget_;
  std::uint32_t tests_ = 0;
  zone::Zone zone_ = nullptr;
  const std::uint32_t* places_ = nullptr;
};

}  // namespace quia::timed
