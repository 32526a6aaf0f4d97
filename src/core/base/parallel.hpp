#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace shoal::core {

/// The half-open range [begin, end).
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] bool empty() const { return end == begin; }
};

class Scheduler;

/// Runs parallel loops on a `Scheduler`, which hides the threading library.
class Workers {
 public:
  static constexpr int kMostThreads = 1024;

  /// 0 threads means one for each core.
  explicit Workers(int threads = 0);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  [[nodiscard]] int threads() const { return threads_; }

  /// Calls `body` on ranges that together cover [0, count), each starting at a multiple of `grain`.
  /// The split depends on timing, so results must not depend on it. If `count` is at most `grain`,
  /// the work runs on the calling thread and wakes no other.
  void for_spans(std::size_t count, std::size_t grain, const std::function<void(Span)>& body) const;

  /// Calls `body` on each index below `count`.
  template <class Body>
  void for_each(std::size_t count, std::size_t grain, const Body& body) const {
    for_spans(count, grain, [&](Span span) {
      for (std::size_t i = span.begin; i < span.end; ++i) body(i);
    });
  }

 private:
  int threads_;
  std::unique_ptr<Scheduler> scheduler_;
};

/// A grain for loops that spend a few nanoseconds on each agent.
inline constexpr std::size_t kLightGrain = 4096;

}  // namespace shoal::core
