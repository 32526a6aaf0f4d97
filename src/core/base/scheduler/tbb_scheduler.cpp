#include <tbb/blocked_range.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <cmath>
#include <optional>

#include "core/base/scheduler/scheduler.hpp"
#include "core/base/system.hpp"

namespace shoal::core {
namespace {

class TbbScheduler final : public Scheduler {
 public:
  explicit TbbScheduler(int threads) : arena_(threads) {
    // Unless told, oneTBB starts no more threads than there are cores.
    if (threads > available_cores()) {
      oversubscription_.emplace(tbb::global_control::max_allowed_parallelism, threads);
    }
  }

  void parallel_for(std::size_t count, const std::function<void(IndexRange)>& body) override {
    using Range = tbb::blocked_range<std::size_t>;
    arena_.execute([&] {
      tbb::parallel_for(Range(0, count), [&](const Range& range) {
        body({range.begin(), range.end()});
      });
    });
  }

  [[nodiscard]] int threads() const override { return arena_.max_concurrency(); }

 private:
  std::optional<tbb::global_control> oversubscription_;
  tbb::task_arena arena_;
};

}  // namespace

std::unique_ptr<Scheduler> make_scheduler(int threads) {
  // oneTBB starts its threads late, and aborts the process if one cannot start. So it is used only
  // where no limit is in the way.
  std::unique_ptr<Scheduler> standard = make_thread_scheduler(threads);
  if (standard->threads() < threads || std::isfinite(free_address_space())) return standard;
  return std::make_unique<TbbScheduler>(threads);
}

int available_cores() { return tbb::info::default_concurrency(); }

}  // namespace shoal::core
