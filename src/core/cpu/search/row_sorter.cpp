#include "core/cpu/search/row_sorter.hpp"

#include <algorithm>
#include <cstring>

namespace shoal::core::cpu {
namespace {

/// Up to this many agents, an insertion sort is the fastest.
constexpr std::uint32_t kMaxInsertionSort = 24;

/// Replaces each count by the sum up to and including it, four at a time. It overruns into the
/// padding.
void sum_prefixes(Column<std::uint32_t>& counts) {
  using Quartet [[gnu::vector_size(16)]] = std::uint32_t;
  constexpr Quartet kZeros{};
  Quartet total{};
  for (std::uint32_t *at = counts.begin(), *end = counts.end(); at < end; at += 4) {
    Quartet sums;
    std::memcpy(&sums, at, sizeof sums);
    sums += __builtin_shufflevector(sums, kZeros, 4, 0, 1, 2);
    sums += __builtin_shufflevector(sums, kZeros, 4, 4, 0, 1);
    const Quartet before = total;
    total += __builtin_shufflevector(sums, sums, 3, 3, 3, 3);
    sums += before;
    std::memcpy(at, &sums, sizeof sums);
  }
}

}  // namespace

/// A counting sort into twice as many slices as agents leaves few of them out of order.
void RowSorter::scatter_into_slices(std::span<const std::uint32_t> indices) {
  const std::size_t count = indices.size();
  const std::size_t slices = std::min<std::size_t>(2 * count, 1U << 22U);
  xs_.resize(count);
  slice_of_.resize(count);
  place_in_slice_.resize(count);
  slice_starts_.resize(slices + 1);
  float* xs = xs_.data();
  std::uint32_t* slice_of = slice_of_.data();
  std::uint32_t* place_in_slice = place_in_slice_.data();
  std::uint32_t* starts = slice_starts_.data();

  float low = x_[indices[0]];
  float high = low;
  for (std::size_t k = 0; k < count; ++k) {
    xs[k] = x_[indices[k]];
    low = std::min(low, xs[k]);
    high = std::max(high, xs[k]);
  }
  const float scale = static_cast<float>(slices - 1) / std::max(high - low, 1e-20F);
  for (std::size_t k = 0; k < count; ++k) {
    slice_of[k] = static_cast<std::int32_t>((xs[k] - low) * scale);
  }

  std::fill_n(starts, slices + 1, 0);
  std::uint32_t fullest = 0;
  for (std::size_t k = 0; k < count; ++k) {
    place_in_slice[k] = starts[slice_of[k] + 1]++;
    fullest = std::max(fullest, place_in_slice[k] + 1);
  }
  sum_prefixes(slice_starts_);
  Entry* entries = entries_.data();
  for (std::size_t k = 0; k < count; ++k)
    entries[starts[slice_of[k]] + place_in_slice[k]] = {xs[k], indices[k]};

  if (fullest <= kMaxInsertionSort) return;
  std::uint32_t begin = 0;
  for (const std::uint32_t end : slice_starts_) {
    if (end - begin > kMaxInsertionSort) {
      std::sort(entries + begin, entries + end, [&](Entry a, Entry b) { return before(a, b); });
    }
    begin = end;
  }
}

void RowSorter::sort(std::span<std::uint32_t> indices) {
  if (indices.size() < 2) return;
  entries_.resize(indices.size());
  Entry* entries = entries_.data();
  if (indices.size() > kMaxInsertionSort) {
    scatter_into_slices(indices);
  } else {
    for (std::size_t k = 0; k < indices.size(); ++k) entries[k] = {x_[indices[k]], indices[k]};
  }

  for (std::size_t k = 1; k < indices.size(); ++k) {
    const Entry entry = entries[k];
    if (entries[k - 1].x < entry.x) continue;
    std::size_t hole = k;
    for (; hole > 0 && before(entry, entries[hole - 1]); --hole) entries[hole] = entries[hole - 1];
    entries[hole] = entry;
  }
  for (std::size_t k = 0; k < indices.size(); ++k) indices[k] = entries[k].index;
}

}  // namespace shoal::core::cpu
