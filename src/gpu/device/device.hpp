#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "gpu/device/catalog.hpp"

/// As much of Vulkan as Shoal uses. Its header takes seconds to compile, so these classes hide it.
namespace shoal::core::gpu {

/// What every pipeline may bind: the uniforms first, then storage buffers, then images.
inline constexpr std::uint32_t kFirstStorageBinding = 1;
inline constexpr std::uint32_t kFirstImageBinding = 8;
inline constexpr std::uint32_t kBindings = 15;
inline constexpr std::uint32_t kMostPushedBytes = 128;
inline constexpr std::uint32_t kLargestGroup = 256;

/// One of the machine's devices. All who use it share it, from any thread, and it lasts as long as
/// the process. All that uses it throws `DeviceError` if it fails or has no more room.
class Device {
 public:
  struct Native;

  /// Takes what `choose_device` does, and refuses what that refuses.
  static const Device& open(std::string_view choice);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  [[nodiscard]] const DeviceFacts& facts() const { return facts_; }
  [[nodiscard]] const Native& native() const { return *native_; }

 private:
  explicit Device(DeviceFacts facts);

  std::unique_ptr<Native> native_;
  DeviceFacts facts_;
};

}  // namespace shoal::core::gpu
