#include "engine/timed/probe.hpp"

#include <numeric>

namespace quia::timed {

bool Probe::land(std::uint32_t option, std::uint32_t options) {
  const std::span<const Symbolic> arrivals = stepper_.arrive();
  if (arrivals.empty()) return false;
  const auto arrival = static_cast<std::uint32_t>(dice_() % arrivals.size());
  trail_.turns.push_back(option + options * arrival);
  stepper_.load(here_.hold(arrivals[arrival]));
  return true;
}

bool Probe::step() {
  if (trail_.turns.empty()) {
    if (starts_.empty()) return false;
    ++walks_;
    trail_.start = dice_() % starts_.size();
    stepper_.load_start(starts_[trail_.start]);
    return stepper_.stand({}) && land(0, 1);
  }
  // Every other walk is short, every fourth twice as long, and so on.
  constexpr std::size_t shortest = 256;
  if (trail_.turns.size() > shortest << std::countr_zero(walks_) || !stepper_.is_possible(horizon_)) return false;
  const std::vector<Stepper::Option>& options = stepper_.options();
  untried_.resize(options.size());
  std::iota(untried_.begin(), untried_.end(), 0);
  for (; !untried_.empty(); untried_.pop_back()) {
    std::swap(untried_[dice_() % untried_.size()], untried_.back());
    if (stepper_.fire(options[untried_.back()]) && land(untried_.back(), options.size())) return true;
  }
  return false;
}

std::optional<Trail> Probe::walk(std::size_t steps, const Program::Condition& goal) {
  for (; steps > 0; --steps) {
    try {
      if (!step()) {
        trail_.turns.clear();
      } else if (stepper_.is_possible(goal)) {
        return std::exchange(trail_, {});
      }
    } catch (const Stumble&) {
      trail_.turns.clear();
    }
  }
  return std::nullopt;
}

}  // namespace quia::timed
