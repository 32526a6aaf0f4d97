#include "core/cpu/search/hilbert_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <mutex>
#include <vector>

namespace shoal::core::cpu {
namespace {

/// A key is two digits of a radix sort.
constexpr int kDigitBits = 11;
constexpr std::uint32_t kDigits = 1U << kDigitBits;
/// Up to this many agents, a comparison sort is faster.
constexpr std::size_t kMaxComparisonSort = 256;

/// For each number, its bits with D - 1 zeros between them.
template <int D>
constexpr auto kSpreadBits = [] {
  std::array<std::uint32_t, 1U << (2 * kDigitBits / D)> table{};
  for (std::uint32_t n = 1; n < table.size(); ++n) table[n] = (table[n / 2] << D) | (n & 1U);
  return table;
}();

/// The Hilbert curve as a state machine (Hamilton 2006). A cube's state is its entry corner and its
/// exit axis. Indexed by state and corner, an entry holds the state of the subcube at that corner,
/// and in its low D bits that subcube's rank along the curve.
template <int D>
constexpr auto kHilbertSteps = [] {
  constexpr unsigned kCorners = 1U << D;
  const auto rotated = [](unsigned bits, unsigned by) {
    return ((bits << by % D) | (bits >> (D - by % D))) % kCorners;
  };
  const auto gray = [](unsigned n) { return n ^ (n >> 1U); };
  std::array<std::uint8_t, std::size_t{D} * kCorners * kCorners> table{};
  for (unsigned state = 0; state < D * kCorners; ++state) {
    const unsigned axis = state / kCorners;
    const unsigned entry = state % kCorners;
    for (unsigned rank = 0; rank < kCorners; ++rank) {
      const unsigned inner_entry = rank == 0 ? 0 : gray((rank - 1) & ~1U);
      const unsigned inner_axis = rank == 0 ? 0 : std::countr_one((rank - 1) | 1U);
      const unsigned next =
          (axis + inner_axis + 1) % D * kCorners + (entry ^ rotated(inner_entry, axis + 1));
      table[state * kCorners + (entry ^ rotated(gray(rank), axis + 1))] = next * kCorners + rank;
    }
  }
  return table;
}();

/// Converts a cell's Morton code to its Hilbert index.
template <int D>
std::uint32_t hilbert_key(std::uint32_t interleaved) {
  constexpr std::uint32_t kCorner = (1U << D) - 1;
  std::uint32_t key = 0;
  std::uint32_t step = 0;
#pragma GCC unroll 11
  for (int level = 2 * kDigitBits / D - 1; level >= 0; --level) {
    step = kHilbertSteps<D>[(step & ~kCorner) | ((interleaved >> (D * level)) & kCorner)];
    key = (key << D) | (step & kCorner);
  }
  return key;
}

/// One stable pass of a radix sort. The result does not depend on the number of chunks.
template <class Entry>
void radix_pass(const Entry* from, Entry* to, std::size_t count, int shift,
                const ThreadPool& workers) {
  const std::size_t chunks =
      std::clamp<std::size_t>(count / (4 * kLightGrain), 1, workers.threads());
  std::vector<std::array<std::uint32_t, kDigits>> cursors(chunks);
  const auto for_each_entry = [&](const auto& visit) {
    workers.for_each(chunks, 1, [&](std::size_t c) {
      const Entry* last = from + count * (c + 1) / chunks;
      for (const Entry* entry = from + count * c / chunks; entry != last; ++entry) {
        visit(*entry, cursors[c][(entry->key >> shift) % kDigits]);
      }
    });
  };
  for_each_entry([](Entry, std::uint32_t& cursor) { ++cursor; });
  std::uint32_t total = 0;
  for (std::uint32_t digit = 0; digit < kDigits; ++digit) {
    for (auto& chunk : cursors) total += std::exchange(chunk[digit], total);
  }
  for_each_entry([&](Entry entry, std::uint32_t& cursor) { to[cursor++] = entry; });
}

}  // namespace

void HilbertSort::assign(const State& state, const SpeciesMask& members,
                         const ThreadPool& workers) {
  state_ = &state;
  entries_.resize(state.size());
  if (std::ranges::count(members, 0) == 0) {
    workers.for_each(state.size(), kLightGrain, [&](std::size_t i) {
      entries_[i] = {0, static_cast<std::uint32_t>(i)};
    });
  } else {
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < state.size(); ++i) {
      entries_[count] = {0, i};
      count += members[state.species[i]];
    }
    entries_.resize(count);
  }
  scratch_.resize(entries_.size());
}

std::optional<std::size_t> HilbertSort::split(IndexRange range, const ThreadPool& workers) {
  const Entry* first = &entries_[range.begin];
  const Entry* last = &entries_[range.end - 1];
  if (first->key == last->key) {
    const bool are_apart =
        state_->dimensions == 2 ? assign_keys<2>(range, workers) : assign_keys<3>(range, workers);
    if (!are_apart) return std::nullopt;
    sort(range, workers);
  }
  const std::uint32_t bit = std::bit_floor(first->key ^ last->key);
  return std::partition_point(first, last, [&](Entry entry) { return (entry.key & bit) == 0; }) -
         entries_.data();
}

void HilbertSort::sort_leaf(IndexRange range) {
  Entry* first = &entries_[range.begin];
  const VectorColumn& position = state_->position;
  const auto is_before = [&](Entry a, Entry b) {
    if (a.key != b.key) return a.key < b.key;
    for (int axis = 0; axis < state_->dimensions; ++axis) {
      const Column<float>& along = position[axis];
      if (along[a.index] != along[b.index]) return along[a.index] < along[b.index];
    }
    return state_->id[a.index] < state_->id[b.index];
  };
  if (!std::is_sorted(first, first + range.size(), is_before)) {
    std::sort(first, first + range.size(), is_before);
  }
}

void HilbertSort::sort_fully(IndexRange range, const ThreadPool& workers) {
  constexpr std::size_t kMaxUnsplitSize = 8;
  if (range.size() <= kMaxUnsplitSize || !split(range, workers)) return sort_leaf(range);
  std::vector<IndexRange> ties;
  for (std::size_t i = range.begin + 1; i < range.end; ++i) {
    if (entries_[i].key != entries_[i - 1].key) continue;
    if (ties.empty() || ties.back().end != i) ties.push_back({i - 1, i});
    ++ties.back().end;
  }
  workers.for_each(ties.size(), 1 + kLightGrain * ties.size() / range.size(),
                   [&](std::size_t k) { sort_fully(ties[k], workers); });
}

/// Fits the curve to the range's bounding cube. Returns false if that is a point.
template <int D>
bool HilbertSort::assign_keys(IndexRange range, const ThreadPool& workers) {
  using Corner = std::array<float, D>;
  Entry* entries = &entries_[range.begin];
  std::array<const float*, D> axes{};
  Corner first{};
  for (int axis = 0; axis < D; ++axis) {
    axes[axis] = state_->position[axis].data();
    first[axis] = axes[axis][entries->index];
  }

  Corner low = first;
  Corner high = first;
  std::mutex mutex;
  workers.for_ranges(range.size(), kLightGrain, [&](IndexRange part) {
    Corner part_low = first;
    Corner part_high = first;
    for (std::size_t i = part.begin; i < part.end; ++i) {
      for (int axis = 0; axis < D; ++axis) {
        part_low[axis] = std::min(part_low[axis], axes[axis][entries[i].index]);
        part_high[axis] = std::max(part_high[axis], axes[axis][entries[i].index]);
      }
    }
    const std::scoped_lock lock(mutex);
    for (int axis = 0; axis < D; ++axis) {
      low[axis] = std::min(low[axis], part_low[axis]);
      high[axis] = std::max(high[axis], part_high[axis]);
    }
  });
  double side = 0;
  for (int axis = 0; axis < D; ++axis) side = std::max(side, double{high[axis]} - low[axis]);
  if (side == 0) return false;

  const double scale = (static_cast<double>(kSpreadBits<D>.size()) - 0.5) / side;
  workers.for_each(range.size(), kLightGrain, [=](std::size_t i) {
    std::uint32_t key = 0;
    for (int axis = 0; axis < D; ++axis) {
      const double along = (double{axes[axis][entries[i].index]} - low[axis]) * scale;
      key = 2 * key + kSpreadBits<D>[static_cast<std::int32_t>(along)];
    }
    entries[i].key = hilbert_key<D>(key);
  });
  return true;
}

void HilbertSort::sort(IndexRange range, const ThreadPool& workers) {
  Entry* entries = &entries_[range.begin];
  if (range.size() <= kMaxComparisonSort) {
    std::ranges::sort(entries, entries + range.size(), {}, &Entry::key);
    return;
  }
  radix_pass(entries, &scratch_[range.begin], range.size(), 0, workers);
  radix_pass(&scratch_[range.begin], entries, range.size(), kDigitBits, workers);
}

}  // namespace shoal::core::cpu
