#include "core/base/thread_pool.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/scheduler/scheduler.hpp"

namespace shoal::core {

ThreadPool::ThreadPool(int threads, const ParallelFor& job_system)
    : threads_(threads == 0 ? available_cores() : threads) {
  if (threads < 0 || threads > kMaxThreads) {
    refuse("threads", "{} is out of range; use 1 to {}, or 0 for all cores", threads, kMaxThreads);
  }
  if (threads_ == 1 && !job_system) return;
  scheduler_ = job_system ? make_host_scheduler(job_system, threads_) : make_scheduler(threads_);
  threads_ = scheduler_->threads();
}

ThreadPool::~ThreadPool() = default;

void ThreadPool::for_ranges(std::size_t count, std::size_t grain,
                            const std::function<void(IndexRange)>& body) const {
  if (count == 0) return;
  if (!scheduler_ || count <= grain) {
    body({0, count});
    return;
  }
  scheduler_->parallel_for((count + grain - 1) / grain, [&](IndexRange grains) {
    body({grains.begin * grain, std::min(grains.end * grain, count)});
  });
}

}  // namespace shoal::core
