#include "explain/timed/walker.hpp"

#include <algorithm>

namespace quia::timed {

std::vector<Semantics::Step> Walker::steps(TermId constraint) {
  Semantics& semantics = narrator_.semantics;
  std::vector<Semantics::Step> found;
  const auto offer = [&](Semantics::Step step) {
    if (semantics.value(constraint, step.target) != 0) found.push_back(std::move(step));
  };
  semantics.fault.reset();
  if (taken_.empty()) {
    for (const std::vector<std::int32_t>& locations : starts_of(network_)) {
      if (std::optional<Configuration> state = semantics.start(locations)) offer({{}, std::move(*state)});
    }
  } else {
    semantics.sweep(taken_.back().target, [&](const Configuration& instant) {
      for (Semantics::Step& step : semantics.steps(instant)) offer(std::move(step));
      return true;
    });
  }
  if (semantics.fault) throw Fault(narrator_.fault());
  return found;
}

std::vector<Step> Walker::options(TermId constraint, std::size_t most) {
  listed_.clear();
  std::vector<Step> told;
  for (Semantics::Step& step : steps(constraint)) {
    if (listed_.size() == most) break;
    told.push_back(narrator_.step_between(taken_.empty() ? nullptr : &taken_.back().target, step.move, step.target));
    listed_.push_back(std::move(step));
  }
  return told;
}

bool Walker::choose(std::size_t option) {
  if (option >= listed_.size()) return false;
  taken_.push_back(std::move(std::exchange(listed_, {})[option]));
  return true;
}

bool Walker::step_at_random(TermId constraint) {
  listed_ = steps(constraint);
  return !listed_.empty() && choose(dice_() % listed_.size());
}

bool Walker::undo() {
  listed_.clear();
  if (taken_.empty()) return false;
  taken_.pop_back();
  return true;
}

Trace Walker::trace() const {
  Trace trace{narrator_.signals()};
  for (const Configuration* before = nullptr; const auto& [move, target] : taken_)
    trace.steps.push_back(narrator_.step_between(std::exchange(before, &target), move, target));
  return trace;
}

}  // namespace quia::timed
