#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <limits>
#include <stdexcept>
#include <string>

namespace quia {

/// Time or memory ran out, or the user cancelled. The answer is `unknown`, with this as its reason.
class LimitReached : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What a computation may use. Long loops call spend(), which throws once a limit is passed.
///
/// Work is counted in steps of about one memory access. Engines divide their effort by work and not by the clock,
/// so that the same input gives the same trace on every run.
class Budget {
 public:
  using Work = std::uint64_t;
  using Progress = std::function<void(const std::string& activity)>;
  static constexpr Work unlimited = std::numeric_limits<Work>::max() / 4;

  /// Zero seconds means no time limit; zero bytes means most of the machine's memory.
  explicit Budget(double seconds = 0, std::size_t bytes = 0, const std::atomic<bool>* cancel = nullptr,
                  Progress progress = {});

  void spend(Work amount) {
    work_ += amount;
    if (work_ >= next_check_) check();
  }
  /// Throws now if a limit is passed.
  void check();
  [[nodiscard]] Work work() const { return work_; }
  [[nodiscard]] double elapsed() const;
  /// Whether spend() would throw for lack of time, or because of a cancellation.
  [[nodiscard]] bool expired() const;

  /// Throws if time is up or the user has cancelled. Unlike the rest, any thread may call it.
  void require_time() const;

  /// Whether the process can take this much more memory.
  [[nodiscard]] bool has_room(std::size_t bytes) const;
  void require_room(std::size_t bytes) const;
  [[nodiscard]] std::size_t memory_limit() const { return bytes_; }

  /// Runs the job, but abandons it after `allowance` work or `seconds`. Returns whether it finished.
  /// Attempts nest: an outer one that runs out ends those inside it.
  bool attempt(Work allowance, const std::function<void()>& job, double seconds = forever);

  /// Runs the job, but abandons it once another thread sets `moot`. Returns whether it finished.
  bool attempt_unless(const std::atomic<bool>& moot, const std::function<void()>& job);
  /// A budget for another thread. It has the same time limit, but memory is left to this one to watch.
  [[nodiscard]] Budget share() const;

  /// How many threads an engine may use. Zero for one on each core.
  unsigned threads = 0;
  /// Called at each check, which is where threads that share a core take turns. It may throw.
  std::function<void()> pause;

  /// Says what is being done, for the progress line.
  void announce(std::string activity) { activity_ = std::move(activity); }

 private:
  static constexpr double forever = std::numeric_limits<double>::infinity();
  struct Abandoned {};
  struct Allowance {
    Work work = unlimited;
    double seconds = forever;
    const std::atomic<bool>* moot = nullptr;
  };

  [[nodiscard]] bool passed(Allowance allowance) const {
    return work_ >= allowance.work || elapsed() >= allowance.seconds || (allowance.moot != nullptr && *allowance.moot);
  }
  bool attempt_within(Allowance allowance, const std::function<void()>& job);

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double seconds_;
  std::size_t bytes_;
  const std::atomic<bool>* cancel_;
  Progress progress_;
  std::string activity_;
  Work work_ = 0;
  Work next_check_ = 0;
  Allowance allowance_;
  double next_survey_ = 0;
};

}  // namespace quia
