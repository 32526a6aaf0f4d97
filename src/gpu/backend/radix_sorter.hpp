#pragma once

#include <span>

#include "gpu/backend/dispatcher.hpp"

namespace shoal::gpu::backend {

/// A stable LSD radix sort of key-value items, on the device.
class RadixSorter {
 public:
  /// With the histograms.
  static constexpr std::size_t kBytesPerItem = 2 * kItemBytes + 2;

  /// Prepares one sort by the bits of the keys from `first_bit` up to `end_bit`. Returns where to
  /// write the items. `count` points to their number, at most `max_count`.
  Items start(Dispatcher& dispatcher, Words count, std::size_t max_count, word first_bit,
              word end_bit);
  /// Carries out the sorts of up to MAX_JOBS sorters in the same dispatches.
  static void sort(Dispatcher& dispatcher, std::span<RadixSorter> sorters);
  /// After `sort`, this is another buffer than before.
  Buffer& items() { return items_; }

 private:
  [[nodiscard]] bool is_done() const { return job_.shift >= job_.end_bit; }
  /// Returns the job of the next digit, and moves on.
  SortJob next_pass();

  SortJob job_{};
  std::size_t sum_bytes_ = 0;  ///< for each digit
  Buffer items_;
  Buffer scratch_;
  Buffer histograms_;
  Buffer sums_;
};

}  // namespace shoal::gpu::backend
