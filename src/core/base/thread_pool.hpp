#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "shoal/options.hpp"

namespace shoal::core {

/// The half-open range [begin, end).
struct IndexRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] bool empty() const { return end == begin; }
};

class Scheduler;

/// Runs parallel loops on a `Scheduler`, which hides the threading library.
class ThreadPool {
 public:
  static constexpr int kMaxThreads = 1024;

  /// 0 threads means one for each core. With a `job_system` it starts none of its own.
  explicit ThreadPool(int threads = 0, const ParallelFor& job_system = {});
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  [[nodiscard]] int threads() const { return threads_; }

  /// Calls `body` on ranges that together cover [0, count), each starting at a multiple of `grain`.
  /// The split depends on timing, so results must not depend on it. If `count` is at most `grain`,
  /// the work runs on the calling thread and wakes no other.
  void for_ranges(std::size_t count, std::size_t grain,
                  const std::function<void(IndexRange)>& body) const;

  /// Calls `body` on each index below `count`.
  template <class Body>
  void for_each(std::size_t count, std::size_t grain, const Body& body) const {
    for_ranges(count, grain, [&](IndexRange range) {
      for (std::size_t i = range.begin; i < range.end; ++i) body(i);
    });
  }

 private:
  int threads_;
  std::unique_ptr<Scheduler> scheduler_;
};

/// A grain for loops that spend a few nanoseconds on each agent.
inline constexpr std::size_t kLightGrain = 4096;

}  // namespace shoal::core
