#include "api/suggest/examiner.hpp"

#include <algorithm>

namespace quia::suggesting {
namespace {

bool breaks(const Sample& sample, const Candidate& candidate, const patterns::Observer& observer) {
  if (!sample.loop && kind_of(candidate.form) == Suggestion::Kind::Liveness) return false;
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

}  // namespace

Examiner::Examiner(Subject& subject, const Vocabulary& vocabulary) : subject_(&subject), vocabulary_(&vocabulary) {
  take_samples();
}

bool Examiner::is_doubted(const Candidate& candidate) {
  if (verdicts_.contains(candidate)) return !found(candidate, Result::Holds);
  if (kind_of(candidate.form) == Suggestion::Kind::Reachability) return false;
  const auto [observer, is_new] = observers_.try_emplace(candidate.form);
  if (is_new) observer->second = patterns::observer_of(candidate.requirement(*vocabulary_), false);
  std::size_t& passed = passed_[candidate];
  while (passed < samples_.size() && !breaks(samples_[passed], candidate, observer->second)) ++passed;
  return passed < samples_.size();
}

void Examiner::check(const std::vector<Candidate>& candidates) {
  std::vector<Candidate> asked;
  std::vector<std::string> sentences;
  for (const Candidate& candidate : candidates) {
    if (verdicts_.contains(candidate) || std::ranges::count(asked, candidate) > 0) continue;
    asked.push_back(candidate);
    sentences.push_back(candidate.requirement(*vocabulary_).sentence());
  }
  for (std::size_t index = 0; Verdict & verdict : subject_->check(sentences))
    verdicts_.emplace(asked[index++], std::move(verdict));
  take_samples();
}

bool Examiner::found(const Candidate& candidate, Result result) const {
  const auto known = verdicts_.find(candidate);
  return known != verdicts_.end() && known->second.result == result;
}

void Examiner::take_samples() {
  while (samples_.size() < subject_->traces().size())
    samples_.push_back(vocabulary_->sample_of(subject_->traces()[samples_.size()]));
}

}  // namespace quia::suggesting
