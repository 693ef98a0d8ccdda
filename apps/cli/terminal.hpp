#pragma once

#include <atomic>
#include <chrono>

#include "quia/output.hpp"

namespace quia::cli {

/// How text should look on this file descriptor.
TextStyle style_for(int descriptor);

/// From now on, the first Ctrl-C sets the flag, and another half a second later ends the process.
std::atomic<bool>& catch_interrupts();

/// One line on standard error, if that is a terminal, that says what a long call is doing.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void show(const std::string& activity);
  void clear();

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
  double next_ = 0.5;
  std::atomic<bool> visible_ = false;
};

}  // namespace quia::cli
