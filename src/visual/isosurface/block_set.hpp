#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "layers.hpp"

namespace shoal::visual::isosurface {

/// The integer coordinates of a sample. A block goes by those of its lowest sample.
using GridPoint = std::array<int, 3>;

inline constexpr int kBlockSide = 8;
inline constexpr std::size_t kBlockSize = std::size_t{kBlockSide} * kBlockSide * kBlockSide;
/// A block's samples, with x running fastest. They are positive inside the surface.
using BlockSamples = std::array<float, kBlockSize>;
/// The lowest value of a sample, and that of all the samples in no block.
inline constexpr float kFarOutside = -1;

/// The blocks of a sparse grid, numbered in the order of their insertion. It is a hash table with
/// linear probing, as a dense crowd makes millions of lookups.
class BlockSet {
 public:
  /// Returns the block's number, whether or not it is new.
  std::size_t insert(const GridPoint& block) {
    if (2 * blocks_.size() >= slots_.size()) grow();
    Slot& slot = slots_[slot_of(block)];
    if (slot.number == kEmpty) {
      slot = {block, static_cast<std::uint32_t>(blocks_.size())};
      blocks_.push_back(block);
    }
    return slot.number;
  }
  [[nodiscard]] std::optional<std::size_t> find(const GridPoint& block) const {
    const std::uint32_t number = slots_[slot_of(block)].number;
    if (number == kEmpty) return std::nullopt;
    return number;
  }
  [[nodiscard]] std::size_t size() const { return blocks_.size(); }
  const GridPoint& operator[](std::size_t number) const { return blocks_[number]; }

 private:
  static constexpr std::uint32_t kEmpty = ~std::uint32_t{0};
  struct Slot {
    GridPoint block{};
    std::uint32_t number = kEmpty;
  };

  /// The slot that holds the block, or the empty one where it belongs.
  [[nodiscard]] std::size_t slot_of(const GridPoint& block) const {
    constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    std::uint64_t hash = 0;
    for (const int x : block) hash = (hash + static_cast<std::uint32_t>(x)) * kGoldenRatio;
    for (std::size_t k = hash >> 32U;; ++k) {
      k &= slots_.size() - 1;
      if (slots_[k].number == kEmpty) return k;
      const auto [x, y, z] = slots_[k].block;  // std::array's == would call memcmp
      if (x == block[0] && y == block[1] && z == block[2]) return k;
    }
  }
  void grow() {
    slots_.assign(2 * slots_.size(), {});
    for (std::uint32_t k = 0; k < blocks_.size(); ++k) {
      slots_[slot_of(blocks_[k])] = {blocks_[k], k};
    }
  }

  std::vector<GridPoint> blocks_;
  std::vector<Slot> slots_ = std::vector<Slot>(64);  ///< a power of two, at most half full
};

}  // namespace shoal::visual::isosurface
