#include "jobs.hpp"

namespace quia::serve {
namespace {

constexpr std::chrono::milliseconds between_reports(100);
/// Each holds the diagrams of a model.
constexpr std::size_t most_idle = 3;

}  // namespace

std::string Jobs::run(const std::string& request, const Report& report) {
  std::unique_lock lock(mutex_);
  const std::uint64_t number = ++started_;
  Job& job = running_[number];
  Workbench workbench;
  if (!idle_.empty()) {
    workbench = std::move(idle_.back());
    idle_.pop_back();
  }
  lock.unlock();

  Limits limits = limits_;
  limits.cancel = &job.cancelled;
  limits.progress = [&](const std::string& activity) {
    const std::scoped_lock guard(mutex_);
    job.activity = activity;
  };
  std::future<std::string> reply = std::async(std::launch::async, [&] { return workbench.answer(request, limits); });
  while (reply.wait_for(between_reports) != std::future_status::ready) {
    lock.lock();
    const std::string activity = job.activity;
    lock.unlock();
    if (!report(number, activity)) job.cancelled = true;
  }

  lock.lock();
  running_.erase(number);
  idle_.push_back(std::move(workbench));
  if (idle_.size() > most_idle) idle_.erase(idle_.begin());
  return reply.get();
}

void Jobs::cancel(std::uint64_t job) {
  const std::scoped_lock guard(mutex_);
  if (const auto found = running_.find(job); found != running_.end()) found->second.cancelled = true;
}

}  // namespace quia::serve
