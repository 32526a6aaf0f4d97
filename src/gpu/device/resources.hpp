#pragma once

#include <cstddef>
#include <memory>

#include "gpu/device/device.hpp"

namespace shoal::core::gpu {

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

/// All formats take four bytes per texel.
enum class Format {
  kData,
  kColor,
  kLight,  ///< three floats that share an exponent
  kDepth,
};

/// How shaders sample an image. Unsampled images and depth images are render targets.
enum class Sampling { kNone, kTiles, kLayers, kPanorama, kShadow, kTexels };

struct ImageShape {
  Format format = Format::kColor;
  int width = 1;
  int height = 1;
  int layers = 1;
  int samples = 1;
  Sampling sampling = Sampling::kNone;

  [[nodiscard]] int levels() const;
  [[nodiscard]] std::size_t bytes() const { return std::size_t{4} * width * height * layers; }
};

/// A shared handle to a 2D image or image array, with its view and sampler.
class Image {
 public:
  struct Native;

  Image() = default;
  Image(const Device& device, const ImageShape& shape);

  [[nodiscard]] const ImageShape& shape() const { return shape_; }
  [[nodiscard]] const Native& native() const { return *native_; }

 private:
  std::shared_ptr<const Native> native_;
  ImageShape shape_;
};

}  // namespace shoal::core::gpu
