#include "console.hpp"

#include <unistd.h>

#include <cstdio>

namespace quia::cli {
namespace {

void print(std::FILE* stream, const std::string& text) { std::fwrite(text.data(), 1, text.size(), stream); }

}  // namespace

Console::Console(bool json, bool full) : json_(json), style_(style_for(STDOUT_FILENO)) { style_.full = full; }

void Console::watch(Limits& limits) {
  limits.cancel = &catch_interrupts();
  limits.progress = [this](const std::string& activity) { progress_.show(activity); };
}

void Console::notice(const std::string& text) {
  progress_.clear();
  print(stderr, text + "\n");
}

void Console::note_saved(const std::string& path) { saved_ += "Saved " + path + "\n"; }

Status Console::show_messages(const Messages& messages) {
  finish(messages, json_ ? to_json(messages) : "");
  return messages.errors.empty() ? Status::Fine : Status::BadInput;
}

void Console::show_failure(const CheckReport& failure) { finish(failure, json_ ? to_json(failure) : ""); }

void Console::show_run(const Messages& messages, const Trace& trace, const std::string& remark) {
  finish(messages, json_ ? to_json(messages, trace) : to_text(trace, style_) + remark);
}

void Console::finish(const Messages& messages, const std::string& output) {
  progress_.clear();
  print(stdout, output);
  if (json_) return;
  print(stdout, saved_);
  std::fflush(stdout);
  const TextStyle style = style_for(STDERR_FILENO);
  for (const Diagnostic& warning : messages.warnings) print(stderr, to_text(warning, "warning", style));
  for (const Diagnostic& error : messages.errors) print(stderr, to_text(error, "error", style));
}

bool try_saving(Messages& messages, const std::function<void()>& save) {
  try {
    save();
    return true;
  } catch (const Error& error) {
    messages.errors.push_back(error.diagnostic());
    return false;
  }
}

Status showing_failure(Console& console, const std::function<Status()>& command) {
  CheckReport failure;
  try {
    return command();
  } catch (const Error& error) {
    failure.errors.push_back(error.diagnostic());
  } catch (const std::exception& stopped) {
    failure.warnings.push_back({.message = std::string("stopped with no answer: ") + stopped.what()});
  }
  console.show_failure(failure);
  return failure.errors.empty() ? Status::Undecided : Status::BadInput;
}

int exit_status(Status status) {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return static_cast<int>(status);
  std::perror("error: cannot write the output");
  return static_cast<int>(Status::BadInput);
}

Status with_junit_on_failure(const std::string& path, const std::string& suite,
                             const std::function<Status()>& command) {
  if (path.empty()) return command();
  CheckReport failure;
  try {
    return command();
  } catch (const Error& error) {
    failure.errors.push_back(error.diagnostic());
    save_text(to_junit(failure, suite), path);
    throw;
  } catch (const std::exception& stopped) {
    failure.properties.push_back({.name = "check", .reason = stopped.what()});
    save_text(to_junit(failure, suite), path);
    throw;
  }
}

}  // namespace quia::cli
