#include "base/crew.hpp"

#include <sched.h>

#include <system_error>

namespace quia {

Crew::Crew(unsigned size) : meeting_(size) {
  for (unsigned member = 1; member < size; ++member) {
    try {
      threads_.emplace_back([this, member] {
        for (meeting_.arrive_and_wait(); job_ != nullptr; meeting_.arrive_and_wait()) {
          (*job_)(member);
          meeting_.arrive_and_wait();
        }
      });
    } catch (const std::system_error&) {
      meeting_.arrive_and_drop();
    }
  }
}

Crew::~Crew() {
  job_ = nullptr;
  meeting_.arrive_and_wait();
}

void Crew::run(const std::function<void(unsigned)>& job) {
  job_ = &job;
  meeting_.arrive_and_wait();
  job(0);
  meeting_.arrive_and_wait();
}

unsigned available_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace quia
