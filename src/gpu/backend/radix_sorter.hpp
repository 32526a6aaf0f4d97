#pragma once

#include "gpu/backend/dispatcher.hpp"

namespace shoal::gpu::backend {

/// A stable LSD radix sort of key-value items, on the device.
class RadixSorter {
 public:
  explicit RadixSorter(Dispatcher& dispatcher) : dispatcher_(dispatcher) {}

  static constexpr std::size_t kBytesPerItem = 2 * kItemBytes;

  /// Returns where to write the items. `count` points to their number, at most `max_count`.
  Items start(Words count, std::size_t max_count);
  /// Sorts by these bits of the keys, and returns the address of the sorted items.
  Items sort(word first_bit, word end_bit);
  Buffer& items() { return items_; }

 private:
  Dispatcher& dispatcher_;
  Buffer items_;
  Buffer scratch_;
  Buffer histograms_;
  Words count_ = 0;
  std::size_t max_count_ = 0;
};

}  // namespace shoal::gpu::backend
