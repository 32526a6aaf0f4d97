#include "gpu/device/catalog.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "gpu/device/native.hpp"

namespace shoal::core::gpu {
namespace {

using Type = vk::PhysicalDeviceType;
using Kind = std::pair<Type, std::string_view>;

/// The best first.
constexpr std::array<Kind, 5> kKinds = {{{Type::eDiscreteGpu, "discrete"},
                                         {Type::eIntegratedGpu, "integrated"},
                                         {Type::eVirtualGpu, "virtual"},
                                         {Type::eOther, "other"},
                                         {Type::eCpu, "software"}}};

[[noreturn]] void refuse_driver(std::string_view fault) {
  refuse("Vulkan",
         "{}; install your GPU's driver or, to draw without one, Mesa's (on Debian: apt install "
         "libvulkan1 mesa-vulkan-drivers). With --backend cpu, data outputs need no driver",
         fault);
}

std::string_view lack_in_compute(const vk::raii::PhysicalDevice& physical) {
  const auto features =
      physical.getFeatures2<vk::PhysicalDeviceFeatures2, vk::PhysicalDeviceVulkan12Features>();
  if (features.get<vk::PhysicalDeviceVulkan12Features>().scalarBlockLayout == VK_FALSE) {
    return "scalarBlockLayout";
  }
  const auto properties =
      physical
          .getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceVulkan11Properties>();
  constexpr vk::SubgroupFeatureFlags kOperations =
      vk::SubgroupFeatureFlagBits::eVote | vk::SubgroupFeatureFlagBits::eArithmetic;
  if ((properties.get<vk::PhysicalDeviceVulkan11Properties>().subgroupSupportedOperations &
       kOperations) != kOperations) {
    return "votes and arithmetic in subgroups";
  }
  const vk::PhysicalDeviceLimits limits = physical.getProperties().limits;
  const std::uint32_t group =
      std::min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]);
  return group < kLargestGroup ? "workgroups of 256" : "";
}

std::string_view lack_of(const vk::raii::PhysicalDevice& physical) {
  if (physical.getProperties().apiVersion < VK_API_VERSION_1_3) return "Vulkan 1.3";
  if (!family_of(physical)) return "a queue for graphics";
  const vk::PhysicalDeviceFeatures features = physical.getFeatures();
  if (features.largePoints == VK_FALSE) return "largePoints";
  if (features.drawIndirectFirstInstance == VK_FALSE) return "drawIndirectFirstInstance";
  for (const vk::ExtensionProperties& extension : physical.enumerateDeviceExtensionProperties()) {
    if (std::string_view(extension.extensionName.data()) == kPushDescriptors) {
      return lack_in_compute(physical);
    }
  }
  return kPushDescriptors;
}

DeviceFacts facts_of(const vk::raii::PhysicalDevice& physical, const Kind& kind,
                     std::uint32_t place) {
  const vk::PhysicalDeviceProperties properties = physical.getProperties();
  const vk::PhysicalDeviceLimits& limits = properties.limits;
  DeviceFacts facts{
      .name = properties.deviceName.data(),
      .kind = kind.second,
      .lack = lack_of(physical),
      .is_discrete = kind.first == Type::eDiscreteGpu,
      .is_software = kind.first == Type::eCpu,
      .place = place,
      .longest_side = static_cast<int>(std::min(
          {limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight})),
      .largest_point = limits.pointSizeRange[1],
      .widest_line = limits.lineWidthRange[1]};
  const vk::PhysicalDeviceMemoryProperties memory = physical.getMemoryProperties();
  for (std::uint32_t k = 0; k < memory.memoryHeapCount; ++k) {
    if (!(memory.memoryHeaps[k].flags & vk::MemoryHeapFlagBits::eDeviceLocal)) continue;
    facts.memory = std::max<std::size_t>(facts.memory, memory.memoryHeaps[k].size);
  }
  if (properties.apiVersion < VK_API_VERSION_1_3) return facts;

  const auto more =
      physical.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceVulkan11Properties,
                              vk::PhysicalDeviceVulkan12Properties,
                              vk::PhysicalDeviceVulkan13Properties>();
  facts.driver = more.get<vk::PhysicalDeviceVulkan12Properties>().driverInfo.data();
  facts.largest_buffer =
      std::min(more.get<vk::PhysicalDeviceVulkan11Properties>().maxMemoryAllocationSize,
               more.get<vk::PhysicalDeviceVulkan13Properties>().maxBufferSize);
  return facts;
}

}  // namespace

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

std::vector<DeviceFacts> list_devices() {
  std::vector<DeviceFacts> devices;
  try {
    const std::vector all = instance().enumeratePhysicalDevices();
    for (const Kind& kind : kKinds) {
      for (std::uint32_t place = 0; place < all.size(); ++place) {
        if (all[place].getProperties().deviceType != kind.first) continue;
        devices.push_back(facts_of(all[place], kind, place));
      }
    }
  } catch (const std::runtime_error& error) {
    refuse_driver(fmt::format("there is no driver that works ({})", error.what()));
  }
  if (devices.empty()) refuse_driver("the driver has no device");
  return devices;
}

DeviceFacts choose_device(std::string_view choice) {
  const std::vector<DeviceFacts> devices = list_devices();
  // A longer number, such as 4090, is part of a name.
  const bool is_number =
      !choice.empty() && choice.size() < 3 && choice.find_first_not_of("0123456789") == choice.npos;
  std::string fault;
  std::vector<std::string> names;
  for (const DeviceFacts& device : devices) {
    const bool matches = is_number
                             ? choice == std::to_string(names.size())
                             : lower_case(device.name).find(lower_case(choice)) != choice.npos;
    names.push_back(device.name);
    if (!matches) continue;
    if (device.lack.empty()) return device;
    if (fault.empty()) fault = fmt::format("{} lacks {}", device.name, device.lack);
  }
  if (!fault.empty()) refuse_driver(fault);
  refuse("device", "there is no device {}; use its number in `shoal devices`, or a part of {}",
         quote(choice), list_choices(names));
}

}  // namespace shoal::core::gpu
