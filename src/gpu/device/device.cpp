#include "gpu/device/device.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/device_error.hpp"
#include "gpu/device/native.hpp"

namespace shoal::gpu {
namespace {

/// Vulkan guarantees only the last of these for both drawing and sampling.
vk::Format choose_depth_format(const vk::raii::PhysicalDevice& physical) {
  constexpr vk::FormatFeatureFlags kUses =
      vk::FormatFeatureFlagBits::eDepthStencilAttachment | vk::FormatFeatureFlagBits::eSampledImage;
  for (const vk::Format format : {vk::Format::eD32Sfloat, vk::Format::eX8D24UnormPack32}) {
    if ((physical.getFormatProperties(format).optimalTilingFeatures & kUses) == kUses)
      return format;
  }
  return vk::Format::eD16Unorm;
}

void open_device(Device::Native& native, const DeviceInfo& info) {
  native.depth_format = choose_depth_format(native.physical);
  native.queue_family = find_queue_family(native.physical).value_or(0);
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue{
      .queueFamilyIndex = native.queue_family, .queueCount = 1, .pQueuePriorities = &priority};
  vk::PhysicalDeviceVulkan12Features features12{.scalarBlockLayout = VK_TRUE,
                                                .bufferDeviceAddress = VK_TRUE};
  const vk::Bool32 draws = info.missing_for_drawing.empty() ? VK_TRUE : VK_FALSE;
  const vk::PhysicalDeviceVulkan13Features features13{.pNext = &features12,
                                                      .synchronization2 = VK_TRUE,
                                                      .dynamicRendering = draws,
                                                      .maintenance4 = VK_TRUE};
  const vk::PhysicalDeviceFeatures features{.drawIndirectFirstInstance = draws,
                                            .wideLines = native.physical.getFeatures().wideLines,
                                            .largePoints = draws};
  std::vector extensions = {kPushDescriptors};
  // A driver that is layered over another API has this, and then requires it to be enabled.
  constexpr const char* kPortabilitySubset = "VK_KHR_portability_subset";
  if (has_extension(native.physical.enumerateDeviceExtensionProperties(), kPortabilitySubset))
    extensions.push_back(kPortabilitySubset);
  native.device = native.physical.createDevice(
      vk::DeviceCreateInfo{.pNext = &features13, .pEnabledFeatures = &features}
          .setQueueCreateInfos(queue)
          .setPEnabledExtensionNames(extensions));
  native.queue = native.device.getQueue(native.queue_family, 0);
}

void create_pipeline_layout(Device::Native& native) {
  std::array<vk::DescriptorSetLayoutBinding, kBindings> bindings;
  for (std::uint32_t k = 0; k < kBindings; ++k)
    bindings[k] = {k, type_of_binding(k), 1, kAllStages};
  native.bindings = native.device.createDescriptorSetLayout(
      {.flags = vk::DescriptorSetLayoutCreateFlagBits::ePushDescriptorKHR,
       .bindingCount = kBindings,
       .pBindings = bindings.data()});
  const vk::PushConstantRange push_range{kAllStages, 0, kMaxPushConstantBytes};
  native.layout = native.device.createPipelineLayout({.setLayoutCount = 1,
                                                      .pSetLayouts = &*native.bindings,
                                                      .pushConstantRangeCount = 1,
                                                      .pPushConstantRanges = &push_range});
}

}  // namespace

const Device& Device::open(std::string_view choice, DeviceUse use) {
  static std::mutex mutex;
  static auto* const opened = new std::vector<const Device*>();
  DeviceInfo info = choose_device(choice, use);
  const std::scoped_lock lock(mutex);
  const auto found = std::ranges::find_if(*opened, [&](const Device* device) {
    return device->info_.index == info.index && !device->native_->is_lost;
  });
  return found != opened->end() ? **found : *opened->emplace_back(new Device(std::move(info)));
}

Device::Device(DeviceInfo info) : native_(std::make_unique<Native>()), info_(std::move(info)) {
  translate_errors(*this, [&] {
    native_->physical = std::move(instance().enumeratePhysicalDevices().at(info_.index));
    open_device(*native_, info_);
    create_pipeline_layout(*native_);
  });
  if (native_->physical.getQueueFamilyProperties()[native_->queue_family].timestampValidBits > 0) {
    native_->seconds_per_tick = 1e-9 * native_->physical.getProperties().limits.timestampPeriod;
  }
}

DeviceCounts Device::counts() const {
  return {native_->dispatches, native_->round_trips, native_->memory.block_count()};
}

void throw_device_error(const Device& device, const vk::SystemError& error) {
  const std::string& name = device.info().name;
  if (error.code() == vk::Result::eErrorOutOfDeviceMemory) {
    throw DeviceError(fmt::format("{}: it has run out of memory; {}", name, kOutOfMemoryAdvice));
  }
  const bool is_lost = error.code() == vk::Result::eErrorDeviceLost;
  if (is_lost) device.native().is_lost = true;
  throw DeviceError(fmt::format("{}: the device {} ({}); use --backend cpu, or another --device",
                                name, is_lost ? "was lost" : "failed", error.what()));
}

Device::~Device() = default;

}  // namespace shoal::gpu
