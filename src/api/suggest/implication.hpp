#pragma once

#include "api/suggest/observers.hpp"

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
  [[nodiscard]] std::string formula_of(const Candidate& candidate) const;
  bool breaks(std::size_t run, const Candidate& candidate);
  bool is_refuted(const Candidate& conclusion, const std::vector<Candidate>& premises);
  void keep(const Trace& counterexample);

  /// Respelt for the free model.
  Vocabulary vocabulary_;
  Subject* subject_;
  std::vector<std::string> declarations_;
  std::size_t checks_ = 0;
  /// The lassos that refuted earlier implications. Most later ones differ by one premise, and fall to the same.
  std::vector<Sample> runs_;
  Observers observers_;
  /// By run.
  std::map<Candidate, std::vector<std::optional<bool>>> broken_;
};

}  // namespace quia::suggesting
