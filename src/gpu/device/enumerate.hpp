#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "layers.hpp"

namespace shoal::gpu {

/// The properties and limits of one physical device.
struct DeviceInfo {
  std::string name;
  std::string driver;
  std::string_view kind;             ///< "discrete", "integrated", "virtual", "other" or "software"
  std::string_view missing_feature;  ///< the first unmet requirement; empty if usable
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

/// `choice` is an index into that list, part of a name, or empty for the best usable device.
DeviceInfo choose_device(std::string_view choice);

}  // namespace shoal::gpu
