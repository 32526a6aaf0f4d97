#pragma once

// Only this folder's sources include this.
#define VULKAN_HPP_NO_CONSTRUCTORS
#include <vulkan/vulkan_raii.hpp>

#include <list>
#include <map>
#include <mutex>
#include <optional>

#include "gpu/device/device.hpp"

namespace shoal::gpu {

/// What a range of memory is for. Each has blocks of its own, since Vulkan keeps buffers and
/// tiled images apart.
enum class MemoryUse { kBuffer, kImage, kMapped };

/// Hands out ranges of large blocks of device memory. A driver may allow as few as 4,096
/// allocations, and each is slow.
class MemoryPool {
  struct Block;

 public:
  /// A range of a block, which is given back when this is destroyed.
  class Range {
   public:
    Range() = default;
    /// Takes from the first kind of memory in `choices` that has room. Throws `DeviceError`.
    Range(const Device& device, const vk::MemoryRequirements& requirements, MemoryUse use,
          std::initializer_list<vk::MemoryPropertyFlags> choices);
    Range(const Range&) = delete;
    Range& operator=(const Range&) = delete;
    Range& operator=(Range&& other) noexcept;
    ~Range();

    [[nodiscard]] vk::DeviceMemory memory() const { return *block_->memory; }
    [[nodiscard]] vk::DeviceSize offset() const { return offset_; }
    /// For `MemoryUse::kMapped`.
    [[nodiscard]] std::uint8_t* mapped() const { return block_->mapped + offset_; }

   private:
    MemoryPool* pool_ = nullptr;
    Block* block_ = nullptr;
    vk::DeviceSize offset_ = 0;
  };

  [[nodiscard]] std::size_t block_count();

 private:
  struct Block {
    vk::raii::DeviceMemory memory;
    std::uint32_t type;
    MemoryUse use;
    vk::DeviceSize size;
    std::uint8_t* mapped = nullptr;
    std::map<vk::DeviceSize, vk::DeviceSize> used;  ///< the end of each range, by its start

    /// The start of the first gap that fits, after the last range if possible.
    [[nodiscard]] std::optional<vk::DeviceSize> find_gap(
        const vk::MemoryRequirements& requirements) const;
  };

  /// Null if the driver has no room.
  Block* add_block(const Device& device, std::uint32_t type, MemoryUse use, vk::DeviceSize bytes);

  std::mutex mutex_;
  std::list<Block> blocks_;
};

[[noreturn]] void throw_out_of_memory(const Device& device, std::size_t bytes);

}  // namespace shoal::gpu
