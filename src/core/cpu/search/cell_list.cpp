#include "core/cpu/search/cell_list.hpp"

#include <algorithm>
#include <bit>

namespace shoal::core::cpu {

void gather(const State& from, const Column<std::uint32_t>& order, std::size_t count,
            GatherColumns columns, State& to, const ThreadPool& workers) {
  to.dimensions = from.dimensions;
  to.step = from.step;
  to.next_id = from.next_id;
  for_each_array(
      [&](const ArrayInfo& info, const auto& source, auto& target) {
        const bool is_wanted = columns == GatherColumns::kAll || info.column.is_seen_by_neighbors;
        target.resize(is_wanted && !source.empty() ? count : 0);
      },
      from, to);
  workers.for_each((count + kLightGrain - 1) / kLightGrain, 1, [&](std::size_t block) {
    const std::size_t first = block * kLightGrain;
    const std::size_t size = std::min(kLightGrain, count - first);
    const std::uint32_t* indices = order.data() + first;
    for_each_array(
        [&](const ArrayInfo&, const auto& source, auto& target) {
          if (target.empty()) return;
          const auto* in = source.data();
          auto* out = target.data() + first;
#pragma GCC unroll 8
          for (std::size_t k = 0; k < size; ++k) out[k] = in[indices[k]];
        },
        from, to);
  });
}

void CellList::assign(SpeciesMask members, const RowWidth& width) {
  members_ = std::move(members);
  all_are_members_ = std::ranges::count(members_, 0) == 0;
  width_ = width;
}

void CellList::sort_in_place(State& state, State& scratch, const ThreadPool& workers) {
  in_place_ = true;
  find_order(state, workers);
  gather(state, order_, state.size(), GatherColumns::kAll, scratch, workers);
  std::swap(state, scratch);
  agents_ = &state;
}

void CellList::sort_copy(const State& state, const ThreadPool& workers) {
  in_place_ = false;
  find_order(state, workers);
  gather(state, order_, size(), GatherColumns::kSeenByNeighbors, copy_, workers);
  agents_ = &copy_;
}

IndexRange CellList::find(Row row) const {
  if (rows_share_buckets_) return shared_rows_.find(row);
  const std::uint32_t bucket = layout_.bucket(row);
  return {starts_[bucket], starts_[bucket + 1]};
}

void CellList::find_order(const State& state, const ThreadPool& workers) {
  grid_ = width_.choose_grid(state, members_);
  bucket_of_.resize(state.size());
  order_.resize(state.size());
  count_buckets(state, workers);
  if (fit_layout()) count_buckets(state, workers);
  scatter_into_buckets(state, workers);
  sort_buckets(state, workers);
}

/// Visits all agents when sorting in place, else only members. If members are rare, non-members are
/// skipped a block at a time.
template <class Visit>
void CellList::for_each_included(const State& state, IndexRange range, const Visit& visit) const {
  if (in_place_) {
    for (std::size_t i = range.begin; i < range.end; ++i) visit(i);
    return;
  }
  constexpr std::size_t kBlock = Column<SpeciesId>::kPadding;
  const SpeciesId* species = state.species.data();
  const auto lowest = static_cast<SpeciesId>(std::ranges::find(members_, 1) - members_.begin());
  const auto id_range = static_cast<SpeciesId>(
      members_.rend() - std::find(members_.rbegin(), members_.rend(), 1) - 1 - lowest);
  for (std::size_t first = range.begin; first < range.end; first += kBlock) {
    SpeciesId possible = 0;
    for (std::size_t i = first; i < first + kBlock; ++i) {
      possible |= static_cast<SpeciesId>(species[i] - lowest) <= id_range ? 1 : 0;
    }
    for (std::size_t i = first; possible != 0 && i < std::min(first + kBlock, range.end); ++i) {
      if (members_[species[i]] != 0) visit(i);
    }
  }
}

RowRange CellList::assign_buckets(const State& state, IndexRange range) {
  const RowGrid grid = grid_;
  const BucketLayout layout = layout_;
  const auto outside = static_cast<std::uint32_t>(bucket_count());
  const float* y = state.position[1].data();
  const float* z = state.dimensions == 3 ? state.position[2].data() : y;  // in 2D, any z is row 0
  std::uint32_t* bucket_of = bucket_of_.data();

  RowRange row_range;
  const auto assign = [&](std::size_t i) {
    const Row row = grid(y[i], z[i]);
    row_range.include({row, row});
    bucket_of[i] = layout.bucket(row);
  };
  if (in_place_) {
    // Usually nearly all agents are members, and a loop with no test vectorizes.
    for (std::size_t i = range.begin; i < range.end; ++i) assign(i);
    for (std::size_t i = range.begin; i < range.end && !all_are_members_; ++i) {
      if (members_[state.species[i]] == 0) bucket_of[i] = outside;
    }
  } else {
    for_each_included(state, range, assign);
  }
  return row_range;
}

void CellList::count_buckets(const State& state, const ThreadPool& workers) {
  const std::size_t stride = bucket_count() + 1;
  // The final order does not depend on the chunks, so there can be one for each thread, as long as
  // their cursors take at most four bytes per agent.
  chunks_ = std::clamp<std::size_t>(state.size() / std::max(2 * kLightGrain, stride), 1,
                                    workers.threads());
  cursors_.resize(chunks_ * stride);
  std::vector<RowRange> ranges(chunks_);
  workers.for_each(chunks_, 1, [&](std::size_t c) {
    std::uint32_t* counts = cursors_.data() + c * stride;
    std::fill_n(counts, stride, 0);
    const IndexRange range = chunk(c);
    ranges[c] = assign_buckets(state, range);
    const std::uint32_t* bucket_of = bucket_of_.data();
    for_each_included(state, range, [&](std::size_t i) { ++counts[bucket_of[i]]; });
  });
  occupied_ = {};
  for (const RowRange& row_range : ranges) occupied_.include(row_range);
}

/// Gives each occupied row its own bucket, unless that takes more than one for every four agents.
/// Returns whether the layout changed.
bool CellList::fit_layout() {
  const auto bits_for = [](std::int32_t low, std::int32_t high) {
    return high <= low ? 0 : static_cast<int>(std::bit_width(static_cast<unsigned>(high - low)));
  };
  const BucketLayout collision_free{bits_for(occupied_.low.y, occupied_.high.y),
                                    bits_for(occupied_.low.z, occupied_.high.z)};
  const int max_bits = std::max(12, static_cast<int>(std::bit_width(order_.size() / 8)));
  BucketLayout fitted = collision_free;
  while (fitted.y_bits + fitted.z_bits > max_bits) {
    --(fitted.y_bits > fitted.z_bits ? fitted.y_bits : fitted.z_bits);
  }
  rows_share_buckets_ = fitted != collision_free;
  return std::exchange(layout_, fitted) != fitted;
}

void CellList::scatter_into_buckets(const State& state, const ThreadPool& workers) {
  const std::size_t stride = bucket_count() + 1;
  starts_.resize(stride);
  std::uint32_t total = 0;
  for (std::size_t bucket = 0; bucket < stride; ++bucket) {
    starts_[bucket] = total;
    for (std::size_t c = 0; c < chunks_; ++c) {
      total += std::exchange(cursors_[c * stride + bucket], total);
    }
  }
  workers.for_each(chunks_, 1, [&](std::size_t c) {
    std::uint32_t* cursors = cursors_.data() + c * stride;
    std::uint32_t* order = order_.data();
    const std::uint32_t* bucket_of = bucket_of_.data();
    for_each_included(state, chunk(c), [&](std::size_t i) {
      order[cursors[bucket_of[i]]++] = static_cast<std::uint32_t>(i);
    });
  });
}

void CellList::sort_buckets(const State& state, const ThreadPool& workers) {
  std::vector<std::vector<RowTable::Entry>> rows(rows_share_buckets_ ? size() / kLightGrain + 1
                                                                     : 0);
  // A task sorts the buckets that start within its range of agents.
  workers.for_ranges(size(), kLightGrain, [&](IndexRange range) {
    RowSorter sorter(state);
    for (const std::uint32_t* start = std::ranges::lower_bound(starts_, range.begin);
         *start < range.end; ++start) {
      if (rows_share_buckets_) {
        sort_shared_bucket(state, {start[0], start[1]}, sorter, rows[range.begin / kLightGrain]);
      } else {
        sorter.sort({order_.data() + start[0], order_.data() + start[1]});
      }
    }
  });
  if (rows_share_buckets_) shared_rows_.assign(rows, workers);
}

void CellList::sort_shared_bucket(const State& state, IndexRange bucket, RowSorter& sorter,
                                  std::vector<RowTable::Entry>& rows) {
  const auto row_at = [&](std::uint32_t index) { return row_in(state, index); };
  std::uint32_t* order = order_.data();
  std::uint32_t* first = order + bucket.begin;
  std::uint32_t* last = order + bucket.end;
  if (!std::ranges::is_sorted(first, last, {}, row_at)) std::ranges::sort(first, last, {}, row_at);
  while (first != last) {
    const Row row = row_at(*first);
    std::uint32_t* next = std::ranges::upper_bound(first + 1, last, row, {}, row_at);
    sorter.sort({first, next});
    rows.push_back(
        {row, static_cast<std::uint32_t>(first - order), static_cast<std::uint32_t>(next - order)});
    first = next;
  }
}

}  // namespace shoal::core::cpu
