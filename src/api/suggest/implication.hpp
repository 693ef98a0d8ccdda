#pragma once

#include "api/suggest/candidates.hpp"

namespace quia::suggesting {

/// Decides whether candidates imply another, by checking a model in which every variable changes freely.
class Implication {
 public:
  /// A decision throws Stopped once the subject's limits are reached.
  Implication(Vocabulary vocabulary, Subject& subject);

  /// The premises must all hold in some model.
  bool follows(const Candidate& conclusion, std::vector<Candidate> premises);
  [[nodiscard]] std::size_t checks() const { return checks_; }

 private:
  [[nodiscard]] std::string formula_of(Candidate candidate) const;

  /// Respelt for the free model.
  Vocabulary vocabulary_;
  Subject* subject_;
  std::vector<std::string> declarations_;
  std::size_t checks_ = 0;
};

}  // namespace quia::suggesting
