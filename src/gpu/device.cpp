#include "gpu/device.hpp"

#include <malloc.h>

#include <algorithm>
#include <optional>

#include "base/error.hpp"
#include "gpu/native.hpp"

namespace shoal::core::gpu {
namespace {

constexpr const char* kPushDescriptors = VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME;

[[noreturn]] void refuse_driver(std::string_view fault) {
  refuse("Vulkan",
         "{}; install your GPU's driver or, to draw without one, Mesa's (on Debian: apt install "
         "libvulkan1 mesa-vulkan-drivers). Data outputs need no driver",
         fault);
}

/// It lasts as long as the process, as a driver that is unloaded leaks what its globals held.
const vk::raii::Instance& instance() {
  struct Loaded {
    vk::ApplicationInfo application{.pApplicationName = "Shoal", .apiVersion = VK_API_VERSION_1_3};
    vk::raii::Context context;
    vk::raii::Instance instance = context.createInstance({.pApplicationInfo = &application});
  };
  static const Loaded* const loaded = new Loaded();
  return loaded->instance;
}

std::optional<std::uint32_t> family_of(const vk::raii::PhysicalDevice& physical) {
  constexpr vk::QueueFlags kBoth = vk::QueueFlagBits::eGraphics | vk::QueueFlagBits::eCompute;
  const std::vector families = physical.getQueueFamilyProperties();
  for (std::uint32_t k = 0; k < families.size(); ++k) {
    if ((families[k].queueFlags & kBoth) == kBoth) return k;
  }
  return std::nullopt;
}

/// Empty if it will do.
std::string_view lack_of(const vk::raii::PhysicalDevice& physical) {
  if (physical.getProperties().apiVersion < VK_API_VERSION_1_3) return "Vulkan 1.3";
  if (!family_of(physical)) return "a queue for graphics";
  const vk::PhysicalDeviceFeatures features = physical.getFeatures();
  if (features.largePoints == VK_FALSE) return "largePoints";
  if (features.drawIndirectFirstInstance == VK_FALSE) return "drawIndirectFirstInstance";
  for (const vk::ExtensionProperties& extension : physical.enumerateDeviceExtensionProperties()) {
    if (std::string_view(extension.extensionName.data()) == kPushDescriptors) return "";
  }
  return kPushDescriptors;
}

vk::raii::PhysicalDevice best_device(const vk::raii::Instance& instance) {
  using enum vk::PhysicalDeviceType;
  std::vector all = instance.enumeratePhysicalDevices();
  std::string fault = "the driver has no device";
  for (const auto type : {eDiscreteGpu, eIntegratedGpu, eVirtualGpu, eOther, eCpu}) {
    for (vk::raii::PhysicalDevice& physical : all) {
      if (physical.getProperties().deviceType != type) continue;
      if (lack_of(physical).empty()) return std::move(physical);
      fault =
          fmt::format("{} lacks {}", physical.getProperties().deviceName.data(), lack_of(physical));
    }
  }
  refuse_driver(fault);
}

void open_device(Device::Native& native) {
  native.family = family_of(native.physical).value_or(0);
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue{
      .queueFamilyIndex = native.family, .queueCount = 1, .pQueuePriorities = &priority};
  const vk::PhysicalDeviceVulkan13Features recent{
      .synchronization2 = VK_TRUE, .dynamicRendering = VK_TRUE, .maintenance4 = VK_TRUE};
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

/// A software driver frees tens of megabytes after each pass, and takes them again for the next.
/// Handing them back to the system each time would cost a tenth of a frame.
void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TOP_PAD, 64 << 20);
#endif
}

}  // namespace

Device::Device() {
  try {
    native_ = std::make_unique<Native>();
    native_->physical = best_device(instance());
    open_device(*native_);
    lay_out_bindings(*native_);
  } catch (const InputError&) {
    throw;
  } catch (const std::runtime_error& error) {
    refuse_driver(fmt::format("there is no driver that works ({})", error.what()));
  }

  const vk::PhysicalDeviceProperties properties = native_->physical.getProperties();
  const vk::PhysicalDeviceLimits& limits = properties.limits;
  facts_ = {
      .name = properties.deviceName.data(),
      .is_software = properties.deviceType == vk::PhysicalDeviceType::eCpu,
      .longest_side = static_cast<int>(std::min(
          {limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight})),
      .largest_point = limits.pointSizeRange[1],
      .widest_line = limits.lineWidthRange[1]};
  if (facts_.is_software) keep_freed_memory();
}

Device::~Device() = default;

}  // namespace shoal::core::gpu
