#pragma once

#include <cstddef>
#include <memory>

#include "gpu/device/device.hpp"

namespace shoal::core::gpu {

/// A place in a buffer, as a shader takes it for a pointer.
using Address = std::uint64_t;

/// Memory on the device, for any use. Like an `Image` or a `Pipeline`, it is a handle that may be
/// copied, and must not outlive its device.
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

/// Each takes four bytes a texel.
enum class Format {
  kData,   ///< four fractions
  kColor,  ///< sRGB and alpha
  kLight,  ///< three floats that share an exponent
  kDepth,
};

/// How shaders read an image. One that they do not read is drawn to, and so is one of depths.
enum class Sampling { kNone, kTiles, kLayers, kPanorama, kShadow, kTexels };

struct ImageShape {
  Format format = Format::kColor;
  int width = 1;
  int height = 1;
  int layers = 1;
  int samples = 1;
  Sampling sampling = Sampling::kNone;

  /// Of the sizes that it is kept at, each half the last.
  [[nodiscard]] int levels() const;
  [[nodiscard]] std::size_t bytes() const { return std::size_t{4} * width * height * layers; }
};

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
