#pragma once

#include <map>

#include "batch/task.hpp"

/// The versioned JSON files through which the processes of a study talk. Reading throws Error for another version.
namespace quia::batch {

/// What a worker saves. A file that was sought and not found has an empty digest.
struct Record {
  std::string quia_version = QUIA_VERSION;
  Task task;
  std::map<std::string, std::string> digests;
  /// Only what the run found: its reason, report, time and memory.
  Check outcome;
};

/// Tasks for another process.
struct Plan {
  /// The working folder of the study, from which the other paths start.
  std::string directory;
  std::string folder;
  std::string program;
  /// The process that made the plan.
  int author = 0;
  /// Those of each task of a job array.
  std::vector<std::vector<Task>> shares;
};

std::string key_of(const Task& task);

std::string to_json(const Record& record);
std::string to_json(const Plan& plan);
/// Empty if the text is damaged.
std::optional<Record> parse_record(const std::string& text, const std::string& path);
Plan parse_plan(const std::string& text, const std::string& path);

}  // namespace quia::batch
