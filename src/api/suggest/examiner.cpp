#include "api/suggest/examiner.hpp"

#include <algorithm>

namespace quia::suggesting {

Examiner::Examiner(Subject& subject, const Vocabulary& vocabulary) : subject_(&subject), vocabulary_(&vocabulary) {
  take_samples();
}

bool Examiner::is_doubted(const Candidate& candidate) {
  if (verdicts_.contains(candidate)) return !found(candidate, Result::Holds);
  if (kind_of(candidate.form) == Suggestion::Kind::Reachability) return false;
  std::size_t& passed = passed_[candidate];
  while (passed < samples_.size() && !observers_.breaks(samples_[passed], candidate, *vocabulary_)) ++passed;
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
