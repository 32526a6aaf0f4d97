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

/// One vertex buffer. Its attributes lie end to end, and take the next locations in the shader.
struct Stream {
  std::vector<Attribute> attributes;
  bool is_per_instance = false;
};

enum class Topology { kTriangles, kTriangleStrips, kLineStrips, kPoints };
/// Greater is nearer, and 0 is without end.
enum class Depth { kIgnore, kTest, kWrite };

/// How to draw into a pass, which has a depth image, and a color image if this has a `fragment`.
struct Drawing {
  Shader vertex;
  Shader fragment;
  Constants constants;
  std::vector<Stream> streams;
  Topology topology = Topology::kTriangles;
  Depth depth = Depth::kWrite;
  bool blends = false;  ///< color that is premultiplied by its alpha, over what is there
  float line_width = 1;
  int samples = 1;
};

class Pipeline {
 public:
  struct Native;

  Pipeline() = default;
  Pipeline(const Device& device, const Drawing& drawing);
  Pipeline(const Device& device, Shader compute, const Constants& constants);

  /// The same, but compiled only once for each device. The shader must last as long as the process.
  static Pipeline shared(const Device& device, Shader compute, const Constants& constants);

  explicit operator bool() const { return native_ != nullptr; }
  [[nodiscard]] const Native& native() const { return *native_; }

 private:
  std::shared_ptr<const Native> native_;
};

}  // namespace shoal::core::gpu
