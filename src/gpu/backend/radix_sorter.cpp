#include "gpu/backend/radix_sorter.hpp"

#include <algorithm>

namespace shoal::gpu::backend {
namespace {

static_assert(MAX_GROUP_SIZE == 1U << DIGIT_BITS);

constexpr std::size_t kHistogramBytes = MAX_GROUP_SIZE * sizeof(word);
constexpr word kTileSize = 4 * MAX_GROUP_SIZE;
/// Up to this many items, one workgroup is faster than several dispatches.
constexpr word kMaxSingleTile = 16 * MAX_GROUP_SIZE;

void run_sort_stage(Dispatcher& dispatcher, int stage, const std::vector<SortJob>& jobs) {
  if (jobs.empty()) return;
  const std::size_t tiles = std::ranges::max(jobs, {}, &SortJob::tiles).tiles;
  dispatcher.run_together(
      {.shader = shader("radix_sort.comp"), .stage = stage, .group_size = MAX_GROUP_SIZE}, jobs,
      tiles * MAX_GROUP_SIZE);
}

}  // namespace

Items RadixSorter::start(Dispatcher& dispatcher, Words count, std::size_t max_count, word first_bit,
                         word end_bit) {
  const word tile_size = max_count <= kMaxSingleTile ? kMaxSingleTile : kTileSize;
  const std::size_t tiles = divide_up(max_count, tile_size);
  sum_bytes_ = 0;
  for (std::size_t nodes = tiles; nodes > 1; sum_bytes_ += nodes * kHistogramBytes)
    nodes = divide_up(nodes, HISTOGRAM_FAN_OUT);
  job_ = {.count = count,
          .from = dispatcher.reserve(items_, max_count * kItemBytes),
          .to = dispatcher.reserve(scratch_, max_count * kItemBytes),
          .histograms = dispatcher.reserve(histograms_, tiles * kHistogramBytes),
          .sums = dispatcher.reserve_zeros(sums_,
                                           divide_up(end_bit - first_bit, DIGIT_BITS) * sum_bytes_),
          .shift = first_bit,
          .end_bit = end_bit,
          .tiles = static_cast<word>(tiles),
          .tile_size = tile_size};
  return job_.from;
}

SortJob RadixSorter::next_pass() {
  const SortJob pass = job_;
  std::swap(job_.from, job_.to);
  std::swap(items_, scratch_);
  job_.sums += sum_bytes_;
  job_.shift += DIGIT_BITS;
  return pass;
}

void RadixSorter::sort(Dispatcher& dispatcher, std::span<RadixSorter> sorters) {
  std::vector<SortJob> jobs;
  for (RadixSorter& sorter : sorters) {
    if (sorter.job_.tiles > 1 || sorter.is_done()) continue;
    jobs.push_back(sorter.job_);
    while (!sorter.is_done()) sorter.next_pass();
  }
  run_sort_stage(dispatcher, SORT_ONE_TILE, jobs);
  do {
    jobs.clear();
    for (RadixSorter& sorter : sorters) {
      if (!sorter.is_done()) jobs.push_back(sorter.next_pass());
    }
    run_sort_stage(dispatcher, SORT_HISTOGRAM, jobs);
    run_sort_stage(dispatcher, SORT_SCATTER, jobs);
  } while (!jobs.empty());
}

}  // namespace shoal::gpu::backend
