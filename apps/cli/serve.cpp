/// The server is a program of its own, since its libraries would slow the start of every check.

#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cstring>
#include <filesystem>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include "options.hpp"

namespace quia::cli {
namespace {

namespace fs = std::filesystem;

struct Serving {
  std::vector<std::string> files;
  int port = -1;
  Limits limits;
};

fs::path own_folder() {
#ifdef __APPLE__
  std::uint32_t size = PATH_MAX;
  std::string path(size, '\0');
  _NSGetExecutablePath(path.data(), &size);
#else
  const std::string path = "/proc/self/exe";
#endif
  std::error_code ignored;
  return fs::canonical(path.c_str(), ignored).parent_path();
}

Status become_server(const Serving& serving) {
  fs::path program = own_folder() / "quia-workbench";
  if (!fs::exists(program)) program = own_folder().parent_path() / "libexec/quia/quia-workbench";
  std::vector<std::string> words{program, std::to_string(serving.port), fmt::format("{}", serving.limits.seconds),
                                 std::to_string(serving.limits.bytes), std::to_string(serving.limits.threads)};
  words.insert(words.end(), serving.files.begin(), serving.files.end());
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execv(arguments.front(), arguments.data());
  throw Error({.message = fmt::format("cannot run {}: {}", program.string(), std::strerror(errno)),
               .hint = "this copy of quia may have been built or installed without the workbench"});
}

}  // namespace

std::function<Status()> add_serve(CLI::App& app) {
  const auto serving = std::make_shared<Serving>();
  app.add_option("FILE", serving->files, "A model to open, and any files that it includes")->option_text("...");
  app.add_option("--port", serving->port, "Listen on this port; 0 for any (7842 if it is free)")
      ->check(CLI::Range(0, 65535))
      ->option_text("N");
  app.add_option("--timeout", serving->limits.seconds, "Stop each request after this long")
      ->check(positive_number())
      ->option_text("SECONDS");
  app.add_option("--memory", serving->limits.bytes, "Use no more than this, as in 500M or 4G")
      ->transform(CLI::AsSizeValue(false))
      ->option_text("SIZE");
  app.add_option("--threads", serving->limits.threads, "Use at most this many threads for a request")
      ->check(positive_number())
      ->option_text("N");
  return [serving] { return become_server(*serving); };
}

}  // namespace quia::cli
