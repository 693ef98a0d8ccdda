#include "engine/timed/path.hpp"

#include <algorithm>

#include "base/sequences.hpp"
#include "engine/timed/inequalities.hpp"

namespace quia::timed {
namespace {

/// The inequalities that legs put on the times at which they begin.
class Timetable {
 public:
  void add(const Leg& leg) {
    require(leg.guard);
    for (const auto& [clock, origin] : leg.updates) {
      Reading value = reading(origin.clock);
      value.constant += origin.offset;
      clocks_[clock] = std::move(value);
    }
    require(leg.entry);
    ++now_;
    std::vector<ClockId> stopped = leg.stopped;
    sort_unique(stopped);
    for (const ClockId clock : stopped) {
      Reading& value = clocks_.try_emplace(clock, Reading{}).first->second;
      add_to(value.sum, now_ - 1, 1);
      add_to(value.sum, now_, -1);
    }
    order(now_ - 1, now_, false);
    if (!leg.waits) order(now_, now_ - 1, false);
    require(leg.exit);
  }

  void require(const Region& region) {
    for (const auto& [x, y, bound] : region) {
      Reading difference = reading(x);
      const Reading other = reading(y);
      for (const auto& [time, factor] : other.sum) add_to(difference.sum, time, -factor);
      inequalities_.push_back({std::move(difference.sum), bound - 2 * (difference.constant - other.constant)});
    }
  }

  void order(std::size_t earlier, std::size_t later, bool strict) {
    inequalities_.push_back({{{earlier, 1}, {later, -1}}, strict ? zone::below(0) : zone::at_most(0)});
  }
  [[nodiscard]] std::size_t now() const { return now_; }
  [[nodiscard]] std::optional<std::vector<Rational>> times(Budget& budget) const {
    return solve(inequalities_, now_ + 1, budget);
  }

 private:
  /// A clock's value, less the present time.
  struct Reading {
    std::map<std::size_t, int> sum;
    std::int64_t constant = 0;
  };

  static void add_to(std::map<std::size_t, int>& sum, std::size_t time, int factor) {
    sum[time] += factor;
    if (sum[time] == 0) sum.erase(time);
  }

  [[nodiscard]] Reading reading(ClockId clock) const {
    if (clock == 0) return {{{now_, -1}}};
    const auto found = clocks_.find(clock);
    return found != clocks_.end() ? found->second : Reading{};
  }

  std::map<ClockId, Reading> clocks_;
  std::vector<Inequality> inequalities_;
  std::size_t now_ = 0;
};

/// Whether the legs bound a clock that they never set, so that they can only be repeated in bounded time.
bool block_time(std::span<const Leg> loop) {
  HashSet<ClockId> set{0};
  for (const Leg& leg : loop) {
    for (const ClockUpdate& update : leg.updates) set.insert(update.clock);
    set.insert(leg.stopped.begin(), leg.stopped.end());
  }
  const auto blocks = [&](const zone::Constraint& each) { return !set.contains(each.x) && set.contains(each.y); };
  return std::ranges::any_of(loop, [&](const Leg& leg) {
    return std::ranges::any_of(leg.guard, blocks) || std::ranges::any_of(leg.entry, blocks) ||
           std::ranges::any_of(leg.exit, blocks);
  });
}

/// A loop lets time diverge if no clock blocks it, and time can pass in turn after turn.
std::optional<std::vector<Rational>> times_with_progress(Timetable table, std::span<const Leg> loop, Budget& budget) {
  constexpr int turns = 3;
  if (block_time(loop)) return std::nullopt;
  for (int turn = 1;; ++turn) {
    table.order(table.now() - loop.size(), table.now(), true);
    if (turn == turns) return table.times(budget);
    for (const Leg& leg : loop) table.add(leg);
  }
}

}  // namespace

std::optional<Run> schedule(const Path& path, Budget& budget) {
  Timetable table;
  for (const Leg& leg : path.legs) table.add(leg);
  Run run{.start = path.start, .end = path.end};
  std::optional<std::vector<Rational>> times;
  if (path.loop) {
    times = times_with_progress(table, std::span(path.legs).subspan(*path.loop), budget);
    run.end = times ? Run::End::Loop : Run::End::Zeno;
  }
  for (std::size_t index = 0; !times && index < std::max<std::size_t>(path.ends.size(), 1); ++index) {
    Timetable ended = table;
    if (!path.ends.empty()) ended.require(path.ends[index]);
    times = ended.times(budget);
  }
  if (!times) return std::nullopt;
  Rational last;
  for (std::size_t index = 0; index < path.legs.size(); ++index) {
    if (path.loop == index) run.loop = run.steps.size();
    if (path.trigger == index)
      std::tie(run.trigger, run.trigger_delay) = std::pair(run.steps.size(), (*times)[index] - last);
    if (path.legs[index].move.empty()) continue;
    run.steps.push_back({(*times)[index] - last, path.legs[index].move});
    last = (*times)[index];
  }
  // In a loop, the last stay belongs to the next turn, unless it is the only one in which time passes.
  const Rational rest = (*times)[path.legs.size()] - last;
  const auto takes_time = [](const Run::Step& step) { return step.delay > 0; };
  if (rest > 0 && (!run.loop || std::none_of(run.steps.begin() + static_cast<std::ptrdiff_t>(*run.loop),
                                             run.steps.end(), takes_time)))
    run.steps.push_back({rest});
  return run;
}

}  // namespace quia::timed
