#pragma once

#include <cstdint>
#include <memory>
#include <string>

/// As much of Vulkan as Shoal uses. Its header takes seconds to compile, so these classes hide it.
namespace shoal::core::gpu {

/// What every pipeline may bind: the uniforms first, then storage buffers, then images.
inline constexpr std::uint32_t kFirstStorageBinding = 1;
inline constexpr std::uint32_t kFirstImageBinding = 8;
inline constexpr std::uint32_t kBindings = 15;
inline constexpr std::uint32_t kMostPushedBytes = 128;

struct DeviceFacts {
  std::string name;
  bool is_software = false;
  int longest_side = 0;  ///< of an image that is drawn to
  float largest_point = 1;
  float widest_line = 1;
};

/// The best device on the machine: a card before a built-in GPU, and that before software.
class Device {
 public:
  struct Native;

  /// Throws `InputError`, with the remedy, if there is no driver or no device that will do.
  Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  [[nodiscard]] const DeviceFacts& facts() const { return facts_; }
  [[nodiscard]] const Native& native() const { return *native_; }

 private:
  std::unique_ptr<Native> native_;
  DeviceFacts facts_;
};

}  // namespace shoal::core::gpu
