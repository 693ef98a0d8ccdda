#include "support/support.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include "base/files.hpp"

namespace quia::test {

Model smv(const std::string& body, const LoadOptions& options) {
  return Model::from_text("m.smv", "MODULE main " + body, options);
}

std::string letters(const CheckReport& report) {
  std::string text;
  for (const Verdict& verdict : report.properties) {
    text += verdict.result == Result::Computed ? "[" + verdict.value + "]"
                                               : std::string(1, "TF-?E"[static_cast<int>(verdict.result)]);
    EXPECT_THAT(verdict.reason, Not(HasSubstr("a fault in quia")));
  }
  return text;
}

std::string verdicts(const std::string& body, const std::vector<std::string>& properties) {
  return letters(smv(body).check({.texts = properties}));
}

std::string first_error(const std::function<CheckReport()>& check) {
  std::vector<Diagnostic> errors;
  try {
    errors = check().errors;
  } catch (const Error& error) {
    errors = {error.diagnostic()};
  }
  if (errors.empty()) return "accepted";
  return fmt::format("{}:{}: {} [{}]", errors[0].line, errors[0].column, errors[0].message, errors[0].hint);
}

std::string refusal(const std::string& body, const std::vector<std::string>& properties) {
  return first_error([&] { return smv(body).check({.texts = properties}); });
}

std::string history(const Trace& trace, const std::string& variable) {
  std::string text;
  std::string value;
  for (const Step& step : trace.steps) {
    for (const auto& [signal, changed] : step.changes) {
      if (trace.signals[signal].name == variable) value = to_text(changed);
    }
    text += (text.empty() ? "" : " ") + value;
  }
  return text;
}

std::string example(const std::string& name) { return QUIA_ROOT "/examples/" + name; }

int seeds(int usual) {
  const char* effort = std::getenv("QUIA_TEST_EFFORT");
  return effort != nullptr ? std::max(1, static_cast<int>(usual * std::stod(effort))) : usual;
}

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "quia test XXXXXX";
  root_ = mkdtemp(pattern.data());
}

std::string Scratch::write(const std::string& name, const std::string& text) const {
  write_file(path(name), text);
  return path(name);
}

std::string Scratch::read(const std::string& name) const { return read_file(path(name)); }

Finished shell(const std::string& command, const Scratch& folder) {
  const std::string programs = std::filesystem::path(QUIA_PROGRAM).parent_path();
  const std::string line =
      fmt::format("cd '{}' && PATH='{}':\"$PATH\" && ({}) >.out 2>.err </dev/null", folder.path(""), programs, command);
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor): that is its job
  std::string err = folder.read(".err");
  // The address sanitizer always says this of the deep stack, and has no option to keep quiet.
  for (std::size_t at = 0; (at = err.find("WARNING: ASan doesn't fully support makecontext")) != std::string::npos;) {
    const std::size_t start = err.rfind('\n', at) + 1;
    err.erase(start, err.find('\n', at) + 1 - start);
  }
  return {WEXITSTATUS(status), folder.read(".out"), err};
}

}  // namespace quia::test
