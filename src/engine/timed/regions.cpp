#include "engine/timed/regions.hpp"

#include <algorithm>

#include "base/budget.hpp"

namespace quia::timed {
namespace {

constexpr std::uint32_t tests_between_checks = 1 << 12;

void require_one_base(ClockId a, ClockId b) {
  if (a != b)
    throw LimitReached("this would compare a running clock with a stopped one in a way that zones cannot express");
}

}  // namespace

Region joined(Region region, std::span<const zone::Constraint> more) {
  region.insert(region.end(), more.begin(), more.end());
  return region;
}

Region Stay::invariant() const { return joined(uppers, others); }

int Stay::slope(const zone::Constraint& constraint) const {
  const auto rate = [&](ClockId clock) {
    return waits && clock != 0 && std::ranges::count(stopped, clock) == 0 ? 1 : 0;
  };
  return rate(constraint.x) - rate(constraint.y);
}

bool Stay::is_endless(const Region& region) const {
  return waits && std::ranges::none_of(joined(invariant(), region),
                                       [&](const zone::Constraint& each) { return slope(each) > 0; });
}

/// The delay is eliminated as by Fourier and Motzkin.
Region Stay::past(Region region) const {
  const auto is_lower = [&](const zone::Constraint& each) { return slope(each) < 0; };
  if (std::ranges::none_of(region, is_lower)) return region;
  const Region whole = joined(invariant(), region);
  std::erase_if(region, is_lower);
  for (const zone::Constraint& lower : whole) {
    for (std::size_t index = 0; is_lower(lower) && index < whole.size(); ++index) {
      if (slope(whole[index]) <= 0) continue;
      require_one_base(whole[index].y, lower.x);
      region.push_back({whole[index].x, lower.y, zone::sum(whole[index].bound, lower.bound)});
    }
  }
  return region;
}

Region Stay::closed(Region region, int side) const {
  for (zone::Constraint& each : region) each.bound |= slope(each) == side ? 1 : 0;
  return region;
}

std::vector<Region> Stay::trapped(const Region& region) const {
  const auto is_upper = [&](const zone::Constraint& each) { return slope(each) > 0; };
  if (std::ranges::none_of(region, is_upper)) return {region};
  std::vector<Region> parts;
  for (const zone::Constraint& wall : invariant()) {
    if (!is_upper(wall)) continue;
    Region& part = parts.emplace_back(region);
    for (const zone::Constraint& edge : region) {
      if (!is_upper(edge)) continue;
      require_one_base(edge.y, wall.y);
      const std::int64_t lead = zone::constant_of(edge.bound) - zone::constant_of(wall.bound);
      part.push_back(
          {edge.x, wall.x,
           zone::is_strict(edge.bound) && !zone::is_strict(wall.bound) ? zone::below(lead) : zone::at_most(lead)});
    }
  }
  return parts;
}

bool Cutter::meets(std::span<const zone::Constraint> region, std::span<const zone::Constraint> more) {
  if (++tests_ % tests_between_checks == 0) budget_.require_time();
  bench_->load(zone_);
  return bench_->constrain(region, places_) && bench_->constrain(more, places_);
}

void Cutter::subtract(std::vector<Region>& regions, std::span<const zone::Constraint> removed) {
  for (Region& region : std::exchange(regions, {})) {
    if (!meets(region, removed)) {
      regions.push_back(std::move(region));
      continue;
    }
    for (const zone::Constraint& each : removed) {
      const std::array outside{each.negated()};
      if (!meets(region, outside)) continue;
      regions.push_back(joined(region, outside));
      region.push_back(each);
    }
    if (regions.size() > most_regions) throw LimitReached("a condition on clocks falls into too many cases");
  }
}

std::pair<zone::Bound, zone::Bound> Cutter::extent(const Region& region, ClockId clock) {
  meets(region);
  const zone::Zone cut = bench_->store().data();
  return {bench_->bound(cut, 0, places_[clock]), bench_->bound(cut, places_[clock], 0)};
}

}  // namespace quia::timed
