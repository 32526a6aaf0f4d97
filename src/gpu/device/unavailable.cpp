// Replaces device enumeration in a build with SHOAL_VULKAN off.
#include "core/base/error.hpp"
#include "gpu/device/enumerate.hpp"

namespace shoal::gpu {

std::vector<DeviceInfo> list_devices() {
  refuse("Vulkan", "this build uses no GPU; use --backend cpu, or build with -DSHOAL_VULKAN=ON");
}

DeviceInfo choose_device(std::string_view /*choice*/, DeviceUse /*use*/,
                         const std::vector<DeviceInfo>& devices) {
  return devices.front();
}

}  // namespace shoal::gpu
