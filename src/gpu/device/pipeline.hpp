#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "gpu/device/device.hpp"

namespace shoal::core::gpu {

/// SPIR-V.
using Shader = std::span<const std::uint32_t>;
/// The values of a shader's specialization constants, by their ids.
using Constants = std::vector<std::uint32_t>;

enum class Attribute { kFloat4, kFloat3, kFloat, kUint, kSigned16x4, kFraction8x4 };

/// One vertex buffer. Its attributes are tightly packed and take the next shader locations.
struct Stream {
  std::vector<Attribute> attributes;
  bool is_per_instance = false;
};

enum class Topology { kTriangles, kTriangleStrips, kLineStrips, kPoints };
/// Reversed Z: greater is nearer, and 0 is infinitely far.
enum class Depth { kIgnore, kTest, kWrite };

/// Describes a graphics pipeline. Its pass has a depth attachment, and a color attachment if there
/// is a `fragment` shader.
struct Drawing {
  Shader vertex;
  Shader fragment;
  Constants constants;
  std::vector<Stream> streams;
  Topology topology = Topology::kTriangles;
  Depth depth = Depth::kWrite;
  bool blends = false;  ///< "over" blending with premultiplied alpha
  float line_width = 1;
  int samples = 1;
};

/// A shared handle to a graphics or compute pipeline.
class Pipeline {
 public:
  struct Native;

  Pipeline() = default;
  Pipeline(const Device& device, const Drawing& drawing);
  Pipeline(const Device& device, Shader compute, const Constants& constants);

  /// A compute pipeline that is compiled once per device. The shader must have static lifetime.
  static Pipeline shared(const Device& device, Shader compute, const Constants& constants);

  explicit operator bool() const { return native_ != nullptr; }
  [[nodiscard]] const Native& native() const { return *native_; }

 private:
  std::shared_ptr<const Native> native_;
};

}  // namespace shoal::core::gpu
