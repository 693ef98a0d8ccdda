#include <algorithm>

#include "quia/causes.hpp"
#include "quia/patterns.hpp"

namespace quia {

Status CheckReport::status() const {
  const auto any = [&](Result result) { return std::ranges::count(properties, result, &Verdict::result) > 0; };
  if (!errors.empty() || any(Result::Error)) return Status::BadInput;
  if (any(Result::Fails)) return Status::Failed;
  return any(Result::Unknown) || !has_run ? Status::Undecided : Status::Fine;
}

Status StatesReport::status() const {
  return !errors.empty() ? Status::BadInput : reason.empty() ? Status::Fine : Status::Undecided;
}

Status WhyReport::status() const {
  const auto any = [&](Result result) {
    return std::ranges::any_of(explanations,
                               [&](const Explanation& each) { return each.verdict && each.verdict->result == result; });
  };
  if (!errors.empty()) return Status::BadInput;
  if (any(Result::Fails)) return Status::Failed;
  return any(Result::Unknown) || std::ranges::any_of(explanations, &Explanation::stopped) ? Status::Undecided
                                                                                          : Status::Fine;
}

Status CompareReport::status() const {
  return result == Result::Holds ? Status::Fine : result == Result::Fails ? Status::Failed : Status::Undecided;
}

Status PatternReport::status() const {
  if (!errors.empty()) return Status::BadInput;
  return catalogue || sentence ? Status::Fine : reason.empty() ? Status::Failed : Status::Undecided;
}

Status ReplayReport::status() const {
  return std::ranges::any_of(traces, [](const Outcome& outcome) { return outcome.broken_step.has_value(); })
             ? Status::Failed
             : Status::Fine;
}

}  // namespace quia
