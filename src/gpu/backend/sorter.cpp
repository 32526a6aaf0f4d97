#include "gpu/backend/sorter.hpp"

#include <algorithm>

namespace shoal::core::vulkan {
namespace {

static_assert(GROUP == 1U << DIGIT_BITS);

/// Each tile reads the histograms of all tiles, so their number is limited.
constexpr std::size_t kMostTiles = 256;
constexpr std::size_t kLeastTileSize = 8 * GROUP;

}  // namespace

Items Sorter::start(Words count, std::size_t most) {
  count_ = count;
  most_ = most;
  return dispatcher_.room(items_, most * kItemBytes);
}

Items Sorter::sort(word first_bit, word end_bit) {
  const std::size_t tile_size =
      std::max(divide_up(most_, kMostTiles * GROUP) * GROUP, kLeastTileSize);
  const std::size_t tiles = divide_up(most_, tile_size);
  for (word shift = first_bit; shift < end_bit; shift += DIGIT_BITS) {
    const SortJob job{.count = count_,
                      .from = items_.address(),
                      .to = dispatcher_.room(spare_, most_ * kItemBytes),
                      .tallies = dispatcher_.room(tallies_, kMostTiles * GROUP * sizeof(word)),
                      .shift = shift,
                      .tiles = static_cast<word>(tiles),
                      .tile_size = static_cast<word>(tile_size)};
    for (const int stage : {SORT_TALLY, SORT_SCATTER}) {
      dispatcher_.run({.shader = shader("sort.comp"), .stage = stage, .group = GROUP}, job,
                      tiles * GROUP);
    }
    std::swap(items_, spare_);
  }
  return items_.address();
}

}  // namespace shoal::core::vulkan
