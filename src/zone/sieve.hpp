#pragma once

#include <vector>

#include "zone/zone.hpp"

namespace quia::zone {

/// Zones under the same limits, with a word for each that rules most pairs out before their matrices are read. A bit
/// stands for one entry being at least one bound: those that tell a sample of the zones apart best.
class Sieve {
 public:
  struct Member {
    Signature signature;
    std::uint32_t number;
  };

  Sieve(std::span<const Zone> sample, std::span<const Limits> limits, const Workbench& bench);

  [[nodiscard]] Signature sign(Zone zone, const Workbench& bench) const { return bench.sign(zone, marks_); }
  static bool may_cover(Signature large, Signature small) { return (small.needs & ~large.has) == 0; }

  std::vector<Member> members;

 private:
  std::vector<Mark> marks_;
};

}  // namespace quia::zone
