#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace quia {

struct Ended {
  int code = 0;
  /// Zero unless a signal ended it.
  int signal = 0;
  std::string out;
  std::string err;

  [[nodiscard]] bool succeeded() const { return code == 0 && signal == 0; }
};

/// Runs a program from the PATH, with no shell between. `must_end` is asked twenty times a second whether to kill it.
/// Throws std::system_error if it cannot be started.
Ended run_program(std::vector<std::string> words, std::string_view input = {},
                  const std::function<bool(pid_t)>& must_end = {});

}  // namespace quia
