#include <exception>
#include <mutex>
#include <utility>

#include "core/base/scheduler/scheduler.hpp"

namespace shoal::core {
namespace {

/// Shields the host's job system from exceptions and from nested loops, which could deadlock it.
class HostScheduler final : public Scheduler {
 public:
  HostScheduler(ParallelFor run, int threads) : run_(std::move(run)), threads_(threads) {}

  void parallel_for(std::size_t count, const std::function<void(IndexRange)>& body) override {
    static thread_local bool is_in_task = false;
    if (is_in_task) return body({0, count});
    std::mutex mutex;
    std::exception_ptr failure;
    run_(count, [&](std::size_t begin, std::size_t end) {
      const bool was_in_task = std::exchange(is_in_task, true);
      try {
        if (begin < end) body({begin, end});
      } catch (...) {
        const std::scoped_lock lock(mutex);
        failure = std::current_exception();
      }
      is_in_task = was_in_task;
    });
    if (failure) std::rethrow_exception(failure);
  }

  [[nodiscard]] int threads() const override { return threads_; }

 private:
  ParallelFor run_;
  int threads_;
};

}  // namespace

std::unique_ptr<Scheduler> make_host_scheduler(ParallelFor parallel_for, int threads) {
  return std::make_unique<HostScheduler>(std::move(parallel_for), threads);
}

}  // namespace shoal::core
