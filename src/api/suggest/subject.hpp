#pragma once

#include "quia/suggest.hpp"

namespace quia::suggesting {

/// Adds a reason, unless the report has it.
void note_incomplete(SuggestReport& report, const std::string& reason);

/// A model under study, with the runs of it that have been seen. Its calls throw Stopped when it can answer no more.
class Subject {
 public:
  /// Takes some random walks. The model's warnings, and the reasons for unknown verdicts, go to the report.
  Subject(Model& model, SuggestReport& report);

  /// A verdict for each. Counterexamples are added to the traces.
  std::vector<Verdict> check(const std::vector<std::string>& properties);

  /// Why the model can answer no more, if that is so.
  std::optional<std::string> limit_reached();

  /// The walks come first.
  [[nodiscard]] const std::vector<Trace>& traces() const { return traces_; }

 private:
  void warn(const std::vector<Diagnostic>& warnings);

  Model* model_;
  SuggestReport* report_;
  std::vector<Trace> traces_;
};

}  // namespace quia::suggesting
