#include "core/base/parallel.hpp"

#include <tbb/blocked_range.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <optional>

#include "core/base/error.hpp"

namespace shoal::core {

struct Workers::Arena {
  explicit Arena(int threads) : tasks(threads) {
    // Unless told, oneTBB starts no more threads than there are cores.
    if (threads > tbb::info::default_concurrency()) {
      oversubscription.emplace(tbb::global_control::max_allowed_parallelism, threads);
    }
  }

  std::optional<tbb::global_control> oversubscription;
  tbb::task_arena tasks;
};

Workers::Workers(int threads)
    : threads_(threads == 0 ? tbb::info::default_concurrency() : threads) {
  if (threads < 0 || threads > kMostThreads) {
    refuse("threads", "{} is out of range; use 1 to {}, or 0 for all cores", threads, kMostThreads);
  }
  if (threads_ > 1) arena_ = std::make_unique<Arena>(threads_);
}

Workers::~Workers() = default;

void Workers::for_spans(std::size_t count, std::size_t grain,
                        const std::function<void(Span)>& body) const {
  if (count == 0) return;
  if (!arena_ || count <= grain) {
    body({0, count});
    return;
  }
  using Grains = tbb::blocked_range<std::size_t>;
  arena_->tasks.execute([&] {
    tbb::parallel_for(Grains(0, (count + grain - 1) / grain), [&](const Grains& grains) {
      body({grains.begin() * grain, std::min(grains.end() * grain, count)});
    });
  });
}

}  // namespace shoal::core
