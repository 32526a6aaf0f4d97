#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace shoal::core::gpu {

/// The properties and limits of one physical device.
struct DeviceFacts {
  std::string name;
  std::string driver;
  std::string_view kind;  ///< "discrete", "integrated", "virtual", "other" or "software"
  std::string_view lack;  ///< the first unmet requirement; empty if usable
  bool is_discrete = false;
  bool is_software = false;
  std::uint32_t place = 0;  ///< in the loader's list
  std::size_t memory = 0;   ///< of its largest heap, in bytes
  std::size_t largest_buffer = 0;
  int longest_side = 0;  ///< of a render target, in pixels
  float largest_point = 1;
  float widest_line = 1;
};

/// The machine's devices, best first: discrete, then integrated, and software last. Throws
/// InputError, with installation advice, if there is none.
std::vector<DeviceFacts> list_devices();

/// `choice` is an index into that list, part of a name, or empty for the best usable device.
DeviceFacts choose_device(std::string_view choice);

}  // namespace shoal::core::gpu
