#include "api/suggest/observers.hpp"

#include <algorithm>

namespace quia::suggesting {

bool Observers::breaks(const Sample& sample, const Candidate& candidate, const Vocabulary& vocabulary) {
  if (!sample.loop && kind_of(candidate.form) == Suggestion::Kind::Liveness) return false;
  const auto [known, is_new] = observers_.try_emplace(candidate.form);
  if (is_new) known->second = patterns::observer_of(candidate.requirement(vocabulary), false);
  const patterns::Observer& observer = known->second;
  // Two more turns of a loop show a duty that starts late in the first, and is never met.
  const std::size_t length = sample.states.size();
  const std::size_t period = length - sample.loop.value_or(length);
  std::vector<patterns::Glimpse> run;
  for (std::size_t step = 0; step < length + 2 * period; ++step) {
    const auto time = static_cast<std::int64_t>(step);
    run.push_back({step < length ? candidate.slots_in(sample.states[step]) : run[step - period].values, time, time});
  }
  const auto phases = patterns::accepting_phases(observer, run, sample.loop.has_value());
  if (!phases) return false;
  return observer.phases[phases->back()].is_final ||
         std::ranges::all_of(std::span(*phases).last(period + 1),
                             [&](std::size_t phase) { return observer.phases[phase].is_lasting; });
}

}  // namespace quia::suggesting
