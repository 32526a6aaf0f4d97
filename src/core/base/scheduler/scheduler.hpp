#pragma once

#include <functional>
#include <memory>

#include "core/base/thread_pool.hpp"

namespace shoal::core {

/// The threading library behind the parallel loop.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  /// Calls `body` on ranges that cover [0, count), and rethrows an exception that it throws. The
  /// calling thread takes part.
  virtual void parallel_for(std::size_t count, const std::function<void(IndexRange)>& body) = 0;
  /// How many threads it has, with the caller.
  [[nodiscard]] virtual int threads() const = 0;
};

/// `threads` includes the caller. There are fewer if the system's limits do not allow as many.
std::unique_ptr<Scheduler> make_scheduler(int threads);
/// The same with standard threads, in any build. They have all started when it returns.
std::unique_ptr<Scheduler> make_thread_scheduler(int threads);
std::unique_ptr<Scheduler> make_host_scheduler(ParallelFor parallel_for, int threads);
int available_cores();

}  // namespace shoal::core
