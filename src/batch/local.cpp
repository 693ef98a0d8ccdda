#include <algorithm>

#include "base/crew.hpp"
#include "batch/runners.hpp"
#include "batch/worker.hpp"

namespace quia::batch {

void run_locally(Batch& batch, unsigned jobs) {
  const std::vector<std::size_t> pending = batch.pending();
  if (pending.empty()) return;
  std::mutex mutex;
  std::size_t started = 0;
  std::size_t ended = 0;
  std::exception_ptr failure;
  Crew(std::min<std::size_t>(jobs, pending.size())).run([&](unsigned /*member*/) {
    std::unique_lock lock(mutex);
    while (started < pending.size() && !failure && !batch.is_cancelled()) {
      const std::size_t index = pending[started++];
      try {
        batch.show_progress(pending.size() - ended);
        lock.unlock();
        const std::string mishap = run_in_worker(batch.tasks[index], batch.options);
        if (!batch.collect(index) && !batch.is_cancelled()) batch.lose(index, mishap);
        lock.lock();
        ++ended;
      } catch (...) {
        if (!lock) lock.lock();
        failure = std::current_exception();
      }
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace quia::batch
