#include "gpu/device/device.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/device_error.hpp"
#include "gpu/device/native.hpp"

namespace shoal::core::gpu {
namespace {

void open_device(Device::Native& native) {
  native.family = family_of(native.physical).value_or(0);
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue{
      .queueFamilyIndex = native.family, .queueCount = 1, .pQueuePriorities = &priority};
  vk::PhysicalDeviceVulkan12Features pointers{.scalarBlockLayout = VK_TRUE,
                                              .bufferDeviceAddress = VK_TRUE};
  const vk::PhysicalDeviceVulkan13Features recent{.pNext = &pointers,
                                                  .synchronization2 = VK_TRUE,
                                                  .dynamicRendering = VK_TRUE,
                                                  .maintenance4 = VK_TRUE};
  const vk::PhysicalDeviceFeatures features{.drawIndirectFirstInstance = VK_TRUE,
                                            .wideLines = native.physical.getFeatures().wideLines,
                                            .largePoints = VK_TRUE};
  native.device = native.physical.createDevice({.pNext = &recent,
                                                .queueCreateInfoCount = 1,
                                                .pQueueCreateInfos = &queue,
                                                .enabledExtensionCount = 1,
                                                .ppEnabledExtensionNames = &kPushDescriptors,
                                                .pEnabledFeatures = &features});
  native.queue = native.device.getQueue(native.family, 0);
}

void lay_out_bindings(Device::Native& native) {
  std::array<vk::DescriptorSetLayoutBinding, kBindings> bindings;
  for (std::uint32_t k = 0; k < kBindings; ++k)
    bindings[k] = {k, type_of_binding(k), 1, kAllStages};
  native.bindings = native.device.createDescriptorSetLayout(
      {.flags = vk::DescriptorSetLayoutCreateFlagBits::ePushDescriptorKHR,
       .bindingCount = kBindings,
       .pBindings = bindings.data()});
  const vk::PushConstantRange pushed{kAllStages, 0, kMostPushedBytes};
  native.layout = native.device.createPipelineLayout({.setLayoutCount = 1,
                                                      .pSetLayouts = &*native.bindings,
                                                      .pushConstantRangeCount = 1,
                                                      .pPushConstantRanges = &pushed});
}

}  // namespace

const Device& Device::open(std::string_view choice) {
  static std::mutex mutex;
  static auto* const opened = new std::vector<const Device*>();
  DeviceFacts facts = choose_device(choice);
  const std::scoped_lock lock(mutex);
  const auto found = std::ranges::find_if(*opened, [&](const Device* device) {
    return device->facts_.place == facts.place && !device->native_->is_lost;
  });
  return found != opened->end() ? **found : *opened->emplace_back(new Device(std::move(facts)));
}

Device::Device(DeviceFacts facts) : native_(std::make_unique<Native>()), facts_(std::move(facts)) {
  attempt(*this, [&] {
    native_->physical = std::move(instance().enumeratePhysicalDevices().at(facts_.place));
    open_device(*native_);
    lay_out_bindings(*native_);
  });
  if (native_->physical.getQueueFamilyProperties()[native_->family].timestampValidBits > 0) {
    native_->seconds_per_tick = 1e-9 * native_->physical.getProperties().limits.timestampPeriod;
  }
}

void fail(const Device& device, const vk::SystemError& error) {
  const std::string& name = device.facts().name;
  if (error.code() == vk::Result::eErrorOutOfDeviceMemory) {
    throw DeviceError(fmt::format("{}: it has run out of memory; {}", name, kRemedyForRoom));
  }
  const bool is_lost = error.code() == vk::Result::eErrorDeviceLost;
  if (is_lost) device.native().is_lost = true;
  throw DeviceError(fmt::format("{}: the device {} ({}); use --backend cpu, or another --device",
                                name, is_lost ? "was lost" : "failed", error.what()));
}

Device::~Device() = default;

}  // namespace shoal::core::gpu
