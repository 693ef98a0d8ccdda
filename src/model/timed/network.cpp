#include "model/timed/network.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace quia::timed {

std::vector<std::int32_t> Network::first_values() const {
  std::vector<std::int32_t> values(cells.size());
  std::ranges::transform(cells, values.begin(), &Cell::value);
  return values;
}

Fault Network::range_fault(Span span, Address address, std::int32_t value) const {
  const Cell& cell = cells[address];
  return {span, fmt::format("{} is outside the range [{}, {}] of `{}`", value, cell.low, cell.high, cell.name)};
}

std::vector<std::vector<std::int32_t>> starts_of(const Network& network) {
  constexpr std::size_t most_starts = 1 << 20;
  std::vector<std::vector<std::int32_t>> starts(1);
  for (const Process& process : network.processes) {
    for (const std::vector<std::int32_t>& start : std::exchange(starts, {})) {
      for (std::int32_t location = 0; std::cmp_less(location, process.locations.size()); ++location) {
        if (process.locations[location].initial) starts.emplace_back(start).push_back(location);
      }
      if (starts.size() > most_starts) throw InputError({}, "there are more than a million initial states");
    }
  }
  return starts;
}

Fault clock_fault(const Term& term, std::int32_t value) {
  return {term.span, term.code == Code::Rate ? fmt::format("a clock's rate must be 0 or 1, and this is {}", value)
                                             : fmt::format("a clock cannot be given the negative value {}", value)};
}

}  // namespace quia::timed
