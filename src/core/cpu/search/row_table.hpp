#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <vector>

#include "core/base/column.hpp"
#include "core/base/thread_pool.hpp"
#include "core/cpu/search/row_grid.hpp"

namespace shoal::core::cpu {

/// An open-addressing hash table from each occupied row to its agents, for widely scattered rows.
class RowTable {
 public:
  struct Entry {
    Row row;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;  ///< 0 in a free slot
  };

  void assign(const std::vector<std::vector<Entry>>& lists, const ThreadPool& workers) {
    std::size_t rows = 0;
    for (const std::vector<Entry>& list : lists) rows += list.size();
    slots_.resize(std::bit_ceil(2 * rows + 1));
    workers.for_each(slots_.size(), 4 * kLightGrain, [&](std::size_t k) { slots_[k] = {}; });
    workers.for_each(lists.size(), 1, [&](std::size_t k) {
      for (const Entry& entry : lists[k]) insert(entry);
    });
  }

  [[nodiscard]] IndexRange find(Row row) const {
    std::size_t k = home_slot(row);
    while (slots_[k].end != 0 && slots_[k].row != row) k = next_slot(k);
    return {slots_[k].begin, slots_[k].end};
  }

 private:
  /// Fibonacci hashing, modified to keep four adjacent rows in one cache line.
  [[nodiscard]] std::size_t home_slot(Row row) const {
    const auto y = static_cast<std::uint32_t>(row.y);
    const std::uint64_t key = (static_cast<std::uint64_t>(row.z) << 21U) + (y >> 2U);
    return (((key * 0x9E3779B97F4A7C15U) >> 32U << 2U) + (y & 3U)) & (slots_.size() - 1);
  }
  [[nodiscard]] std::size_t next_slot(std::size_t k) const { return (k + 1) & (slots_.size() - 1); }

  /// Which slot a row gets depends on timing, but what `find` returns does not.
  void insert(const Entry& entry) {
    for (std::size_t k = home_slot(entry.row);; k = next_slot(k)) {
      std::uint32_t empty = 0;
      if (!std::atomic_ref(slots_[k].end).compare_exchange_strong(empty, entry.end)) continue;
      slots_[k].row = entry.row;
      slots_[k].begin = entry.begin;
      return;
    }
  }

  Column<Entry> slots_;
};

}  // namespace shoal::core::cpu
