#pragma once

#include <map>

#include "api/suggest/observers.hpp"

namespace quia::suggesting {

/// Finds out which candidates hold in one model, and remembers it.
class Examiner {
 public:
  Examiner(Subject& subject, const Vocabulary& vocabulary);

  /// Whether a check, or a run that has been seen, is against it. A walk may have no fair continuation, so this is a
  /// reason to pass a candidate over but never a verdict.
  bool is_doubted(const Candidate& candidate);
  /// Checks those that have no verdict yet, in one batch.
  void check(const std::vector<Candidate>& candidates);
  /// Whether it has been checked, with this result.
  [[nodiscard]] bool found(const Candidate& candidate, Result result) const;
  [[nodiscard]] const Verdict& verdict(const Candidate& candidate) const { return verdicts_.at(candidate); }

  [[nodiscard]] Subject& subject() const { return *subject_; }
  [[nodiscard]] const std::vector<Sample>& samples() const { return samples_; }
  [[nodiscard]] std::size_t checks() const { return verdicts_.size(); }

 private:
  void take_samples();

  Subject* subject_;
  const Vocabulary* vocabulary_;
  std::vector<Sample> samples_;
  Observers observers_;
  /// The number of samples that each candidate has passed. It stops at one that the candidate breaks.
  std::map<Candidate, std::size_t> passed_;
  std::map<Candidate, Verdict> verdicts_;
};

}  // namespace quia::suggesting
