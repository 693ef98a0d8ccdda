#include "zone/sieve.hpp"

#include <algorithm>
#include <utility>

namespace quia::zone {

Sieve::Sieve(std::span<const Zone> sample, std::span<const Limits> limits, const Workbench& bench) {
  constexpr std::size_t bits = 64;
  const auto size = static_cast<std::uint32_t>(limits.size());
  std::vector<std::pair<std::size_t, Mark>> scored;
  std::vector<Bound> lowers(sample.size());
  std::vector<std::pair<Bound, Bound>> entries(sample.size());
  for (std::uint32_t x = 0; x < size; ++x) {
    std::ranges::transform(sample, lowers.begin(), [&](Zone zone) { return bench.bound(zone, 0, x); });
    for (std::uint32_t y = 0; y < size && limits[x].upper != Limits::none; ++y) {
      if (x == y || limits[y].lower == Limits::none) continue;
      for (std::size_t index = 0; index < sample.size(); ++index)
        entries[index] = {bench.bound(sample[index], y, x), lowers[index]};
      std::ranges::sort(entries);
      // Each bound that parts the sample is scored by the pairs that it rules out; a further one on an entry adds less.
      const std::size_t first = scored.size();
      for (std::size_t less = 1; less < entries.size(); ++less) {
        if (entries[less - 1].first == entries[less].first) continue;
        const Bound bound = entries[less - 1].first + 1;
        const Bound floor = std::max(at_most(-limits[x].upper), (bound + (bound & 1)) - below(limits[y].lower) - 1);
        const std::size_t needing = std::count_if(entries.begin() + static_cast<std::ptrdiff_t>(less), entries.end(),
                                                  [&](const auto& entry) { return entry.second >= floor; });
        if (needing > 0 && std::in_range<std::int32_t>(bound) && std::in_range<std::int32_t>(floor))
          scored.push_back(
              {needing * less, {y * size + x, x, static_cast<std::int32_t>(bound), static_cast<std::int32_t>(floor)}});
      }
      const std::span own = std::span(scored).subspan(first);
      std::ranges::stable_sort(own, std::greater(), &std::pair<std::size_t, Mark>::first);
      for (std::size_t rank = 1; rank < own.size(); ++rank) own[rank].first /= rank + 1;
    }
  }
  std::ranges::stable_sort(scored, std::greater(), &std::pair<std::size_t, Mark>::first);
  for (const auto& [score, mark] : std::span(scored).first(std::min(bits, scored.size()))) marks_.push_back(mark);
}

}  // namespace quia::zone
