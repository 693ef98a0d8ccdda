#include "base/deep_stack.hpp"

#include <ucontext.h>

#include <algorithm>
#include <exception>

#include "base/pages.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace quia {
namespace {

constexpr std::size_t most_bytes = std::size_t{2} << 30;

struct Call {
  const std::function<void()>& job;
  std::exception_ptr failure;
};

// makecontext passes only ints, so the pointer travels in two halves.
void enter(unsigned high, unsigned low) {
#ifdef __SANITIZE_ADDRESS__
  const void* caller_stack = nullptr;
  std::size_t caller_bytes = 0;
  __sanitizer_finish_switch_fiber(nullptr, &caller_stack, &caller_bytes);
#endif
  auto* call = reinterpret_cast<Call*>(std::uintptr_t{high} << 32 | low);  // NOLINT(performance-no-int-to-ptr)
  try {
    call->job();
  } catch (...) {
    call->failure = std::current_exception();
  }
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_start_switch_fiber(nullptr, caller_stack, caller_bytes);
#endif
}

}  // namespace

void on_deep_stack(const std::function<void()>& job) {
  const std::size_t stack_bytes = std::min(most_bytes, Pages::address_limit() / 4);
  const Pages stack(stack_bytes);
  Call call{job, nullptr};
  ucontext_t caller;
  ucontext_t callee;
  getcontext(&callee);
  callee.uc_stack.ss_sp = stack.as<void>();
  callee.uc_stack.ss_size = stack_bytes;
  callee.uc_link = &caller;
  const auto address = reinterpret_cast<std::uintptr_t>(&call);
  makecontext(&callee, reinterpret_cast<void (*)()>(enter), 2, static_cast<unsigned>(address >> 32),
              static_cast<unsigned>(address));
#ifdef __SANITIZE_ADDRESS__
  // Without the size, the sanitizer's swapcontext does not clear the shadow of the whole stack.
  callee.uc_stack.ss_size = 0;
  void* fake_stack = nullptr;
  __sanitizer_start_switch_fiber(&fake_stack, stack.as<void>(), stack_bytes);
#endif
  swapcontext(&caller, &callee);
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
#endif
  if (call.failure) std::rethrow_exception(call.failure);
}

}  // namespace quia
