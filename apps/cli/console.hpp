#pragma once

#include "quia/model.hpp"
#include "terminal.hpp"

namespace quia::cli {

/// All that a command prints: its progress, and then its report as text or as one JSON object.
class Console {
 public:
  Console(bool json, bool full);

  /// From now on, calls under these limits show their progress here, and Ctrl-C cancels them.
  void watch(Limits& limits);
  /// A line on standard error, while the command is still at work.
  void notice(const std::string& text);
  /// The text of the report will end by naming this file.
  void note_saved(const std::string& path);

  template <class Report>
  Status show(const Report& report) {
    finish(report, json_ ? to_json(report) : to_text(report, style_));
    return report.status();
  }
  /// For a command whose whole answer is in files.
  Status show_messages(const Messages& messages);
  /// For one that has none. In JSON it looks like a check of no properties.
  void show_failure(const CheckReport& failure);
  void show_run(const Messages& messages, const Trace& trace, const std::string& remark);

 private:
  void finish(const Messages& messages, const std::string& output);

  bool json_;
  TextStyle style_;
  ProgressLine progress_;
  std::string saved_;
};

/// A file that cannot be saved is an error, but must not cost the verdicts. Returns whether `save` went well.
bool try_saving(Messages& messages, const std::function<void()>& save);

/// If the command throws, shows why.
Status showing_failure(Console& console, const std::function<Status()>& command);

/// Flushes the output, and gives the status with which to exit.
int exit_status(Status status);

/// If the command throws, says why in the JUnit file, so that an earlier run's report cannot pass for this one's.
Status with_junit_on_failure(const std::string& path, const std::string& suite, const std::function<Status()>& command);

}  // namespace quia::cli
