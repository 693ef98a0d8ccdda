#include <algorithm>
#include <span>

#include "commands.hpp"

int main(int argc, char** argv) {
  using namespace quia::cli;
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  Console console(std::ranges::count(arguments, std::string_view("--json")) > 0, false);
  return exit_status(showing_failure(console, [&] {
    std::optional<Options> options = parse_options(argc, argv);
    if (!options) return quia::Status::Fine;
    return options->run ? options->run() : run_command(std::move(*options));
  }));
}
