#pragma once

#include <map>

#include "api/suggest/candidates.hpp"
#include "logic/patterns/observer.hpp"

namespace quia::suggesting {

/// Tries candidates on runs, with one observer for each form.
class Observers {
 public:
  /// Exact on a lasso. The candidate is not about reachability.
  bool breaks(const Sample& sample, const Candidate& candidate, const Vocabulary& vocabulary);

 private:
  std::map<Form, patterns::Observer> observers_;
};

}  // namespace quia::suggesting
