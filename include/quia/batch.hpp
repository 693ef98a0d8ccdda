#pragma once

#include <iosfwd>

#include "quia/model.hpp"
#include "quia/output.hpp"

/// Many checks, each in a process of its own, on this machine or on Slurm.
namespace quia {

/// A macro or an UPPAAL constant, and the values that it takes in turn.
struct Parameter {
  std::string name;
  std::vector<std::string> values;
};

/// Reads values and ranges between commas: `2..20`, `0..100:10`, `1..64*2`, `1,2,5..7`. Throws Error.
Parameter parse_parameter(const std::string& name, const std::string& values);

/// A check for each model, each set of requirements, and each choice of the parameters' values.
struct Study {
  std::vector<std::string> models;
  /// Each file is a set of requirements, and the texts and stored properties together are one more.
  Questions questions;
  std::vector<Parameter> parameters;
  /// Its time, memory and threads are for each check. Its cancellation and progress are for the study.
  LoadOptions load;
};

struct SlurmOptions {
  /// The array has at most this many tasks, among which the checks are dealt. Slurm's default allows 1,001.
  std::size_t tasks = 1000;
  /// They follow quia's own, and so win.
  std::vector<std::string> sbatch_arguments;
  /// Whether to return once the checks are in the queue.
  bool detach = false;
};

struct BatchOptions {
  /// The program `quia`, which is started for each check.
  std::string program = "quia";
  /// Where the results are kept. On Slurm every node must see it, and the program and the inputs, at the same paths.
  std::string folder = "quia-results";
  /// How many checks run at once. Zero for one on each core, or for as many as Slurm allows.
  unsigned jobs = 0;
  /// Whether to drop the study's saved results first.
  bool redo = false;
  std::optional<SlurmOptions> slurm;
  /// Told what the user should know before the study ends, such as the number of a Slurm job.
  std::function<void(const std::string&)> notice;
};

struct StudyReport : Messages {
  struct Check {
    /// A lost check ended with no result, and a pending one has not ended. The next run takes up both.
    enum class Stage : std::uint8_t { Pending, Lost, Checked, Reused };

    std::string model;
    /// The file, if the requirements come from one.
    std::string requirements;
    /// For each parameter.
    std::vector<std::string> values;
    Stage stage = Stage::Pending;
    /// Why there is no verdict at all, unless that is an error in the report.
    std::string reason;
    /// Without traces or evidence. Those are in `report_file`, as `quia check --json` prints them.
    CheckReport report;
    std::string report_file;
    double seconds = 0;
    std::size_t peak_bytes = 0;

    [[nodiscard]] bool has_result() const { return stage >= Stage::Checked; }
    [[nodiscard]] Status status() const;
  };

  std::vector<std::string> parameters;
  /// By model, then by requirements, then by values with the last parameter changing fastest.
  std::vector<Check> checks;

  [[nodiscard]] Status status() const;
};

/// Runs the checks that have no saved result, or whose inputs have changed. Throws Error.
/// The report's own errors and warnings are those of its checks, each given once.
StudyReport run_study(const Study& study, const BatchOptions& options = {});

std::string to_text(const StudyReport& report, const TextStyle& style = {});
std::string to_json(const StudyReport& report);
/// A row for each property of each check.
std::string to_csv(const StudyReport& report);
/// A suite for each check.
std::string to_junit(const StudyReport& report);
/// Time against the first parameter that has several values. Throws Error if none has.
std::string to_dot(const StudyReport& report);

/// What `quia batch --worker` and `quia batch --task PLAN` do. They take over the process: it changes its working
/// folder, and a worker dies with its parent. They throw Error.
void run_worker(std::istream& order);
void run_slurm_task(const std::string& plan);

}  // namespace quia
