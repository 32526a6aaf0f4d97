#include "gpu/device/memory.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/device_error.hpp"
#include "core/base/text.hpp"
#include "gpu/device/native.hpp"

namespace shoal::gpu {
namespace {

/// Blocks grow with their number, up to a limit. A larger request gets a block of its own.
vk::DeviceSize block_size(std::size_t blocks) {
  constexpr vk::DeviceSize kMegabyte = 1U << 20U;
  return std::min<vk::DeviceSize>(4 + blocks, 128) * kMegabyte;
}

}  // namespace

void throw_out_of_memory(const Device& device, std::size_t bytes) {
  throw DeviceError(fmt::format("{}: out of memory while allocating {}; {}", device.info().name,
                                format_bytes(static_cast<double>(bytes)), kOutOfMemoryAdvice));
}

std::optional<vk::DeviceSize> MemoryPool::Block::find_gap(
    const vk::MemoryRequirements& requirements) const {
  const auto aligned = [&](vk::DeviceSize offset) {
    return (offset + requirements.alignment - 1) / requirements.alignment * requirements.alignment;
  };
  const vk::DeviceSize after_last = used.empty() ? 0 : aligned(used.rbegin()->second);
  if (after_last + requirements.size <= size) return after_last;
  vk::DeviceSize start = 0;
  for (const auto& [begin, end] : used) {
    if (start + requirements.size <= begin) return start;
    start = aligned(end);
  }
  return std::nullopt;
}

MemoryPool::Block* MemoryPool::add_block(const Device& device, std::uint32_t type, MemoryUse use,
                                         vk::DeviceSize bytes) {
  const vk::MemoryAllocateFlagsInfo flags{.flags = vk::MemoryAllocateFlagBits::eDeviceAddress};
  try {
    Block block{device.native().device.allocateMemory(
                    {.pNext = use == MemoryUse::kBuffer ? &flags : nullptr,
                     .allocationSize = bytes,
                     .memoryTypeIndex = type}),
                type, use, bytes};
    if (use == MemoryUse::kMapped)
      block.mapped = static_cast<std::uint8_t*>(block.memory.mapMemory(0, bytes));
    return &blocks_.emplace_back(std::move(block));
  } catch (const vk::SystemError&) {
    return nullptr;
  }
}

std::size_t MemoryPool::block_count() {
  const std::scoped_lock lock(mutex_);
  return blocks_.size();
}

MemoryPool::Range::Range(const Device& device, const vk::MemoryRequirements& requirements,
                         MemoryUse use, std::initializer_list<vk::MemoryPropertyFlags> choices)
    : pool_(&device.native().memory) {
  const vk::PhysicalDeviceMemoryProperties memory = device.native().physical.getMemoryProperties();
  const std::scoped_lock lock(pool_->mutex_);
  const auto take_from = [&](Block* block) {
    const std::optional<vk::DeviceSize> gap =
        block != nullptr ? block->find_gap(requirements) : std::nullopt;
    if (!gap) return false;
    block_ = block;
    offset_ = *gap;
    block->used[offset_] = offset_ + requirements.size;
    return true;
  };
  for (const vk::MemoryPropertyFlags wanted : choices) {
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if (((requirements.memoryTypeBits >> type) & 1U) == 0 ||
          (memory.memoryTypes[type].propertyFlags & wanted) != wanted)
        continue;
      for (Block& block : pool_->blocks_) {
        if (block.type == type && block.use == use && take_from(&block)) return;
      }
      const vk::DeviceSize bytes = std::max(requirements.size, block_size(pool_->blocks_.size()));
      if (take_from(pool_->add_block(device, type, use, bytes))) return;
    }
  }
  throw_out_of_memory(device, requirements.size);
}

MemoryPool::Range& MemoryPool::Range::operator=(Range&& other) noexcept {
  std::swap(pool_, other.pool_);
  std::swap(block_, other.block_);
  std::swap(offset_, other.offset_);
  return *this;
}

MemoryPool::Range::~Range() {
  if (block_ == nullptr) return;
  const std::scoped_lock lock(pool_->mutex_);
  block_->used.erase(offset_);
  pool_->blocks_.remove_if([](const Block& block) { return block.used.empty(); });
}

}  // namespace shoal::gpu
