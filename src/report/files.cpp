#include "base/files.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <memory>

#include "quia/output.hpp"
#include "report/json.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): not every unistd.h declares it

namespace quia {
namespace {

template <class Job>
auto with_public_errors(const Job& job) {
  try {
    return job();
  } catch (const InputError& error) {
    throw Error({.message = error.what()});
  }
}

/// Graphviz runs as a program: linking it would slow the start of every check, and it keeps global state.
std::string laid_out(const std::string& dot, const std::string& format) {
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  const File input(std::tmpfile(), std::fclose);
  const File output(std::tmpfile(), std::fclose);
  if (!input || !output || std::fwrite(dot.data(), 1, dot.size(), input.get()) != dot.size())
    throw Error({.message = "cannot write a temporary file"});
  std::fseek(input.get(), 0, SEEK_SET);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(input.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output.get()), STDOUT_FILENO);
  std::string program = "dot";
  std::string option = "-T" + format;
  const std::array<char*, 3> arguments{program.data(), option.data(), nullptr};
  pid_t child = 0;
  const int failure = posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0)
    throw Error(
        {.message = "cannot run Graphviz's `dot`", .hint = "install the package graphviz, or write a .dot file"});
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0)
    throw Error({.message = "Graphviz could not lay the picture out"});

  std::fseek(output.get(), 0, SEEK_END);
  std::string bytes(static_cast<std::size_t>(std::ftell(output.get())), '\0');
  std::fseek(output.get(), 0, SEEK_SET);
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), output.get()));
  return bytes;
}

}  // namespace

void save_trace(const Trace& trace, const std::string& path) {
  const std::string format = extension_of(path);
  if (format != "json" && format != "vcd")
    throw Error({.message = fmt::format("cannot tell the format of {}", path), .hint = "name it .json or .vcd"});
  with_public_errors([&] { write_file(path, format == "json" ? saved_trace_json(trace) : to_vcd(trace)); });
}

void save_picture(const std::string& dot, const std::string& path) {
  const std::string format = extension_of(path);
  const bool is_source = format == "dot" || format == "gv";
  if (!is_source && format != "svg" && format != "png" && format != "pdf") {
    throw Error(
        {.message = fmt::format("cannot tell the format of {}", path), .hint = "name it .svg, .png, .pdf or .dot"});
  }
  with_public_errors([&] { write_file(path, is_source ? dot : laid_out(dot, format)); });
}

void save_text(const std::string& text, const std::string& path) {
  with_public_errors([&] { write_file(path, text); });
}

std::vector<Trace> load_traces(const std::string& path) {
  return parse_traces(with_public_errors([&] { return read_file(path); }), path);
}

}  // namespace quia
