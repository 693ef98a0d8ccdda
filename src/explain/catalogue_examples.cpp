#include "explain/catalogue_examples.hpp"

#include <algorithm>
#include <random>

#include "explain/requirements.hpp"

namespace quia {
namespace {

using patterns::Glimpse;
using patterns::Observer;
using patterns::Pattern;
using patterns::Requirement;

constexpr int most_walks = 5'000;
/// Once there is an answer, a neater one is sought until so many states have been walked or judged.
constexpr std::size_t patience = 10'000;

struct Stay {
  std::vector<bool> values;
  std::int64_t length = 1;
};
/// The last lasts for ever.
using Stays = std::vector<Stay>;

/// Walks through the observer at random, from a fixed seed, and keeps the neatest pair of runs.
class Search {
 public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): the same sentence must get the same runs
  explicit Search(const Requirement& requirement)
      : it_(requirement), dense_(requirement.is_timed()), observer_(observer_of(requirement, dense_)) {
    for (const std::int64_t length : {it_.low, it_.high.value_or(0), it_.high.value_or(0) + 1}) {
      if (length > 1) lengths_.push_back(length);
    }
    for (std::size_t slot = 0; slot < it_.slots.size(); ++slot) {
      const char negated = static_cast<char>(std::tolower(it_.slots[slot].letter));
      const bool is_demanded = it_.pattern->object == negated || it_.pattern->breaker == negated;
      quiet_.push_back(is_demanded && it_.pattern->trigger != Pattern::Trigger::Rise);
    }
  }

  std::optional<PatternReport::Examples> run() {
    for (int turn = 0; turn < most_walks && !observer_.initial.empty() && (good_.empty() || work_ < patience); ++turn)
      consider(walk());
    if (good_.empty()) return std::nullopt;
    PatternReport::Examples examples{trace_of(good_), trace_of(bad_)};
    examples.story = tell_violation(it_, glimpses(bad_), dense_, examples.violating).value_or("");
    return examples;
  }

 private:
  template <class T>
  T any_of(const std::vector<T>& items) {
    return items[dice_() % items.size()];
  }

  Stays walk() {
    Stays run;
    for (std::size_t at = any_of(observer_.initial); run.size() < 8 * observer_.phases.size();) {
      const Observer::Phase& phase = observer_.phases[at];
      Stay& stay = run.emplace_back(Stay{quiet_, phase.exit || dice_() % 3 == 0 ? any_of(lengths_) : 1});
      for (const auto [slot, value] : phase.holds) stay.values[slot] = value;
      if (phase.next.empty() || (phase.is_lasting && dice_() % 2 == 0)) break;
      at = any_of(phase.next);
    }
    if (dice_() % 2 == 0) run.push_back({quiet_});
    if (dice_() % 2 == 0) run.insert(run.begin(), {quiet_});
    work_ += run.size();
    // A state that only repeats the one before it says nothing.
    run.erase(std::ranges::unique(run, {}, &Stay::values).begin(), run.end());
    return run;
  }

  [[nodiscard]] std::vector<Glimpse> glimpses(const Stays& run) const {
    std::vector<Glimpse> seen;
    std::int64_t time = 0;
    for (const auto& [values, length] : run) {
      seen.push_back({values, time, dense_ ? time + length : time});
      time += length;
    }
    if (dense_) seen.back().end.reset();
    // In steps, a chain may be completed by the last state as it repeats.
    for (std::size_t more = 0; !dense_ && more < it_.slots.size(); ++more, ++time)
      seen.push_back({run.back().values, time, time});
    return seen;
  }

  bool violates(const Stays& run) {
    work_ += run.size();
    return accepting_phases(observer_, glimpses(run), true).has_value();
  }

  /// Whether a scope opens, has the trigger in it if there is one, and closes if it must.
  [[nodiscard]] bool is_exercised(const Stays& run) const {
    const bool has_trigger =
        it_.pattern->trigger >= Pattern::Trigger::Rise || it_.pattern->duty == Pattern::Duty::Precede;
    const patterns::Literals triggers = has_trigger ? it_.chain('P') : patterns::Literals{};
    bool is_open = false;
    std::size_t come = 0;
    for (const Stay& stay : run) {
      const auto holds = [&](char letter) {
        return std::ranges::any_of(it_.chain(letter), [&](patterns::Literal each) { return stay.values[each.slot]; });
      };
      if (holds('R') && is_open && come == triggers.size()) return true;
      is_open = !holds('R') && (is_open || holds('Q') || (it_.scope <= patterns::Scope::Before && &stay == run.data()));
      come = !is_open ? 0 : come < triggers.size() && stay.values[triggers[come].slot] ? come + 1 : come;
    }
    return is_open && come == triggers.size() && !it_.must_close();
  }

  /// A run reads best if it is short, one thing happens at a time, and every condition plays a part.
  [[nodiscard]] std::size_t clutter(const Stays& run) const {
    std::size_t total = 0;
    std::vector<bool> is_idle(quiet_.size(), true);
    for (const auto& [values, length] : run) {
      std::size_t unusual = 0;
      for (std::size_t slot = 0; slot < values.size(); ++slot) {
        unusual += values[slot] != quiet_[slot] ? 1 : 0;
        is_idle[slot] = is_idle[slot] && values[slot] == quiet_[slot];
      }
      total += (length > 1 ? 3 : 2) + (unusual > 1 ? 6 * (unusual - 1) : 0);
    }
    return total + 7 * std::ranges::count(is_idle, true);
  }

  void consider(const Stays& bad) {
    const std::size_t own = clutter(bad);
    if (2 * own >= least_ || !is_exercised(bad) || !violates(bad)) return;
    const auto offer = [&](const auto& edit) {
      if (!good_.empty() && work_ >= patience) return;
      Stays good = bad;
      edit(good);
      const std::size_t both = own + clutter(good);
      if (both < least_ && is_exercised(good) && !violates(good))
        std::tie(least_, good_, bad_) = std::tie(both, good, bad);
    };
    for (std::size_t at = 0; at < bad.size(); ++at) {
      if (at > 0) offer([&](Stays& run) { std::swap(run[at - 1].values, run[at].values); });
      for (const std::int64_t length : lengths_) offer([&](Stays& run) { run[at].length = length; });
      for (std::size_t slot = 0; slot < quiet_.size(); ++slot) {
        offer([&](Stays& run) { run[at].values[slot].flip(); });
        for (const std::size_t place : {at, at + 1})
          offer([&](Stays& run) {
            run.insert(run.begin() + static_cast<std::ptrdiff_t>(place), {quiet_})->values[slot].flip();
          });
      }
    }
  }

  [[nodiscard]] Trace trace_of(const Stays& run) const {
    Trace trace{.dead_end = !dense_, .end = dense_ ? Trace::End::Waits : Trace::End::Open};
    for (const Requirement::Slot& slot : it_.slots) trace.signals.push_back({slot.text});
    for (std::size_t at = 0; at < run.size(); ++at) {
      Step& step = trace.steps.emplace_back();
      if (dense_ && at > 0) std::tie(step.event, step.delay) = std::pair("change", std::to_string(run[at - 1].length));
      for (std::size_t slot = 0; slot < quiet_.size(); ++slot) {
        if (at == 0 || run[at].values[slot] != run[at - 1].values[slot])
          step.changes.push_back({slot, run[at].values[slot]});
      }
    }
    return trace;
  }

  const Requirement& it_;
  bool dense_;
  Observer observer_;
  std::vector<std::int64_t> lengths_{1};
  /// The state in which nothing happens.
  std::vector<bool> quiet_;
  std::mt19937 dice_;
  Stays good_;
  Stays bad_;
  std::size_t least_ = SIZE_MAX;
  std::size_t work_ = 0;
};

}  // namespace

std::optional<PatternReport::Examples> examples_of(const Requirement& requirement) { return Search(requirement).run(); }

}  // namespace quia
