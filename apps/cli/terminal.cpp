#include "terminal.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

namespace quia::cli {
namespace {

std::atomic<bool> interrupted;
std::atomic<std::chrono::steady_clock::duration::rep> first_signal;

/// `timeout` signals the process and then its group, so two signals close together are one request.
void on_signal(int number) {
  constexpr std::chrono::steady_clock::duration echo = std::chrono::milliseconds(500);
  const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
  std::chrono::steady_clock::duration::rep first = 0;
  interrupted = true;
  if (first_signal.compare_exchange_strong(first, now) || now - first < echo.count()) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

TextStyle style_for(int descriptor) {
  constexpr std::size_t narrowest = 60;
  TextStyle style;
  if (isatty(descriptor) == 0) return style;
  style.colour = std::getenv("NO_COLOR") == nullptr;
  if (winsize size{}; ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
    style.width = std::max<std::size_t>(size.ws_col, narrowest);
  return style;
}

std::atomic<bool>& catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  return interrupted;
}

void ProgressLine::show(const std::string& activity) {
  const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
  if (seconds < next_ || isatty(STDERR_FILENO) == 0) return;
  next_ = seconds + 0.1;
  visible_ = true;
  fmt::print(stderr, "\r\x1B[K{:.1f} s  {}", seconds, activity);
}

void ProgressLine::clear() {
  if (visible_) std::fputs("\r\x1B[K", stderr);
  visible_ = false;
}

}  // namespace quia::cli
