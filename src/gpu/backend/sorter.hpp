#pragma once

#include "gpu/backend/dispatcher.hpp"

namespace shoal::core::vulkan {

/// A stable sort of items by their keys, on the device.
class Sorter {
 public:
  explicit Sorter(Dispatcher& dispatcher) : dispatcher_(dispatcher) {}

  static constexpr std::size_t kBytesPerItem = 2 * kItemBytes;

  /// Where to write the items. `count` says how many they are, which is `most` or fewer.
  Items start(Words count, std::size_t most);
  /// Sorts them by these bits of their keys, and returns where they then are.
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
