#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace shoal::core::gpu {

struct DeviceFacts {
  std::string name;
  std::string driver;
  std::string_view kind;  ///< "discrete", "integrated", "virtual", "other" or "software"
  std::string_view lack;  ///< what Shoal needs and it has not. Empty if it will do
  bool is_discrete = false;
  bool is_software = false;
  std::uint32_t place = 0;  ///< in the loader's list
  std::size_t memory = 0;   ///< of its largest heap, in bytes
  std::size_t largest_buffer = 0;
  int longest_side = 0;  ///< of an image that is drawn to
  float largest_point = 1;
  float widest_line = 1;
};

/// The machine's devices, the best first: a card, then a built-in GPU, and software last. Refuses a
/// machine that has none, with the remedy.
std::vector<DeviceFacts> list_devices();

/// `choice` is a number in that list, a part of a name, or empty for the best that will do.
DeviceFacts choose_device(std::string_view choice);

}  // namespace shoal::core::gpu
