#pragma once

#include <future>
#include <map>
#include <mutex>

#include "quia/workbench.hpp"

namespace quia::serve {

/// Answers requests side by side, so that a long check holds up no other.
class Jobs {
 public:
  /// Told the job's number and what it is doing. It returns false if nobody waits for the answer any more.
  using Report = std::function<bool(std::uint64_t job, const std::string& activity)>;

  explicit Jobs(Limits limits) : limits_(std::move(limits)) {}

  std::string run(const std::string& request, const Report& report);
  /// The job ends soon, with what it has found.
  void cancel(std::uint64_t job);

 private:
  struct Job {
    std::atomic<bool> cancelled = false;
    std::string activity;
  };

  Limits limits_;
  std::mutex mutex_;
  std::uint64_t started_ = 0;
  std::map<std::uint64_t, Job> running_;
  /// The last one used is the likeliest to hold the model.
  std::vector<Workbench> idle_;
};

}  // namespace quia::serve
