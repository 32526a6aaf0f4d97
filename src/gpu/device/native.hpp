#pragma once

// The Vulkan handles behind this folder's classes. Only its own sources include this.
#include <atomic>
#include <map>
#include <mutex>
#include <optional>

#include "gpu/device/memory.hpp"
#include "gpu/device/pipeline.hpp"
#include "gpu/device/resources.hpp"

namespace shoal::gpu {

inline constexpr vk::ShaderStageFlags kAllStages = vk::ShaderStageFlagBits::eVertex |
                                                   vk::ShaderStageFlagBits::eFragment |
                                                   vk::ShaderStageFlagBits::eCompute;

inline constexpr const char* kPushDescriptors = VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME;
inline constexpr std::string_view kOutOfMemoryAdvice =
    "use fewer agents, a smaller --size, or --backend cpu";

/// Never destroyed, because a driver that is unloaded leaks what its globals held.
const vk::raii::Instance& instance();
/// Throws `Error` in a fork of a process that had used Vulkan, where the driver would hang.
void require_same_process();
bool is_same_process();
bool has_extension(const std::vector<vk::ExtensionProperties>& extensions, std::string_view name);
/// A queue family that supports compute and, if any does, graphics too.
std::optional<std::uint32_t> find_queue_family(const vk::raii::PhysicalDevice& physical);

[[noreturn]] void throw_device_error(const Device& device, const vk::SystemError& error);

/// Runs `action`, converting Vulkan exceptions to `DeviceError`.
template <class Action>
auto translate_errors(const Device& device, const Action& action) {
  try {
    return action();
  } catch (const vk::SystemError& error) {
    throw_device_error(device, error);
  }
}

struct Device::Native {
  vk::raii::PhysicalDevice physical{nullptr};
  std::uint32_t queue_family = 0;
  vk::raii::Device device{nullptr};
  vk::raii::Queue queue{nullptr};
  vk::raii::DescriptorSetLayout bindings{nullptr};
  vk::raii::PipelineLayout layout{nullptr};  ///< of every pipeline
  double seconds_per_tick = 0;               ///< 0 if it has no timestamps

  vk::Format depth_format{};

  mutable MemoryPool memory;
  mutable std::atomic<std::uint64_t> dispatches = 0;
  mutable std::atomic<std::uint64_t> round_trips = 0;
  mutable std::atomic<bool> is_lost = false;
  mutable std::mutex queue_mutex;
  mutable std::mutex kernels_mutex;
  mutable std::map<std::pair<const std::uint32_t*, SpecConstants>, Pipeline> kernels;
};

struct Buffer::Native {
  /// A staging buffer is host-visible and mapped. Any other is device-local.
  Native(const Device& device, std::size_t bytes, bool is_for_staging);

  MemoryPool::Range memory;
  vk::raii::Buffer buffer{nullptr};
  std::uint8_t* mapped = nullptr;
  Address address = 0;
};

struct Image::Native {
  MemoryPool::Range memory;
  vk::raii::Image image{nullptr};
  vk::raii::ImageView view{nullptr};
  vk::raii::Sampler sampler{nullptr};
  vk::ImageSubresourceRange subresources;
  const std::uint8_t* mapped = nullptr;  ///< tightly packed rows, if they can be read in place
};

struct Pipeline::Native {
  vk::raii::Pipeline pipeline;
};

vk::Format to_native(const Device& device, Format format);

inline vk::DescriptorType type_of_binding(std::uint32_t binding) {
  if (binding >= kFirstImageBinding) return vk::DescriptorType::eCombinedImageSampler;
  return binding >= kFirstStorageBinding ? vk::DescriptorType::eStorageBuffer
                                         : vk::DescriptorType::eUniformBuffer;
}

}  // namespace shoal::gpu
