#pragma once

#include "batch/store.hpp"

namespace quia::batch {

/// A study under way. Each runner settles the checks that are pending.
struct Batch {
  const BatchOptions& options;
  /// Of the study as a whole.
  const Limits& limits;
  Store store;
  std::vector<Task> tasks;
  /// One for each task.
  std::vector<Check>& checks;

  [[nodiscard]] std::vector<std::size_t> pending() const;
  [[nodiscard]] bool is_cancelled() const { return limits.cancel != nullptr && *limits.cancel; }
  /// Takes up the result that a process has saved, and returns whether there is one.
  bool collect(std::size_t index) { return store.load(tasks[index], checks[index], Check::Stage::Checked); }
  /// With no reason, the process ended well, so its result can only be stale.
  void lose(std::size_t index, const std::string& reason);
  void show_progress(std::size_t left) const;
  void tell(const std::string& text) const;
  /// Sleeps, unless the study is cancelled.
  void pause(double seconds) const;
};

void run_locally(Batch& batch, unsigned jobs);
void run_on_slurm(Batch& batch);

}  // namespace quia::batch
