#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>
#include <thread>

#include "base/budget.hpp"
#include "base/crew.hpp"
#include "base/descriptor.hpp"
#include "batch/runners.hpp"

namespace quia {
namespace batch {

std::vector<std::size_t> Batch::pending() const {
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < checks.size(); ++index) {
    if (checks[index].stage == Check::Stage::Pending) indices.push_back(index);
  }
  return indices;
}

void Batch::lose(std::size_t index, const std::string& reason) {
  checks[index].stage = Check::Stage::Lost;
  checks[index].reason = reason.empty() ? "one of its files changed while the study ran" : reason;
}

void Batch::show_progress(std::size_t left) const {
  if (limits.progress) limits.progress(fmt::format("{} of {} checks done", checks.size() - left, checks.size()));
}

void Batch::tell(const std::string& text) const {
  if (options.notice) options.notice(text);
}

void Batch::pause(double seconds) const {
  for (const Budget clock(seconds, 0, limits.cancel); !clock.expired();)
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

namespace {

/// The studies of one folder take turns. Where the file system has no locks, they may repeat each other's work.
void wait_for_turn(const Descriptor& lock, const Batch& batch) {
  constexpr double seconds_between_tries = 0.1;
  for (int tries = 0; flock(lock.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; ++tries) {
    if (batch.is_cancelled()) throw Stopped("interrupted");
    if (tries == 5) batch.tell(fmt::format("Waiting for the study that is using {}", batch.options.folder));
    batch.pause(seconds_between_tries);
  }
}

/// It is left open in the children, so that the lock outlasts an `sbatch` whose study was killed.
Descriptor open_lock(const std::string& folder) {
  make_folder(folder);
  try {
    return Descriptor(open((folder + "/lock").c_str(), O_RDWR | O_CREAT, DEFFILEMODE));
  } catch (const std::system_error& failure) {
    throw Error({.message = fmt::format("cannot write in {}: {}", folder, failure.code().message())});
  }
}

/// Checks that run side by side share the cores and the memory, unless they have limits of their own.
void share_machine(std::vector<Task>& tasks, unsigned jobs) {
  const std::size_t bytes = Budget().memory_limit() / jobs;
  const unsigned threads = std::max(available_cores() / jobs, 1U);
  for (Task& task : tasks) {
    if (task.load.limits.bytes == 0) task.load.limits.bytes = bytes;
    if (task.load.limits.threads == 0) task.load.limits.threads = threads;
  }
}

void gather(StudyReport& report, std::vector<Diagnostic> Messages::*kind) {
  std::set<std::tuple<std::string, int, int, std::string>> seen;
  for (const Check& check : report.checks) {
    for (const Diagnostic& each : check.report.*kind) {
      if (seen.emplace(each.file, each.line, each.column, each.message).second) (report.*kind).push_back(each);
    }
  }
}

}  // namespace
}  // namespace batch

StudyReport run_study(const Study& study, const BatchOptions& options) {
  using namespace batch;
  StudyReport report;
  Batch batch{options, study.load.limits, Store(options.folder), tasks_of(study, report), report.checks};
  const auto jobs = static_cast<unsigned>(
      std::min<std::size_t>(options.jobs > 0 ? options.jobs : available_cores(), batch.tasks.size()));
  if (!options.slurm) share_machine(batch.tasks, jobs);
  const Descriptor lock = open_lock(options.folder);
  wait_for_turn(lock, batch);
  for (std::size_t index = 0; const Task& task : batch.tasks) {
    if (options.redo) batch.store.drop(task);
    batch.store.load(task, report.checks[index++], Check::Stage::Reused);
  }
  options.slurm ? run_on_slurm(batch) : run_locally(batch, jobs);
  for (const std::size_t index : batch.pending()) {
    if (report.checks[index].reason.empty()) report.checks[index].reason = "interrupted";
  }
  gather(report, &Messages::errors);
  gather(report, &Messages::warnings);
  return report;
}

Status StudyReport::Check::status() const {
  return has_result() && reason.empty() ? report.status() : Status::Undecided;
}

Status StudyReport::status() const {
  for (const Status worst : {Status::BadInput, Status::Failed, Status::Undecided}) {
    if (std::ranges::count(checks, worst, &Check::status) > 0 || (worst == Status::BadInput && !errors.empty()))
      return worst;
  }
  return Status::Fine;
}

}  // namespace quia
