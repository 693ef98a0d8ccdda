#include <algorithm>

#include "quia/results.hpp"

namespace quia {

Status CheckReport::status() const {
  const auto any = [&](Result result) { return std::ranges::count(properties, result, &Verdict::result) > 0; };
  if (!errors.empty()) return Status::BadInput;
  if (any(Result::Fails)) return Status::Failed;
  return any(Result::Unknown) || !has_run ? Status::Undecided : Status::Fine;
}

Status StatesReport::status() const {
  return !errors.empty() ? Status::BadInput : reason.empty() ? Status::Fine : Status::Undecided;
}

Status ReplayReport::status() const {
  return std::ranges::any_of(traces, [](const Outcome& outcome) { return outcome.broken_step.has_value(); })
             ? Status::Failed
             : Status::Fine;
}

}  // namespace quia
