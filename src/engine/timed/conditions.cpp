/// The part of Stepper that finds where in a zone a condition holds.

#include "engine/timed/stepper.hpp"

namespace quia::timed {

using Kind = Program::Condition::Kind;

/// A Fault counts only if the constraints before it can be met.
bool Stepper::passes(Program::Entry entry) {
  try {
    return run_.run(entry);
  } catch (const Fault& fault) {
    if (!cutter.meets(run_.constraints)) return false;
    throw Stumble{fault.remark(), run_.constraints};
  }
}

std::int32_t Stepper::value(Program::Entry entry) { return passes(entry) ? run_.result : 0; }

std::vector<Region> Stepper::pasts_of_all_moves() {
  std::vector<std::uint32_t> everything;
  const std::shared_ptr<void> restore(nullptr, [this, own = zone_](void*) { settle(own, false); });
  settle(filled(true, everything), true);
  std::vector<Region> pasts;
  const Stay& here = stay();
  for (const Option& option : options()) {
    if (fire(option)) pasts.push_back(here.past(source_region()));
  }
  return pasts;
}

/// The valuations from which no move is possible, now or after waiting.
std::vector<Region> Stepper::deadlocks(const Region& within) {
  const Stay& here = stay();
  std::vector<Region> left{joined(here.invariant(), within)};
  if (!cutter.meets(left.front())) return {};
  if (holds_its_future_) {
    for (auto option = options().begin(); !left.empty() && option != options().end(); ++option) {
      if (fire(*option)) cutter.subtract(left, here.past(source_region()));
    }
  } else {
    for (const Region& region : pasts_of_all_moves()) cutter.subtract(left, region);
  }
  rest();
  return left;
}

std::vector<Region> Stepper::where(const Program::Condition& condition, const Region& within) {
  if (condition.kind == Kind::Deadlock) return deadlocks(within);
  std::vector<Region> left{within};
  if (condition.kind == Kind::Convex) {
    run_.constraints.swap(left.front());
    const bool holds = passes(condition.entry) && (run_.constraints.empty() || cutter.meets(run_.constraints));
    run_.constraints.swap(left.front());
    return holds ? left : std::vector<Region>{};
  }
  if (condition.kind == Kind::Live) {
    left.front() = joined(stay().invariant(), within);
    for (const Region& dead : deadlocks(within)) cutter.subtract(left, dead);
    return left;
  }
  std::vector<Region> found;
  for (const Program::Condition& part : condition.parts) {
    for (const Region& region : std::exchange(left, {})) {
      std::vector<Region> rest{region};
      for (Region& piece : where(part, region)) {
        if (condition.kind == Kind::Any) cutter.subtract(rest, piece);
        (condition.kind == Kind::Any ? found : left).push_back(std::move(piece));
      }
      if (condition.kind == Kind::Any) left.insert(left.end(), rest.begin(), rest.end());
    }
  }
  return condition.kind == Kind::Any ? found : left;
}

bool Stepper::may_ever_hold(const Symbolic& state, const Program::Condition& condition) {
  constexpr std::size_t few_regions = 64;
  const std::shared_ptr<void> restore(
      nullptr, [this, usual = std::exchange(cutter.most_regions, few_regions)](void*) { cutter.most_regions = usual; });
  try {
    load_freely(state);
    return is_possible(condition);
  } catch (const Stumble&) {
    return true;
  } catch (const LimitReached&) {
    machine_.budget.require_time();
    return true;
  }
}

bool Stepper::is_possible(const Program::Condition& condition) {
  if (condition.kind != Kind::Convex) return !where(condition).empty();
  const bool holds = passes(condition.entry) && (run_.constraints.empty() || cutter.meets(run_.constraints));
  run_.constraints.clear();
  return holds;
}

}  // namespace quia::timed
