#pragma once

#include <cstdint>
#include <optional>

#include "core/cpu/search/cell_list.hpp"

namespace shoal::core::cpu {

/// Sorts agents along a Hilbert curve lazily, one range at a time. Keys are recomputed from a
/// range's own bounds, so a clump of any size and position sorts as well as a uniform cloud.
class HilbertSort {
 public:
  /// Lists the members as one unsorted range. `state` must outlive the sorting.
  void assign(const State& state, const SpeciesMask& members, const ThreadPool& workers);

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] std::uint32_t state_index(std::size_t i) const { return entries_[i].index; }

  /// Splits the whole range, or a part from an earlier split, along a plane. Returns the start of
  /// the second part, or nothing if all its agents coincide. Threads may split different ranges.
  std::optional<std::size_t> split(IndexRange range, const ThreadPool& workers);
  /// Orders a part that will not be split further, deterministically by position and id.
  void sort_leaf(IndexRange range);
  void sort_fully(IndexRange range, const ThreadPool& workers);

 private:
  struct Entry {
    std::uint32_t key;
    std::uint32_t index;
  };

  template <int D>
  bool assign_keys(IndexRange range, const ThreadPool& workers);
  void sort(IndexRange range, const ThreadPool& workers);

  const State* state_ = nullptr;
  Column<Entry> entries_;
  Column<Entry> scratch_;
};

}  // namespace shoal::core::cpu
