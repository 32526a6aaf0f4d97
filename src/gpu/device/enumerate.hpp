#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "layers.hpp"

namespace shoal::gpu {

inline constexpr std::string_view kContainerAdvice =
    "In a container, NVIDIA's driver needs graphics in NVIDIA_DRIVER_CAPABILITIES";

enum class DeviceUse { kCompute, kDrawing };

/// The properties and limits of one physical device.
struct DeviceInfo {
  std::string name;
  std::string driver;
  std::string_view kind;  ///< "discrete", "integrated", "virtual", "other" or "software"
  /// These two are the first unmet requirement, or empty. Drawing needs all that computing does.
  std::string_view missing_for_compute;
  std::string_view missing_for_drawing;
  bool is_discrete = false;
  bool is_software = false;
  std::uint32_t index = 0;  ///< in the loader's list
  std::size_t memory = 0;   ///< of its largest heap, in bytes
  std::size_t max_buffer_bytes = 0;
  int max_image_side = 0;  ///< of a render target, in pixels
  float max_point_size = 1;
  float max_line_width = 1;
};

/// The machine's devices, best first: discrete, then integrated, and software last. Throws
/// InputError, with installation advice, if there is none.
std::vector<DeviceInfo> list_devices();

/// `choice` is an index into `devices`, part of a name, or empty for the best that can do the job.
DeviceInfo choose_device(std::string_view choice, DeviceUse use,
                         const std::vector<DeviceInfo>& devices = list_devices());

}  // namespace shoal::gpu
