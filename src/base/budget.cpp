#include "base/budget.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <fstream>

namespace quia {
namespace {

constexpr Budget::Work work_between_checks = 1 << 14;
constexpr double seconds_between_surveys = 0.01;
/// About as much as can be touched in that time. Nearer to the limit, surveys come ten times as often.
constexpr std::size_t most_between_surveys = 32 << 20;

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

std::size_t resident_bytes() {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * page_size();
}

}  // namespace

Budget::Budget(double seconds, std::size_t bytes, const std::atomic<bool>* cancel, Progress progress)
    : seconds_(seconds > 0 ? seconds : std::numeric_limits<double>::max()),
      bytes_(bytes > 0 ? bytes : static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * page_size() / 4 * 3),
      cancel_(cancel),
      progress_(std::move(progress)) {}

double Budget::elapsed() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

bool Budget::expired() const {
  if (pause) pause();
  const auto is_set = [](const std::atomic<bool>* flag) { return flag != nullptr && *flag; };
  return is_set(cancel_) || is_set(allowance_.moot) || elapsed() >= std::min(seconds_, allowance_.seconds);
}

bool Budget::has_room(std::size_t bytes) const { return resident_bytes() + bytes <= bytes_; }

void Budget::require_room(std::size_t bytes) const {
  if (!has_room(bytes)) throw LimitReached(fmt::format("the memory limit of {} MB was reached", bytes_ >> 20));
}

void Budget::require_time() const {
  if (cancel_ != nullptr && *cancel_) throw LimitReached("interrupted");
  if (elapsed() >= seconds_) throw LimitReached(fmt::format("the time limit of {:g} s was reached", seconds_));
}

void Budget::check() {
  if (pause) pause();
  require_time();
  const double now = elapsed();
  if (now >= next_survey_) {
    const bool is_near = !has_room(most_between_surveys);
    next_survey_ = now + seconds_between_surveys / (is_near ? 10 : 1);
    if (is_near) require_room(0);
    if (progress_) progress_(activity_);
  }
  if (passed(allowance_)) throw Abandoned{};
  next_check_ = std::min(work_ + work_between_checks, allowance_.work);
}

Budget Budget::share() const {
  Budget other = *this;
  other.progress_ = nullptr;
  other.pause = nullptr;
  other.next_survey_ = forever;
  other.allowance_ = {};
  other.work_ = other.next_check_ = 0;
  return other;
}

bool Budget::attempt(Work allowance, const std::function<void()>& job, double seconds) {
  Allowance inner = allowance_;
  inner.work = std::min(inner.work, work_ + std::min(allowance, unlimited));
  if (seconds != forever) inner.seconds = std::min(inner.seconds, elapsed() + seconds);
  return attempt_within(inner, job);
}

bool Budget::attempt_unless(const std::atomic<bool>& moot, const std::function<void()>& job) {
  return attempt_within({allowance_.work, allowance_.seconds, &moot}, job);
}

bool Budget::attempt_within(Allowance allowance, const std::function<void()>& job) {
  struct Scope {
    Allowance& current;
    Allowance outer;
    ~Scope() { current = outer; }
  } const scope{allowance_, allowance_};
  allowance_ = allowance;
  next_check_ = std::min(next_check_, allowance_.work);
  try {
    job();
    return true;
  } catch (const Abandoned&) {
    if (passed(scope.outer)) throw;
    return false;
  }
}

}  // namespace quia
