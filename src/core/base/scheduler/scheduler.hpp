#pragma once

#include <functional>
#include <memory>

#include "core/base/thread_pool.hpp"

namespace shoal::core {

/// The threading library behind the parallel loop. The build compiles one implementation.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  /// Calls `body` on ranges that cover [0, count), and rethrows an exception that it throws. The
  /// calling thread takes part.
  virtual void parallel_for(std::size_t count, const std::function<void(IndexRange)>& body) = 0;
};

/// `threads` includes the caller.
std::unique_ptr<Scheduler> make_scheduler(int threads);
int available_cores();

}  // namespace shoal::core
