#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "gpu/device/enumerate.hpp"

/// A thin wrapper over the parts of Vulkan that Shoal uses. It hides the slow-to-compile header.
namespace shoal::gpu {

/// The binding layout of every pipeline: uniforms first, then storage buffers, then images.
inline constexpr std::uint32_t kFirstStorageBinding = 1;
inline constexpr std::uint32_t kFirstImageBinding = 8;
inline constexpr std::uint32_t kBindings = 16;
inline constexpr std::uint32_t kMaxPushConstantBytes = 128;
inline constexpr std::uint32_t kMaxGroupSize = 256;

/// What a device has been asked to do so far, by all its users.
struct DeviceCounts {
  std::uint64_t dispatches = 0;
  std::uint64_t round_trips = 0;  ///< submissions that the host waited for at once
  std::size_t allocations = 0;    ///< of device memory, that are still held
};

/// A logical device. It is shared by all users and threads, and lives as long as the process.
/// Operations on it throw `DeviceError` if it fails or runs out of memory.
class Device {
 public:
  struct Native;

  /// Opens the device that `choose_device` selects, or returns it if already open.
  static const Device& open(std::string_view choice, DeviceUse use);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] DeviceCounts counts() const;
  [[nodiscard]] const Native& native() const { return *native_; }

 private:
  explicit Device(DeviceInfo info);

  std::unique_ptr<Native> native_;
  DeviceInfo info_;
};

}  // namespace shoal::gpu
