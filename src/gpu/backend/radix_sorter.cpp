#include "gpu/backend/radix_sorter.hpp"

#include <algorithm>

namespace shoal::gpu::backend {
namespace {

static_assert(MAX_GROUP_SIZE == 1U << DIGIT_BITS);

/// Each tile reads the histograms of all tiles, so their number is limited.
constexpr std::size_t kMaxTiles = 256;
constexpr std::size_t kMinTileSize = 8 * MAX_GROUP_SIZE;

}  // namespace

Items RadixSorter::start(Words count, std::size_t max_count) {
  count_ = count;
  max_count_ = max_count;
  return dispatcher_.reserve(items_, max_count * kItemBytes);
}

Items RadixSorter::sort(word first_bit, word end_bit) {
  const std::size_t tile_size =
      std::max(divide_up(max_count_, kMaxTiles * MAX_GROUP_SIZE) * MAX_GROUP_SIZE, kMinTileSize);
  const std::size_t tiles = divide_up(max_count_, tile_size);
  for (word shift = first_bit; shift < end_bit; shift += DIGIT_BITS) {
    const SortJob job{
        .count = count_,
        .from = items_.address(),
        .to = dispatcher_.reserve(scratch_, max_count_ * kItemBytes),
        .histograms = dispatcher_.reserve(histograms_, kMaxTiles * MAX_GROUP_SIZE * sizeof(word)),
        .shift = shift,
        .tiles = static_cast<word>(tiles),
        .tile_size = static_cast<word>(tile_size)};
    for (const int stage : {SORT_HISTOGRAM, SORT_SCATTER}) {
      dispatcher_.run(
          {.shader = shader("radix_sort.comp"), .stage = stage, .group_size = MAX_GROUP_SIZE}, job,
          tiles * MAX_GROUP_SIZE);
    }
    std::swap(items_, scratch_);
  }
  return items_.address();
}

}  // namespace shoal::gpu::backend
