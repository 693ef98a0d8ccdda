#pragma once

#include <barrier>
#include <functional>
#include <thread>
#include <vector>

namespace quia {

/// Threads that run one job after another together with their owner.
class Crew {
 public:
  /// The size counts the owner. If the system refuses a thread, the crew does without it.
  explicit Crew(unsigned size);
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  /// Calls the job once on each member with its number, and waits for all. The job must not throw.
  void run(const std::function<void(unsigned)>& job);

 private:
  std::barrier<> meeting_;
  const std::function<void(unsigned)>* job_ = nullptr;
  std::vector<std::jthread> threads_;
};

/// The cores that this process may use.
unsigned available_cores();

}  // namespace quia
