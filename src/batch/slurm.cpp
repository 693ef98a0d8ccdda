/// A study as Slurm job arrays. Slurm's queue and the folder of results are the only state: each array has a plan in
/// the folder and bears its name, so whoever comes next can tell which checks are still in the queue.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <random>
#include <set>
#include <sstream>

#include "base/process.hpp"
#include "base/text.hpp"
#include "batch/runners.hpp"
#include "batch/worker.hpp"

namespace quia {
namespace batch {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 10> final_states{"BOOT_FAIL", "CANCELLED", "COMPLETED",     "DEADLINE",
                                                        "FAILED",    "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED",
                                                        "REVOKED",   "TIMEOUT"};

std::string ask_slurm(const std::vector<std::string>& command) {
  try {
    const Ended ended = run_program(command);
    if (ended.succeeded()) return ended.out;
    throw Error({.message = fmt::format("`{}` failed: {}", command.front(), trimmed(ended.err)),
                 .hint = "results are kept, and the same command resumes the study"});
  } catch (const std::system_error& failure) {
    throw Error({.message = fmt::format("cannot run `{}`: {}", command.front(), failure.code().message()),
                 .hint = "--slurm works where Slurm's commands do, such as on a login node"});
  }
}

/// Slurm reads `%j` and the like in the name of an output file, unless that has a backslash. It then drops those.
std::string as_pattern(const std::string& path) {
  std::string pattern;
  for (const char byte : path) pattern.append(byte == '%' || byte == '\\' ? "\\" : "").push_back(byte);
  return pattern;
}

class Submitter {
 public:
  explicit Submitter(Batch& batch)
      : batch_(batch), options_(*batch.options.slurm), folder_(fs::absolute(batch.options.folder) / "slurm") {
    make_folder(folder_);
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
      if (entry.path().extension() == ".json")
        adopt(entry.path().stem(), parse_plan(text_in(entry.path()), entry.path()));
    }
  }

  void run() {
    constexpr double longest_pause = 30;
    for (double pause = 0.2; !batch_.is_cancelled(); pause = std::min(pause * 1.2, longest_pause)) {
      // The queue is read before the results, so a task that has left the one has reached the other.
      look_at_queue();
      if (const std::vector<std::size_t> unsent = take_stock(); !unsent.empty()) submit(unsent);
      const std::size_t left = batch_.pending().size();
      if (left == 0) return;
      if (options_.detach) break;
      batch_.show_progress(left);
      batch_.pause(pause);
    }
    for (const std::size_t index : batch_.pending()) {
      if (queued_.contains(batch_.tasks[index].key)) batch_.checks[index].reason = "it is in Slurm's queue";
    }
    if (!queued_.empty()) batch_.tell("The checks go on. The same command collects them, and `scancel` ends them");
  }

 private:
  /// The keys of each task's checks.
  using Array = std::vector<std::vector<std::string>>;
  /// Where a check was sent by this run, and the last that Slurm said of that task.
  struct Sent {
    std::string array;
    std::string state;
  };

  void adopt(const std::string& name, const Plan& plan) {
    Array& array = arrays_[name];
    for (const std::vector<Task>& share : plan.shares) {
      array.emplace_back();
      for (const Task& task : share) array.back().push_back(task.key);
    }
  }

  void look_at_queue() {
    queued_.clear();
    if (arrays_.empty()) return;
    std::vector<std::string> names;
    for (const auto& [name, array] : arrays_) names.push_back(name);
    std::istringstream lines(ask_slurm({"squeue", "--noheader", "--all", "--array", "--states=all", "--format=%j %T %K",
                                        fmt::format("--name={}", fmt::join(names, ","))}));
    std::set<std::string> alive;
    for (std::string line; std::getline(lines, line);) {
      std::istringstream words(line);
      std::string name;
      std::string state;
      if (!(words >> name >> state) || !arrays_.contains(name)) continue;
      const bool is_over = std::ranges::count(final_states, state) > 0;
      if (!is_over) alive.insert(name);
      const Array& shares = arrays_[name];
      std::size_t task = 0;
      if (!(words >> task) || task >= shares.size()) continue;
      for (const std::string& key : shares[task]) {
        if (!is_over) queued_.insert(key);
        if (const auto sent = sent_.find(key); is_over && sent != sent_.end() && sent->second.array == name)
          sent->second.state = state;
      }
    }
    for (const std::string& name : names) {
      if (!alive.contains(name)) forget(name);
    }
  }

  void forget(const std::string& name) {
    arrays_.erase(name);
    std::error_code ignored;
    fs::remove(folder_ / (name + ".json"), ignored);
    if (const fs::path log = folder_ / (name + ".log"); fs::is_empty(log, ignored)) fs::remove(log, ignored);
  }

  /// Returns the checks that must be sent. A run sends each once, so one that brings down its task cannot loop.
  std::vector<std::size_t> take_stock() {
    // Opening the folder makes an NFS client forget which files it had found missing.
    const fs::directory_iterator refreshed(batch_.options.folder);
    std::vector<std::size_t> unsent;
    for (const std::size_t index : batch_.pending()) {
      const std::string& key = batch_.tasks[index].key;
      if (batch_.collect(index) || queued_.contains(key)) continue;
      if (const auto sent = sent_.find(key); sent == sent_.end()) {
        unsent.push_back(index);
      } else {
        batch_.lose(index, why_lost(sent->second));
      }
    }
    return unsent;
  }

  [[nodiscard]] std::string why_lost(const Sent& sent) const {
    if (sent.state == "COMPLETED") return "";
    const fs::path log = fs::path(batch_.options.folder) / "slurm" / (sent.array + ".log");
    std::error_code missing;
    return fmt::format("its Slurm task ended{}{}", sent.state.empty() ? "" : " as " + sent.state,
                       fs::exists(log, missing) ? "; see " + log.string() : "");
  }

  [[nodiscard]] std::vector<std::string> resources(const Plan& plan) const {
    const Limits& limits = plan.shares.front().front().load.limits;
    const Limits hard = hard_limits(limits);
    const unsigned jobs = batch_.options.jobs;
    std::vector<std::string> words{
        fmt::format("--array=0-{}{}", plan.shares.size() - 1, jobs > 0 ? fmt::format("%{}", jobs) : ""),
        fmt::format("--cpus-per-task={}", limits.threads)};
    const double minutes = hard.seconds * static_cast<double>(plan.shares.front().size()) / 60;
    if (minutes > 0) words.push_back(fmt::format("--time={:.0f}", std::ceil(minutes) + 1));
    if (hard.bytes > 0) words.push_back(fmt::format("--mem={}M", (hard.bytes >> 20) + 1));
    return words;
  }

  void submit(const std::vector<std::size_t>& indices) {
    Plan plan = empty_plan(batch_.options);
    plan.shares.resize(std::clamp<std::size_t>(options_.tasks, 1, indices.size()));
    std::random_device random;
    const std::string name = fmt::format("quia-{:08x}{:08x}", random(), random());
    // Dealt in turn, since the checks at the end of a range tend to cost the most.
    for (std::size_t dealt = 0; const std::size_t index : indices) {
      Task& task = plan.shares[dealt++ % plan.shares.size()].emplace_back(batch_.tasks[index]);
      task.load.limits.threads = std::max(task.load.limits.threads, 1U);
      sent_[task.key].array = name;
      queued_.insert(task.key);
    }
    const std::string plan_file = folder_ / (name + ".json");
    const std::string script = folder_ / "task.sh";
    save_text(to_json(plan), plan_file);
    // The command goes as arguments, so no name of the user's is ever read by a shell.
    save_text("#!/bin/sh\nexec \"$@\"\n", script);
    adopt(name, plan);

    std::vector<std::string> command = resources(plan);
    command.insert(command.begin(),
                   {"sbatch", "--output=" + as_pattern(folder_ / (name + ".log")), "--open-mode=append"});
    command.insert(command.end(), options_.sbatch_arguments.begin(), options_.sbatch_arguments.end());
    command.insert(command.end(),
                   {"--parsable", "--job-name=" + name, script, plan.program, "batch", "--task", plan_file});
    const std::string job = ask_slurm(command);
    batch_.tell(fmt::format("Submitted {} as Slurm job {}", counted(indices.size(), "check"),
                            job.substr(0, job.find_first_of(";\n"))));
  }

  Batch& batch_;
  const SlurmOptions& options_;
  fs::path folder_;
  std::map<std::string, Array> arrays_;
  /// By the keys of checks.
  std::set<std::string> queued_;
  std::map<std::string, Sent> sent_;
};

}  // namespace

void run_on_slurm(Batch& batch) {
  for (const std::string& argument : batch.options.slurm->sbatch_arguments) {
    if (!argument.starts_with('-') || argument.starts_with("--array") || argument.starts_with("-a"))
      throw Error({.message = fmt::format("`{}` cannot be passed to sbatch", argument),
                   .hint = "write one option with its value, as in --sbatch=--partition=long; quia sets --array"});
  }
  if (!batch.pending().empty()) Submitter(batch).run();
}

}  // namespace batch

void run_slurm_task(const std::string& plan_file) {
  using namespace batch;
  const Plan plan = parse_plan(text_in(plan_file), plan_file);
  const char* setting = std::getenv("SLURM_ARRAY_TASK_ID");
  std::size_t number = 0;
  if (setting == nullptr || !(std::istringstream(setting) >> number) || number >= plan.shares.size())
    throw Error({.message = "SLURM_ARRAY_TASK_ID names no task of the plan"});
  enter(plan);
  Store store(plan.folder);
  std::string mishaps;
  for (const Task& task : plan.shares[number]) {
    // A task that Slurm has requeued goes on where it stopped.
    if (Check saved; store.load(task, saved, Check::Stage::Reused)) continue;
    if (const std::string mishap = run_in_worker(task, {plan.program, plan.folder}); !mishap.empty())
      mishaps += fmt::format("; a check of {}: {}", task.model, mishap);
  }
  if (!mishaps.empty()) throw Error({.message = fmt::format("task {} lost results{}", number, mishaps)});
}

}  // namespace quia
