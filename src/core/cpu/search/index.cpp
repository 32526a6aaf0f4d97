#include "core/cpu/search/index.hpp"

#include <algorithm>
#include <bit>

namespace shoal::core::cpu {

void gather(const State& from, const Column<std::uint32_t>& order, std::size_t count, State& to,
            const Workers& workers) {
  to.dimensions = from.dimensions;
  to.step = from.step;
  to.next_id = from.next_id;
  for_each_column([&](std::string_view, const auto& source,
                      auto& target) { target.resize(source.empty() ? 0 : count); },
                  from, to);
  workers.for_each((count + kLightGrain - 1) / kLightGrain, 1, [&](std::size_t block) {
    const std::size_t first = block * kLightGrain;
    const std::size_t size = std::min(kLightGrain, count - first);
    const std::uint32_t* places = order.data() + first;
    for_each_column(
        [&](std::string_view, const auto& source, auto& target) {
          if (source.empty()) return;
          const auto* in = source.data();
          auto* out = target.data() + first;
#pragma GCC unroll 8
          for (std::size_t k = 0; k < size; ++k) out[k] = in[places[k]];
        },
        from, to);
  });
}

void Index::assign(SpeciesSet members, RowGrid grid) {
  members_ = std::move(members);
  all_belong_ = std::ranges::count(members_, 0) == 0;
  grid_ = grid;
}

void Index::sort_in_place(State& state, State& spare, const Workers& workers) {
  in_place_ = true;
  find_order(state, workers);
  gather(state, order_, state.size(), spare, workers);
  std::swap(state, spare);
  agents_ = &state;
}

void Index::sort_copy(const State& state, const Workers& workers) {
  in_place_ = false;
  find_order(state, workers);
  gather(state, order_, size(), copy_, workers);
  agents_ = &copy_;
}

Span Index::find(Row row) const {
  if (rows_share_buckets_) return shared_rows_.find(row);
  const std::uint32_t bucket = layout_.bucket(row);
  return {starts_[bucket], starts_[bucket + 1]};
}

void Index::find_order(const State& state, const Workers& workers) {
  // The final order does not depend on the chunks, so there can be one for each thread.
  chunks_ = std::clamp<std::size_t>(state.size() / (2 * kLightGrain), 1, workers.threads());
  bucket_of_.resize(state.size());
  order_.resize(state.size());
  count_buckets(state, workers);
  if (fit_layout()) count_buckets(state, workers);
  deal_into_buckets(state, workers);
  sort_buckets(state, workers);
}

/// Visits all agents when sorting in place, else only members. If members are rare, non-members are
/// skipped a block at a time.
template <class Visit>
void Index::for_each_dealt(const State& state, Span span, const Visit& visit) const {
  if (in_place_) {
    for (std::size_t i = span.begin; i < span.end; ++i) visit(i);
    return;
  }
  constexpr std::size_t kBlock = Column<SpeciesId>::kPadding;
  const SpeciesId* species = state.species.data();
  const auto lowest = static_cast<SpeciesId>(std::ranges::find(members_, 1) - members_.begin());
  const auto spread = static_cast<SpeciesId>(
      members_.rend() - std::find(members_.rbegin(), members_.rend(), 1) - 1 - lowest);
  for (std::size_t first = span.begin; first < span.end; first += kBlock) {
    SpeciesId possible = 0;
    for (std::size_t i = first; i < first + kBlock; ++i) {
      possible |= static_cast<SpeciesId>(species[i] - lowest) <= spread ? 1 : 0;
    }
    for (std::size_t i = first; possible != 0 && i < std::min(first + kBlock, span.end); ++i) {
      if (members_[species[i]] != 0) visit(i);
    }
  }
}

RowRange Index::assign_buckets(const State& state, Span span) {
  const RowGrid grid = grid_;
  const Layout layout = layout_;
  const auto outside = static_cast<std::uint32_t>(bucket_count());
  const float* y = state.position[1].data();
  const float* z = state.dimensions == 3 ? state.position[2].data() : y;  // in 2D, any z is row 0
  std::uint32_t* bucket_of = bucket_of_.data();

  RowRange range;
  const auto assign = [&](std::size_t i) {
    const Row row = grid(y[i], z[i]);
    range.include({row, row});
    bucket_of[i] = layout.bucket(row);
  };
  if (in_place_) {
    // Usually nearly all agents are members, and a loop with no test vectorizes.
    for (std::size_t i = span.begin; i < span.end; ++i) assign(i);
    for (std::size_t i = span.begin; i < span.end && !all_belong_; ++i) {
      if (members_[state.species[i]] == 0) bucket_of[i] = outside;
    }
  } else {
    for_each_dealt(state, span, assign);
  }
  return range;
}

void Index::count_buckets(const State& state, const Workers& workers) {
  const std::size_t stride = bucket_count() + 1;
  cursors_.resize(chunks_ * stride);
  std::vector<RowRange> ranges(chunks_);
  workers.for_each(chunks_, 1, [&](std::size_t c) {
    std::uint32_t* counts = cursors_.data() + c * stride;
    std::fill_n(counts, stride, 0);
    const Span span = chunk(c);
    ranges[c] = assign_buckets(state, span);
    const std::uint32_t* bucket_of = bucket_of_.data();
    for_each_dealt(state, span, [&](std::size_t i) { ++counts[bucket_of[i]]; });
  });
  occupied_ = {};
  for (const RowRange& range : ranges) occupied_.include(range);
}

/// Gives each occupied row its own bucket, if that takes at most two bytes per agent. Returns
/// whether the layout changed.
bool Index::fit_layout() {
  const auto bits_for = [](std::int32_t low, std::int32_t high) {
    return high <= low ? 0 : static_cast<int>(std::bit_width(static_cast<unsigned>(high - low)));
  };
  const Layout roomy{bits_for(occupied_.low.y, occupied_.high.y),
                     bits_for(occupied_.low.z, occupied_.high.z)};
  const int most_bits =
      std::max(10, static_cast<int>(std::bit_width(order_.size() / (4 * (chunks_ + 1)))));
  Layout fitted = roomy;
  while (fitted.y_bits + fitted.z_bits > most_bits) {
    --(fitted.y_bits > fitted.z_bits ? fitted.y_bits : fitted.z_bits);
  }
  rows_share_buckets_ = fitted != roomy;
  return std::exchange(layout_, fitted) != fitted;
}

void Index::deal_into_buckets(const State& state, const Workers& workers) {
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
    for_each_dealt(state, chunk(c), [&](std::size_t i) {
      order[cursors[bucket_of[i]]++] = static_cast<std::uint32_t>(i);
    });
  });
}

void Index::sort_buckets(const State& state, const Workers& workers) {
  std::vector<std::vector<RowTable::Entry>> rows(rows_share_buckets_ ? size() / kLightGrain + 1
                                                                     : 0);
  // A task sorts the buckets that start within its range of agents.
  workers.for_spans(size(), kLightGrain, [&](Span span) {
    RowSorter sorter(state);
    for (const std::uint32_t* start = std::ranges::lower_bound(starts_, span.begin);
         *start < span.end; ++start) {
      if (rows_share_buckets_) {
        sort_shared_bucket(state, {start[0], start[1]}, sorter, rows[span.begin / kLightGrain]);
      } else {
        sorter.sort({order_.data() + start[0], order_.data() + start[1]});
      }
    }
  });
  if (rows_share_buckets_) shared_rows_.assign(rows, workers);
}

void Index::sort_shared_bucket(const State& state, Span bucket, RowSorter& sorter,
                               std::vector<RowTable::Entry>& rows) {
  const auto row_at = [&](std::uint32_t place) { return row_in(state, place); };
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
