/// The process that runs one check, and the watch that its parent keeps on it.

#include "batch/worker.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "batch/store.hpp"

namespace quia {
namespace {

/// Not getrusage, which also counts what the parent held before this program started.
std::size_t peak_bytes(pid_t process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  std::size_t kilobytes = 0;
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  status >> kilobytes;
  return kilobytes << 10;
}

std::string last_words(const std::string& output) {
  std::string_view text = trimmed(output);
  text.remove_prefix(text.rfind('\n') + 1);
  return std::string(text.starts_with("error: ") ? text.substr(text.find(' ') + 1) : text);
}

}  // namespace

Limits batch::hard_limits(const Limits& limits) {
  constexpr double spare_seconds = 30;
  constexpr std::size_t spare_bytes = std::size_t{256} << 20;
  return {limits.seconds > 0 ? limits.seconds + spare_seconds : 0,
          limits.bytes > 0 ? limits.bytes + limits.bytes / 10 + spare_bytes : 0};
}

batch::Plan batch::empty_plan(const BatchOptions& options) {
  return {std::filesystem::current_path(), options.folder, options.program, getpid()};
}

void batch::enter(const Plan& plan) {
  if (chdir(plan.directory.c_str()) != 0)
    throw Error({.message = fmt::format("cannot enter {}: {}", plan.directory, std::strerror(errno))});
}

std::string batch::run_in_worker(const Task& task, const BatchOptions& options) {
  Plan plan = empty_plan(options);
  plan.shares = {{task}};
  const Limits hard = hard_limits(task.load.limits);
  const Budget clock(hard.seconds);
  std::string killed;
  const auto must_end = [&](pid_t worker) {
    if (task.load.limits.cancel != nullptr && *task.load.limits.cancel) killed = "interrupted";
    if (clock.expired()) killed = "it overran its time limit, and was killed";
    if (hard.bytes > 0 && peak_bytes(worker) > hard.bytes) killed = "it overran its memory limit, and was killed";
    return !killed.empty();
  };
  try {
    const Ended ended = run_program({options.program, "batch", "--worker"}, to_json(plan), must_end);
    if (ended.succeeded()) return "";
    if (!killed.empty()) return killed;
    if (ended.signal != 0) return fmt::format("its process was ended by signal {}", ended.signal);
    return fmt::format("its process failed: {}", last_words(ended.err));
  } catch (const std::system_error& failure) {
    throw Error({.message = fmt::format("cannot run {}: {}", options.program, failure.code().message())});
  }
}

void run_worker(std::istream& order) {
  Budget unlimited;
  const batch::Plan plan = batch::parse_plan(read_all(order, "the input", unlimited), "the input");
  // Nobody would keep an orphan to its hard limits.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != plan.author) throw Error({.message = "a worker must be the child of its study"});
  batch::enter(plan);

  batch::Store store(plan.folder);
  batch::Record record{.task = plan.shares.at(0).at(0)};
  const batch::Task& task = record.task;
  batch::Check& outcome = record.outcome;
  // A file is digested before it is read, so a change meanwhile makes the result stale, and not wrong.
  const auto note = [&](const std::string& path) { record.digests.emplace(path, store.digest(path)); };
  note(task.model);
  const Budget clock;
  std::optional<Model> model;
  watch_files(note, [&] {
    try {
      outcome.report = model.emplace(Model::load(task.model, task.load)).check(task.questions);
    } catch (const Error& error) {
      outcome.report.errors.push_back(error.diagnostic());
    } catch (const Stopped& stopped) {
      outcome.reason = stopped.what();
    }
  });
  outcome.seconds = clock.elapsed();
  outcome.peak_bytes = peak_bytes(getpid());
  store.save(record);
}

}  // namespace quia
