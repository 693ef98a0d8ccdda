#include "api/suggest/subject.hpp"

#include <algorithm>

namespace quia::suggesting {
namespace {

constexpr std::uint64_t walks = 8;
constexpr std::size_t walk_length = 40;
/// Candidates are tried on every trace, which must stay cheaper than checking them.
constexpr std::size_t most_traces = 200;
constexpr std::size_t longest_trace = 200;

}  // namespace

void note_incomplete(SuggestReport& report, const std::string& reason) {
  if (std::ranges::count(report.incomplete, reason) == 0) report.incomplete.push_back(reason);
}

Subject::Subject(Model& model, SuggestReport& report) : model_(&model), report_(&report) {
  warn(model.warnings());
  for (std::uint64_t seed = 1; seed <= walks; ++seed) {
    Walk walk(model, seed);
    std::size_t length = 0;
    while (length < walk_length && walk.step_at_random()) ++length;
    if (length == 0) throw Stopped("the model has no initial state");
    traces_.push_back(walk.trace());
  }
}

std::vector<Verdict> Subject::check(const std::vector<std::string>& properties) {
  if (properties.empty()) return {};
  CheckReport checked = model_->check({.texts = properties});
  warn(checked.warnings);
  for (const Diagnostic& error : checked.errors) {
    // An error that belongs to no property is the model's own, met on a run.
    if (std::ranges::count(checked.properties, Result::Error, &Verdict::result) == 0) throw Error(error);
  }
  const auto unknown = std::ranges::find(checked.properties, Result::Unknown, &Verdict::result);
  if (unknown != checked.properties.end() || !checked.has_run) {
    // After one property has run out of memory, others can still be decided. After the time is up, none can.
    if (const std::optional<std::string> reason = limit_reached()) throw Stopped(*reason);
    if (unknown == checked.properties.end()) throw Stopped("the model has no fair run, so every property holds");
    if (!checked.has_run) throw Stopped(unknown->reason);
    note_incomplete(*report_, unknown->reason);
    report_->stopped = true;
  }
  for (const Verdict& verdict : checked.properties) {
    if (verdict.trace && verdict.trace->steps.size() <= longest_trace && traces_.size() < most_traces)
      traces_.push_back(*verdict.trace);
  }
  return std::move(checked.properties);
}

std::optional<std::string> Subject::limit_reached() {
  const Verdict probe = model_->check({.texts = {"true"}}).properties.front();
  return probe.result == Result::Unknown ? std::optional(probe.reason) : std::nullopt;
}

void Subject::warn(const std::vector<Diagnostic>& warnings) {
  for (const Diagnostic& warning : warnings) {
    if (std::ranges::count(report_->warnings, warning.message, &Diagnostic::message) == 0)
      report_->warnings.push_back(warning);
  }
}

}  // namespace quia::suggesting
