#pragma once

#include <thread>

#include "base/budget.hpp"

namespace quia {

/// Looks at a budget four times a millisecond from another thread, until the result is dropped. Once a limit is passed
/// it calls `alarm` with the reason, whatever the budget's own thread is busy with.
[[nodiscard]] std::jthread watchdog(const Budget& budget, std::function<void(const std::string&)> alarm);

}  // namespace quia
