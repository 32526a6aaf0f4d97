// A shim in front of the real Vulkan loader, which injects the faults that these variables set:
//
//   FAULT_SUBMISSIONS  the device is lost after this many submissions
//   FAULT_ALLOCATIONS  its memory is full after this many allocations
//   FAULT_CARD_BYTES   the last device is a discrete GPU with this much memory
//   FAULT_NO_GRAPHICS  that GPU can only compute
//   FAULT_NO_DEPTH32   no device can draw into 32-bit depth images
#include <dlfcn.h>
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

std::int64_t setting(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::strtoll(text, nullptr, 10) : INT64_MAX;
}

PFN_vkGetDeviceProcAddr real_device_function;
PFN_vkQueueSubmit real_submit;
PFN_vkAllocateMemory real_allocate;
PFN_vkEnumeratePhysicalDevices real_enumerate;
PFN_vkGetPhysicalDeviceProperties real_properties;
PFN_vkGetPhysicalDeviceMemoryProperties real_memory;
PFN_vkGetPhysicalDeviceQueueFamilyProperties real_queues;
PFN_vkGetPhysicalDeviceFormatProperties real_format;
PFN_vkCreateImage real_create_image;
VkPhysicalDevice fake_gpu;

VkResult submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* work, VkFence fence) {
  static std::atomic<std::int64_t> left = setting("FAULT_SUBMISSIONS");
  return left-- > 0 ? real_submit(queue, count, work, fence) : VK_ERROR_DEVICE_LOST;
}

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* request,
                  const VkAllocationCallbacks* callbacks, VkDeviceMemory* memory) {
  static std::atomic<std::int64_t> left = setting("FAULT_ALLOCATIONS");
  return left-- > 0 ? real_allocate(device, request, callbacks, memory)
                    : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

VkResult enumerate(VkInstance instance, std::uint32_t* count, VkPhysicalDevice* devices) {
  const VkResult result = real_enumerate(instance, count, devices);
  if (devices != nullptr && setting("FAULT_CARD_BYTES") != INT64_MAX)
    fake_gpu = devices[*count - 1];
  return result;
}

void describe(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
  real_properties(device, properties);
  if (device != fake_gpu) return;
  constexpr std::string_view kName = "Pretend Card";
  properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  std::memcpy(properties->deviceName, kName.data(), kName.size() + 1);
}

void describe_memory(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties* memory) {
  real_memory(device, memory);
  for (VkMemoryHeap& heap : memory->memoryHeaps) {
    if (device == fake_gpu) heap.size = setting("FAULT_CARD_BYTES");
  }
}

void describe_queues(VkPhysicalDevice device, std::uint32_t* count,
                     VkQueueFamilyProperties* families) {
  real_queues(device, count, families);
  if (families == nullptr || device != fake_gpu || setting("FAULT_NO_GRAPHICS") != 1) return;
  for (std::uint32_t k = 0; k < *count; ++k) families[k].queueFlags &= ~VK_QUEUE_GRAPHICS_BIT;
}

bool is_missing(VkFormat format) {
  return format == VK_FORMAT_D32_SFLOAT && setting("FAULT_NO_DEPTH32") == 1;
}

void describe_format(VkPhysicalDevice device, VkFormat format, VkFormatProperties* properties) {
  real_format(device, format, properties);
  if (is_missing(format)) *properties = {};
}

VkResult create_image(VkDevice device, const VkImageCreateInfo* request,
                      const VkAllocationCallbacks* callbacks, VkImage* image) {
  return is_missing(request->format) ? VK_ERROR_FORMAT_NOT_SUPPORTED
                                     : real_create_image(device, request, callbacks, image);
}

template <class Function>
PFN_vkVoidFunction intercept(Function hook, Function& real, PFN_vkVoidFunction found) {
  real = reinterpret_cast<Function>(found);
  return reinterpret_cast<PFN_vkVoidFunction>(hook);
}

PFN_vkVoidFunction device_function(VkDevice device, const char* text) {
  const PFN_vkVoidFunction found = real_device_function(device, text);
  const std::string_view name = text;
  if (name == "vkGetDeviceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(device_function);
  if (name == "vkQueueSubmit") return intercept(submit, real_submit, found);
  if (name == "vkCreateImage") return intercept(create_image, real_create_image, found);
  if (name == "vkAllocateMemory") return intercept(allocate, real_allocate, found);
  return found;
}

}  // namespace

extern "C" PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* text) {
  static const auto real = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
      dlsym(dlopen("libvulkan.so.1", RTLD_NOW), "vkGetInstanceProcAddr"));
  const PFN_vkVoidFunction found = real(instance, text);
  const std::string_view name = text;
  if (name == "vkGetDeviceProcAddr") return intercept(device_function, real_device_function, found);
  if (name == "vkEnumeratePhysicalDevices") return intercept(enumerate, real_enumerate, found);
  if (name == "vkGetPhysicalDeviceProperties") return intercept(describe, real_properties, found);
  if (name == "vkGetPhysicalDeviceQueueFamilyProperties")
    return intercept(describe_queues, real_queues, found);
  if (name == "vkGetPhysicalDeviceFormatProperties")
    return intercept(describe_format, real_format, found);
  if (name == "vkGetPhysicalDeviceMemoryProperties")
    return intercept(describe_memory, real_memory, found);
  return found;
}
