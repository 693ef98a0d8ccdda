#pragma once

#include <condition_variable>
#include <mutex>
#include <vector>

#include "base/budget.hpp"

namespace quia {

/// Shares some cores among more threads, by weight. A thread runs only while its seat has a core, and offers it to the
/// others each time that it pauses. With one core, turns go by work and not by the clock, so a run can be repeated.
class Relay {
 public:
  class Seat {
   public:
    Seat(Relay& relay, double weight);
    Seat(const Seat&) = delete;
    Seat& operator=(const Seat&) = delete;
    ~Seat() { dismiss(); }

    /// Waits for a turn, given the work done in all. Returns false once the seat is dismissed.
    bool pause(Budget::Work work);
    /// Lets a turn pass. Returns whether another seat had a use for it.
    bool pass();
    /// Any thread may call it.
    void dismiss();
    /// A thread that holds much memory gets fewer turns, so that its memory grows only as the others' time does.
    void holds(std::size_t bytes) { bytes_ = bytes; }
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

   private:
    friend class Relay;
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] double rank() const;
    bool take_turn(std::unique_lock<std::mutex>& lock);
    [[nodiscard]] bool is_in_the_way() const;

    Relay& relay_;
    double weight_;
    double seconds_ = 0;  // used, over the weight
    Budget::Work work_ = 0;
    Clock::time_point since_ = Clock::now();
    std::atomic<std::size_t> bytes_ = 0;
    int processor_ = -1;  // at the last pause
    bool running_ = false;
    bool dismissed_ = false;
    std::condition_variable turn_;
  };

  explicit Relay(unsigned cores) : cores_(cores) {}

 private:
  Seat* next_waiting();
  void fill_cores();

  unsigned cores_;
  std::mutex mutex_;
  std::vector<Seat*> seats_;
};

}  // namespace quia
