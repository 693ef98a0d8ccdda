#include "base/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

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

/// What a child writes until it ends, or is killed because it must.
std::string output_of(pid_t child, const Descriptor& out, const std::function<bool(pid_t)>& must_end) {
  constexpr int milliseconds_between_looks = 50;
  std::string text;
  for (pollfd ready{out.number(), POLLIN, 0};;) {
    if (poll(&ready, 1, milliseconds_between_looks) > 0 && !read_more(out, text)) return text;
    if (must_end && must_end(child)) {
      kill(child, SIGKILL);
      return text;
    }
  }
}

}  // namespace

// Only the output is a pipe, so that neither side can block on another, and its end tells that the program has ended.
Ended run_program(std::vector<std::string> words, std::string_view input, const std::function<bool(pid_t)>& must_end) {
  const Descriptor in(memfd_create("input", MFD_CLOEXEC));
  const Descriptor err(memfd_create("errors", MFD_CLOEXEC));
  in.write(input);
  lseek(in.number(), 0, SEEK_SET);
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC));
  const Descriptor out(ends[0]);
  Descriptor its_end(ends[1]);
  const pid_t child = start(words, {in.number(), its_end.number(), err.number()});
  its_end.close();

  Ended ended{.out = output_of(child, out, must_end)};
  int status = 0;
  checked(TEMP_FAILURE_RETRY(waitpid(child, &status, 0)));
  ended.code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  ended.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  lseek(err.number(), 0, SEEK_SET);
  while (read_more(err, ended.err)) {
  }
  return ended;
}

}  // namespace quia
