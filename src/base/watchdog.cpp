#include "base/watchdog.hpp"

#include <condition_variable>

namespace quia {

std::jthread watchdog(const Budget& budget, std::function<void(const std::string&)> alarm) {
  return std::jthread([&budget, alarm = std::move(alarm)](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleeper;
    try {
      while (!sleeper.wait_for(lock, stop, std::chrono::microseconds(250), [&] { return stop.stop_requested(); })) {
        budget.require_time();
        budget.require_room(0);
      }
    } catch (const LimitReached& limit) {
      alarm(limit.what());
    }
  });
}

}  // namespace quia
