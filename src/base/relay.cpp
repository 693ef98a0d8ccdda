#include "base/relay.hpp"

#include <sched.h>

#include <algorithm>
#include <utility>

namespace quia {
namespace {

constexpr double seconds_per_work = 3e-8;
constexpr double free_bytes = 16 << 20;
constexpr double seconds_per_byte = 0.05 / (1 << 20);

/// How far a seat may get ahead. Turns grow longer, since each change of thread cools the caches.
double lead(double seconds) { return std::min(2e-4 + seconds / 8, 0.02); }

/// Moves this thread, but leaves the system free to move it again.
void leave_processor(int processor) {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(processor, &others);
  if (sched_setaffinity(0, sizeof others, &others) == 0) sched_setaffinity(0, sizeof allowed, &allowed);
}

}  // namespace

Relay::Seat::Seat(Relay& relay, double weight) : relay_(relay), weight_(weight) {
  const std::scoped_lock lock(relay.mutex_);
  if (!relay.seats_.empty()) seconds_ = std::ranges::min(relay.seats_, {}, &Seat::rank)->rank();
  relay.seats_.push_back(this);
  relay.fill_cores();
}

double Relay::Seat::rank() const {
  return seconds_ + std::max(0.0, static_cast<double>(bytes_) - free_bytes) * seconds_per_byte;
}

bool Relay::Seat::take_turn(std::unique_lock<std::mutex>& lock) {
  if (const Seat* next = relay_.next_waiting(); running_ && next != nullptr && next->rank() + lead(seconds_) < rank()) {
    running_ = false;
    relay_.fill_cores();
  }
  const bool waits = !running_;
  turn_.wait(lock, [&] { return running_ || dismissed_; });
  since_ = Clock::now();
  return waits;
}

bool Relay::Seat::pause(Budget::Work work) {
  std::unique_lock lock(relay_.mutex_);
  const double worked = static_cast<double>(work - std::min(work, std::exchange(work_, work))) * seconds_per_work;
  const std::chrono::duration<double> passed = Clock::now() - since_;
  if (running_) seconds_ += (relay_.cores_ == 1 ? worked : passed.count()) / weight_;
  take_turn(lock);
  if (dismissed_) return false;
  // Linux tends to wake a thread beside its waker, and may be slow to use an idle processor.
  processor_ = sched_getcpu();
  if (is_in_the_way()) {
    const int crowded = std::exchange(processor_, -1);
    lock.unlock();
    leave_processor(crowded);
  }
  return true;
}

bool Relay::Seat::is_in_the_way() const {
  const auto shares = [&](const Seat* other) { return other->running_ && other->processor_ == processor_; };
  return processor_ >= 0 && *std::ranges::find_if(relay_.seats_, shares) != this;
}

bool Relay::Seat::pass() {
  std::unique_lock lock(relay_.mutex_);
  if (const Seat* next = relay_.next_waiting()) seconds_ = std::max(seconds_, next->rank() + 2 * lead(next->rank()));
  return take_turn(lock);
}

void Relay::Seat::dismiss() {
  const std::scoped_lock lock(relay_.mutex_);
  dismissed_ = true;
  running_ = false;
  std::erase(relay_.seats_, this);
  turn_.notify_one();
  relay_.fill_cores();
}

Relay::Seat* Relay::next_waiting() {
  Seat* best = nullptr;
  for (Seat* seat : seats_) {
    if (!seat->running_ && (best == nullptr || seat->rank() < best->rank())) best = seat;
  }
  return best;
}

void Relay::fill_cores() {
  for (auto busy = std::ranges::count(seats_, true, &Seat::running_); std::cmp_less(busy, cores_); ++busy) {
    Seat* next = next_waiting();
    if (next == nullptr) return;
    next->running_ = true;
    next->since_ = Seat::Clock::now();
    next->turn_.notify_one();
  }
}

}  // namespace quia
