#include <algorithm>
#include <cstdio>
#include <span>

#include "commands.hpp"

namespace quia::cli {
namespace {

Status run(int argc, const char* const* argv) {
  CheckReport failure;
  try {
    std::optional<Options> options = parse_options(argc, argv);
    if (!options) return Status::Fine;
    return options->run ? options->run() : run_command(std::move(*options));
  } catch (const Error& error) {
    failure.errors.push_back(error.diagnostic());
  } catch (const std::exception& stopped) {
    failure.warnings.push_back({.message = std::string("stopped with no answer: ") + stopped.what()});
  }
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  Console(std::ranges::count(arguments, std::string_view("--json")) > 0, false).show_failure(failure);
  return failure.errors.empty() ? Status::Undecided : Status::BadInput;
}

}  // namespace
}  // namespace quia::cli

int main(int argc, char** argv) {
  const quia::Status status = quia::cli::run(argc, argv);
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return static_cast<int>(status);
  std::perror("error: cannot write the output");
  return static_cast<int>(quia::Status::BadInput);
}
