#pragma once

#include "gpu/backend/dispatcher.hpp"

namespace shoal::core::vulkan {

/// A stable LSD radix sort of key-value items, on the device.
class Sorter {
 public:
  explicit Sorter(Dispatcher& dispatcher) : dispatcher_(dispatcher) {}

  static constexpr std::size_t kBytesPerItem = 2 * kItemBytes;

  /// Returns where to write the items. `count` points to their number, at most `max_count`.
  Items start(Words count, std::size_t most);
  /// Sorts by these bits of the keys, and returns the address of the sorted items.
  Items sort(word first_bit, word end_bit);
  gpu::Buffer& items() { return items_; }

 private:
  Dispatcher& dispatcher_;
  gpu::Buffer items_;
  gpu::Buffer spare_;
  gpu::Buffer tallies_;
  Words count_ = 0;
  std::size_t most_ = 0;
};

}  // namespace shoal::core::vulkan
