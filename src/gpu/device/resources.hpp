#pragma once

#include <cstddef>
#include <memory>

#include "gpu/device/device.hpp"

namespace shoal::gpu {

/// A buffer device address, which shaders use as a pointer.
using Address = std::uint64_t;

/// A general-purpose device buffer. Like `Image` and `Pipeline`, it is a copyable handle, and must
/// not outlive its device.
class Buffer {
 public:
  struct Native;

  Buffer() = default;
  Buffer(const Device& device, std::size_t bytes);

  [[nodiscard]] std::size_t size() const { return size_; }
  /// 0 if there is no buffer.
  [[nodiscard]] Address address() const;
  [[nodiscard]] const Native& native() const { return *native_; }

 private:
  std::shared_ptr<const Native> native_;
  std::size_t size_ = 0;
};

enum class Format {
  kRgba8Unorm,
  kRgba8Srgb,
  kRgb9e5,  ///< three floats that share an exponent
  kRgba16Float,
  kDepth,  ///< the most precise that the device has
};

/// How shaders sample an image. Unsampled images and depth images are render targets.
enum class Sampling { kNone, kRepeat, kRepeatArray, kPanorama, kShadow, kNearest };

struct ImageDesc {
  Format format = Format::kRgba8Srgb;
  int width = 1;
  int height = 1;
  int layers = 1;
  int samples = 1;
  Sampling sampling = Sampling::kNone;

  [[nodiscard]] int mip_levels() const;
  [[nodiscard]] std::size_t bytes() const {
    return std::size_t{format == Format::kRgba16Float ? 8U : 4U} * width * height * layers;
  }
};

/// A shared handle to a 2D image or image array, with its view and sampler.
class Image {
 public:
  struct Native;

  Image() = default;
  Image(const Device& device, const ImageDesc& desc);

  [[nodiscard]] const ImageDesc& desc() const { return desc_; }
  [[nodiscard]] const Native& native() const { return *native_; }

 private:
  static std::shared_ptr<const Native> create(const Device& device, const ImageDesc& desc);

  std::shared_ptr<const Native> native_;
  ImageDesc desc_;
};

}  // namespace shoal::gpu
