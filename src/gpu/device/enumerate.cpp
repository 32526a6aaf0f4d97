#include "gpu/device/enumerate.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/system.hpp"
#include "core/base/text.hpp"
#include "gpu/device/native.hpp"

namespace shoal::gpu {
namespace {

using Type = vk::PhysicalDeviceType;
using Kind = std::pair<Type, std::string_view>;

/// The best first.
constexpr std::array<Kind, 5> kKinds = {{{Type::eDiscreteGpu, "discrete"},
                                         {Type::eIntegratedGpu, "integrated"},
                                         {Type::eVirtualGpu, "virtual"},
                                         {Type::eOther, "other"},
                                         {Type::eCpu, "software"}}};

[[noreturn]] void refuse_driver(std::string_view problem) {
  refuse("Vulkan",
         "{}; install your GPU's driver or, to draw without one, Mesa's (on Debian: apt install "
         "libvulkan1 mesa-vulkan-drivers). {}. With --backend cpu, data outputs need no driver",
         problem, kContainerAdvice);
}

std::string_view find_missing_for_compute(const vk::raii::PhysicalDevice& physical) {
  if (physical.getProperties().apiVersion < VK_API_VERSION_1_3) return "Vulkan 1.3";
  if (!find_queue_family(physical)) return "a queue for compute";
  if (!has_extension(physical.enumerateDeviceExtensionProperties(), kPushDescriptors))
    return kPushDescriptors;
  const auto features =
      physical.getFeatures2<vk::PhysicalDeviceFeatures2, vk::PhysicalDeviceVulkan12Features>();
  if (features.get<vk::PhysicalDeviceVulkan12Features>().scalarBlockLayout == VK_FALSE) {
    return "scalarBlockLayout";
  }
  const auto properties =
      physical
          .getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceVulkan11Properties>();
  constexpr vk::SubgroupFeatureFlags kOperations =
      vk::SubgroupFeatureFlagBits::eBasic | vk::SubgroupFeatureFlagBits::eArithmetic;
  if ((properties.get<vk::PhysicalDeviceVulkan11Properties>().subgroupSupportedOperations &
       kOperations) != kOperations) {
    return "arithmetic in subgroups";
  }
  const vk::PhysicalDeviceLimits limits = physical.getProperties().limits;
  const std::uint32_t group =
      std::min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]);
  return group < kMaxGroupSize ? "workgroups of 256" : "";
}

std::string_view find_missing_for_drawing(const vk::raii::PhysicalDevice& physical) {
  if (const std::string_view missing = find_missing_for_compute(physical); !missing.empty())
    return missing;
  const std::uint32_t family = find_queue_family(physical).value_or(0);
  if (!(physical.getQueueFamilyProperties()[family].queueFlags & vk::QueueFlagBits::eGraphics))
    return "a queue for graphics";
  const vk::PhysicalDeviceFeatures features = physical.getFeatures();
  if (features.largePoints == VK_FALSE) return "largePoints";
  return features.drawIndirectFirstInstance == VK_FALSE ? "drawIndirectFirstInstance" : "";
}

/// The loader hides drivers that are layered over another API, such as MoltenVK, unless asked.
vk::raii::Instance create_instance(const vk::raii::Context& context) {
  const vk::ApplicationInfo application{.pApplicationName = "Shoal",
                                        .apiVersion = VK_API_VERSION_1_3};
  vk::InstanceCreateInfo info{.pApplicationInfo = &application};
  const char* portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
  if (has_extension(context.enumerateInstanceExtensionProperties(), portability))
    info.setFlags(vk::InstanceCreateFlagBits::eEnumeratePortabilityKHR)
        .setPEnabledExtensionNames(portability);
  return context.createInstance(info);
}

DeviceInfo query_info(const vk::raii::PhysicalDevice& physical, const Kind& kind,
                      std::uint32_t index) {
  const vk::PhysicalDeviceProperties properties = physical.getProperties();
  const vk::PhysicalDeviceLimits& limits = properties.limits;
  DeviceInfo info{
      .name = properties.deviceName.data(),
      .kind = kind.second,
      .missing_for_compute = find_missing_for_compute(physical),
      .missing_for_drawing = find_missing_for_drawing(physical),
      .is_discrete = kind.first == Type::eDiscreteGpu,
      .is_software = kind.first == Type::eCpu,
      .index = index,
      .max_image_side = static_cast<int>(std::min(
          {limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight})),
      .max_point_size = limits.pointSizeRange[1],
      .max_line_width = limits.lineWidthRange[1]};
  const vk::PhysicalDeviceMemoryProperties memory = physical.getMemoryProperties();
  for (std::uint32_t k = 0; k < memory.memoryHeapCount; ++k) {
    if (!(memory.memoryHeaps[k].flags & vk::MemoryHeapFlagBits::eDeviceLocal)) continue;
    info.memory = std::max<std::size_t>(info.memory, memory.memoryHeaps[k].size);
  }
  if (properties.apiVersion < VK_API_VERSION_1_3) return info;

  const auto extended =
      physical.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceVulkan11Properties,
                              vk::PhysicalDeviceVulkan12Properties,
                              vk::PhysicalDeviceVulkan13Properties>();
  info.driver = extended.get<vk::PhysicalDeviceVulkan12Properties>().driverInfo.data();
  info.max_buffer_bytes =
      std::min(extended.get<vk::PhysicalDeviceVulkan11Properties>().maxMemoryAllocationSize,
               extended.get<vk::PhysicalDeviceVulkan13Properties>().maxBufferSize);
  return info;
}

}  // namespace

const vk::raii::Instance& instance() {
  struct Loaded {
    vk::raii::Context context;
    vk::raii::Instance instance = create_instance(context);
  };
  static const Loaded* const loaded = new Loaded();
  return loaded->instance;
}

bool has_extension(const std::vector<vk::ExtensionProperties>& extensions, std::string_view name) {
  return std::ranges::any_of(extensions, [&](const vk::ExtensionProperties& extension) {
    return name == extension.extensionName.data();
  });
}

bool is_same_process() {
  static const std::int64_t first_user = process_id();
  return process_id() == first_user;
}

void require_same_process() {
  if (is_same_process()) return;
  throw Error(
      "Vulkan: this process is a fork of one that had used the driver, which does not survive "
      "that; start workers afresh, as with multiprocessing.get_context(\"spawn\")");
}

std::optional<std::uint32_t> find_queue_family(const vk::raii::PhysicalDevice& physical) {
  using enum vk::QueueFlagBits;
  const std::vector families = physical.getQueueFamilyProperties();
  for (const vk::QueueFlags wanted : {eGraphics | eCompute, vk::QueueFlags(eCompute)}) {
    for (std::uint32_t k = 0; k < families.size(); ++k) {
      if ((families[k].queueFlags & wanted) == wanted) return k;
    }
  }
  return std::nullopt;
}

std::vector<DeviceInfo> list_devices() {
  require_same_process();
  std::vector<DeviceInfo> devices;
  try {
    const std::vector all = instance().enumeratePhysicalDevices();
    for (const Kind& kind : kKinds) {
      for (std::uint32_t index = 0; index < all.size(); ++index) {
        if (all[index].getProperties().deviceType != kind.first) continue;
        devices.push_back(query_info(all[index], kind, index));
      }
    }
  } catch (const std::runtime_error& error) {
    refuse_driver(fmt::format("there is no driver that works ({})", error.what()));
  }
  if (devices.empty()) refuse_driver("the driver has no device");
  return devices;
}

DeviceInfo choose_device(std::string_view choice, DeviceUse use,
                         const std::vector<DeviceInfo>& devices) {
  // A longer number, such as 4090, is part of a name.
  const bool is_number =
      !choice.empty() && choice.size() < 3 && choice.find_first_not_of("0123456789") == choice.npos;
  std::string problem;
  std::vector<std::string> names;
  for (const DeviceInfo& device : devices) {
    const bool matches = is_number
                             ? choice == std::to_string(names.size())
                             : lower_case(device.name).find(lower_case(choice)) != choice.npos;
    names.push_back(device.name);
    if (!matches) continue;
    const bool draws = use == DeviceUse::kDrawing;
    const std::string_view missing =
        draws ? device.missing_for_drawing : device.missing_for_compute;
    if (missing.empty()) return device;
    if (problem.empty())
      problem =
          fmt::format("{} cannot {} without {}", device.name, draws ? "draw" : "simulate", missing);
  }
  if (!problem.empty()) refuse_driver(problem);
  refuse("device", "there is no device {}; use its number in `shoal devices`, or a part of {}",
         quote(choice), list_choices(names));
}

}  // namespace shoal::gpu
