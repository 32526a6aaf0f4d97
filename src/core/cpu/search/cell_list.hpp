#pragma once

#include <cstdint>
#include <vector>

#include "core/cpu/search/row_grid.hpp"
#include "core/cpu/search/row_sorter.hpp"
#include "core/cpu/search/row_table.hpp"
#include "core/cpu/search/row_width.hpp"
#include "core/model/state/state.hpp"
#include "core/model/step/pair_blocks.hpp"

namespace shoal::core::cpu {

enum class GatherColumns { kAll, kSeenByNeighbors };

/// Copies the first `count` agents that `order` lists.
void gather(const State& from, const Column<std::uint32_t>& order, std::size_t count,
            GatherColumns columns, State& to, const ThreadPool& workers);

/// A cell list whose cells are rows along x. It holds the agents of some species, sorted by row,
/// then x, then id.
///
/// Rows map to a table of buckets that wraps on both axes, so its size depends on the number of
/// agents and not on the space between them. Rows that share a bucket are stored consecutively.
class CellList {
 public:
  /// Sets the species and the rows for later sorts. Keeps its allocations.
  void assign(SpeciesMask members, const RowWidth& width);

  /// Sorts the state itself, with non-members at the end.
  void sort_in_place(State& state, State& scratch, const ThreadPool& workers);
  /// Keeps a sorted copy of the members.
  void sort_copy(const State& state, const ThreadPool& workers);

  [[nodiscard]] const State& agents() const { return *agents_; }
  /// The number of members, which come first in `agents()`.
  [[nodiscard]] std::size_t size() const { return starts_[bucket_count()]; }
  /// The index in the state of each of `agents()`. Null if they are the state.
  [[nodiscard]] const std::uint32_t* state_indices() const {
    return in_place_ ? nullptr : order_.data();
  }

  [[nodiscard]] const RowGrid& grid() const { return grid_; }
  [[nodiscard]] const RowRange& occupied() const { return occupied_; }
  [[nodiscard]] Row row_of(std::size_t i) const { return row_in(*agents_, i); }
  /// The agents of a row within `occupied()`.
  [[nodiscard]] IndexRange find(Row row) const;

 private:
  /// The table has 2^y_bits by 2^z_bits buckets.
  struct BucketLayout {
    int y_bits = 0;
    int z_bits = 0;

    [[nodiscard]] std::uint32_t bucket(Row row) const {
      const auto low_bits = [](std::int32_t n, int bits) { return n & ((1 << bits) - 1); };
      return (low_bits(row.z, z_bits) << y_bits) | low_bits(row.y, y_bits);
    }
    friend bool operator==(const BucketLayout&, const BucketLayout&) = default;
  };

  [[nodiscard]] std::size_t bucket_count() const {
    return std::size_t{1} << (layout_.y_bits + layout_.z_bits);
  }
  [[nodiscard]] Row row_in(const State& state, std::size_t i) const {
    return grid_(state.position[1][i], state.dimensions == 3 ? state.position[2][i] : 0.0F);
  }
  [[nodiscard]] IndexRange chunk(std::size_t c) const {
    return {order_.size() * c / chunks_, order_.size() * (c + 1) / chunks_};
  }

  template <class Visit>
  void for_each_included(const State& state, IndexRange range, const Visit& visit) const;
  void find_order(const State& state, const ThreadPool& workers);
  void count_buckets(const State& state, const ThreadPool& workers);
  [[nodiscard]] RowRange assign_buckets(const State& state, IndexRange range);
  bool fit_layout();
  void scatter_into_buckets(const State& state, const ThreadPool& workers);
  void sort_buckets(const State& state, const ThreadPool& workers);
  void sort_shared_bucket(const State& state, IndexRange bucket, RowSorter& sorter,
                          std::vector<RowTable::Entry>& rows);

  SpeciesMask members_;
  bool all_are_members_ = false;
  bool in_place_ = false;
  RowWidth width_;
  RowGrid grid_;
  RowRange occupied_;
  BucketLayout layout_;
  bool rows_share_buckets_ = false;
  RowTable shared_rows_;  ///< filled only if rows share buckets

  std::size_t chunks_ = 1;
  Column<std::uint32_t> bucket_of_;  ///< by state index; bucket_count() for non-members
  Column<std::uint32_t> cursors_;    ///< by chunk and bucket
  Column<std::uint32_t> starts_;     ///< by bucket
  Column<std::uint32_t> order_;      ///< state indices, in sorted order

  State copy_;
  const State* agents_ = nullptr;
};

}  // namespace shoal::core::cpu
