#include "base/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <fstream>

#include "base/descriptor.hpp"

namespace quia {
namespace {

/// Returns false at the end.
bool read_more(const Descriptor& from, std::string& text) {
  std::array<char, 1 << 14> buffer{};
  const ssize_t count = TEMP_FAILURE_RETRY(read(from.number(), buffer.data(), buffer.size()));
  if (count > 0) text.append(buffer.data(), count);
  return count > 0;
}

pid_t start(std::vector<std::string>& words, const std::array<int, 3>& streams) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int number = 0; const int stream : streams) posix_spawn_file_actions_adddup2(&actions, stream, number++);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, arguments.front(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::system_error(failure, std::generic_category());
  return child;
}

std::array<int, 2> open_pipe() {
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC));
  return ends;
}

/// What a child writes until it ends, or is killed because it must.
std::string output_of(pid_t child, const Descriptor& out, int milliseconds_between_looks,
                      const std::function<bool(pid_t)>& must_end) {
  std::string text;
  for (pollfd ready{out.number(), POLLIN, 0};;) {
    if (poll(&ready, 1, milliseconds_between_looks) > 0 && !read_more(out, text)) return text;
    if (must_end && must_end(child)) {
      kill(child, SIGKILL);
      return text;
    }
  }
}

/// The resident memory that no file backs. A copy of a process starts with as much as the original.
std::size_t anonymous_bytes(pid_t process) {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  std::size_t of_files = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> mapped >> resident >> of_files;
  return (resident - of_files) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

/// The size goes first, so that an answer that was cut short is known.
[[noreturn]] void answer_and_end(const std::function<std::string()>& job, int out, pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    if (getppid() != parent) _exit(1);
    const Descriptor answer(dup2(out, STDOUT_FILENO));
    // Another thread may be waiting for the end of a pipe.
    closefrom(STDERR_FILENO);
    const std::string text = job();
    answer.write(fmt::format("{}\n", text.size()));
    answer.write(text);
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

}  // namespace

// Only the output is a pipe, so that neither side can block on another, and its end tells that the program has ended.
Ended run_program(std::vector<std::string> words, std::string_view input, const std::function<bool(pid_t)>& must_end) {
  constexpr int milliseconds_between_looks = 50;
  const Descriptor in(memfd_create("input", MFD_CLOEXEC));
  const Descriptor err(memfd_create("errors", MFD_CLOEXEC));
  in.write(input);
  lseek(in.number(), 0, SEEK_SET);
  const std::array<int, 2> ends = open_pipe();
  const Descriptor out(ends[0]);
  Descriptor its_end(ends[1]);
  const pid_t child = start(words, {in.number(), its_end.number(), err.number()});
  its_end.close();

  Ended ended{.out = output_of(child, out, milliseconds_between_looks, must_end)};
  int status = 0;
  checked(TEMP_FAILURE_RETRY(waitpid(child, &status, 0)));
  ended.code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  ended.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  lseek(err.number(), 0, SEEK_SET);
  while (read_more(err, ended.err)) {
  }
  return ended;
}

std::optional<std::string> run_apart(const std::function<std::string()>& job, Budget& budget) try {
  constexpr int milliseconds_between_looks = 10;
  const std::array<int, 2> ends = open_pipe();
  const Descriptor out(ends[0]);
  Descriptor its_end(ends[1]);
  const pid_t parent = getpid();
  const std::size_t inherited = anonymous_bytes(parent);
  const pid_t child = checked(fork());
  if (child == 0) answer_and_end(job, its_end.number(), parent);
  its_end.close();

  std::exception_ptr failure;
  std::string text = output_of(child, out, milliseconds_between_looks, [&](pid_t) {
    try {
      budget.check();
      budget.require_room(std::max(anonymous_bytes(child), inherited) - inherited);
    } catch (...) {
      failure = std::current_exception();
    }
    return failure != nullptr;
  });
  // Its status is not needed, and a host that ignores SIGCHLD would not get one.
  TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
  if (failure) std::rethrow_exception(failure);
  const std::size_t start = text.find('\n') + 1;
  if (!text.starts_with(fmt::format("{}\n", text.size() - start))) return std::nullopt;
  return std::move(text.erase(0, start));
} catch (const std::system_error& refusal) {
  throw LimitReached("no process could be started: " + refusal.code().message());
}

}  // namespace quia
