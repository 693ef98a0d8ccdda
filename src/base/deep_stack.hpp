#pragma once

#include <cstdint>
#include <functional>

namespace quia {

/// How deeply expressions and formulas may nest. Recursion over anything shallower fits the deep stack.
constexpr std::uint32_t deepest_nesting = 250'000;

/// Runs the job in this thread, on a stack large enough for plain recursion over generated models.
/// What the job throws is rethrown.
void on_deep_stack(const std::function<void()>& job);

}  // namespace quia
