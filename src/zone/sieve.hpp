#pragma once

#include <vector>

#include "zone/zone.hpp"

namespace quia::zone {

/// Zones under the same limits, with a word for each that rules most pairs out before their matrices are read. A bit
/// stands for one entry being at least one bound: those that tell a sample of the zones apart best.
class Sieve {
 public:
  Sieve(std::span<const Zone> sample, std::span<const Limits> limits, const Workbench& bench);

  [[nodiscard]] Signature sign(Zone zone, const Workbench& bench) const { return bench.sign(zone, marks_); }
  static bool may_cover(Signature large, Signature small) { return (small.needs & ~large.has) == 0; }
  /// In the order in which they were added.
  [[nodiscard]] const std::vector<std::uint32_t>& members() const { return members_; }
  void add(std::uint32_t member, Signature signature) {
    members_.push_back(member);
    has_.push_back(signature.has);
    needs_.push_back(signature.needs);
  }

  /// The place of the last member before `end`, and from `first` on, that may simulate a zone; or else SIZE_MAX.
  [[nodiscard]] std::size_t last_above(Signature small, std::size_t first, std::size_t end) const {
    while (end > first) {
      if (may_cover({has_[--end]}, small)) return end;
    }
    return SIZE_MAX;
  }

  /// Removes the members that a zone may simulate, if the test confirms it.
  template <class Test>
  void drop_below(Signature large, const Test& test) {
    for (std::size_t place = needs_.size(); place-- > 0;) {
      if (!may_cover(large, {0, needs_[place]}) || !test(members_[place])) continue;
      const auto erase = [&](auto& items) { items.erase(items.begin() + static_cast<std::ptrdiff_t>(place)); };
      erase(members_);
      erase(has_);
      erase(needs_);
    }
  }

 private:
  std::vector<Mark> marks_;
  std::vector<std::uint32_t> members_;
  std::vector<std::uint64_t> has_;
  std::vector<std::uint64_t> needs_;
};

}  // namespace quia::zone
