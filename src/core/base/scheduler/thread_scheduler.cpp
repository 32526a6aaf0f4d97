#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <new>
#include <system_error>
#include <thread>
#include <vector>

#include "core/base/scheduler/scheduler.hpp"
#include "core/base/system.hpp"

namespace shoal::core {
namespace {

/// A pool of standard threads with guided self-scheduling (Polychronopoulos and Kuck, 1987): each
/// range is a fraction of what is left, so ranges shrink toward the end of a loop.
class ThreadScheduler final : public Scheduler {
 public:
  explicit ThreadScheduler(int threads) {
    const double left_for_data = free_address_space() / 2;
    threads_.reserve(threads);
    heaps_.reserve(threads);
    try {
      while (std::ssize(threads_) + 1 < threads && free_address_space() >= left_for_data) {
        std::unique_lock lock(mutex_);
        threads_.emplace_back([this] { serve(); });
        range_done_.wait(lock, [&] { return heaps_.size() == threads_.size(); });
      }
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
      // No result depends on the number of threads, so those that did start are enough.
    }
  }

  ~ThreadScheduler() override {
    {
      const std::scoped_lock lock(mutex_);
      is_stopping_ = true;
    }
    has_work_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  void parallel_for(std::size_t count, const std::function<void(IndexRange)>& body) override {
    Loop loop{body, count};
    std::unique_lock lock(mutex_);
    loops_.push_back(&loop);
    has_work_.notify_all();
    while (loop.next < loop.count) run_range(loop, lock);
    range_done_.wait(lock, [&] { return loop.running == 0; });
    if (loop.error) std::rethrow_exception(loop.error);
  }

  [[nodiscard]] int threads() const override { return static_cast<int>(threads_.size()) + 1; }

 private:
  struct Loop {
    const std::function<void(IndexRange)>& body;
    std::size_t count;
    std::size_t next = 0;  ///< the first index that no thread has taken
    int running = 0;       ///< ranges in progress
    std::exception_ptr error;
  };

  void serve() {
    std::unique_lock lock(mutex_);
    // A thread's first allocation reserves a heap for it, which later checks of memory must see.
    heaps_.emplace_back(new (std::nothrow) char);
    range_done_.notify_all();
    while (true) {
      has_work_.wait(lock, [&] { return is_stopping_ || !loops_.empty(); });
      if (is_stopping_) return;
      run_range(*loops_.back(), lock);
    }
  }

  void run_range(Loop& loop, std::unique_lock<std::mutex>& lock) {
    const std::size_t size = 1 + (loop.count - loop.next - 1) / (4 * (threads_.size() + 1));
    const IndexRange range{loop.next, loop.next + size};
    loop.next = range.end;
    if (loop.next == loop.count) std::erase(loops_, &loop);
    ++loop.running;

    lock.unlock();
    std::exception_ptr error;
    try {
      loop.body(range);
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();

    if (error && !loop.error) {
      loop.error = error;
      loop.next = loop.count;
      std::erase(loops_, &loop);
    }
    if (--loop.running == 0 && loop.next == loop.count) range_done_.notify_all();
  }

  std::mutex mutex_;  ///< guards `loops_`, each `Loop`, `is_stopping_` and `heaps_`
  std::condition_variable has_work_;
  std::condition_variable range_done_;
  std::vector<Loop*> loops_;  ///< those with indices left to take
  bool is_stopping_ = false;
  std::vector<std::unique_ptr<char>> heaps_;  ///< an allocation by each thread that has started
  std::vector<std::thread> threads_;
};

}  // namespace

std::unique_ptr<Scheduler> make_thread_scheduler(int threads) {
  return std::make_unique<ThreadScheduler>(threads);
}

}  // namespace shoal::core
