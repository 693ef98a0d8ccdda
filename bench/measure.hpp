#pragma once

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <stdexcept>
#include <string>
#include <vector>

using Words = std::vector<std::string>;

struct Measure {
  double seconds;
  long megabytes;
  bool finished;
};

/// A run counts as finished if it exits in time, with at most the given status.
inline Measure measure(Words words, unsigned cap, int worst_status) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  const auto start = std::chrono::steady_clock::now();
  const pid_t child = fork();
  if (child == 0) {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(open("/dev/null", O_RDWR), stream);
    alarm(cap);
    execv(arguments.front(), arguments.data());
    _exit(EXIT_FAILURE + worst_status);
  }
  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  const bool finished = WIFEXITED(status) && WEXITSTATUS(status) <= worst_status;
  if (!finished && taken.count() < cap)
    throw std::runtime_error(fmt::format("{} failed on {}", words.front(), words.back()));
  return {finished ? taken.count() : cap, usage.ru_maxrss / 1024, finished};
}

inline std::string seconds_text(const Measure& run) {
  return fmt::format("{}{:.3f}", run.finished ? "" : "over ", run.seconds);
}

template <class Main>
int reporting_errors(const Main& run) {
  try {
    return run();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return EXIT_FAILURE;
  }
}
