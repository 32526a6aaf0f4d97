#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "gpu/device/device.hpp"

namespace shoal::gpu {

/// SPIR-V.
using Shader = std::span<const std::uint32_t>;
/// The values of a shader's specialization constants, by their ids.
using SpecConstants = std::vector<std::uint32_t>;

enum class VertexFormat { kFloat4, kFloat3, kFloat, kUint, kSnorm16x4, kUnorm8x4 };

/// One vertex buffer. Its attributes are tightly packed and take the next shader locations.
struct VertexStream {
  std::vector<VertexFormat> attributes;
  bool is_per_instance = false;
};

enum class Topology { kTriangles, kTriangleStrips, kLineStrips, kPoints };
/// Reversed Z: greater is nearer, and 0 is infinitely far.
enum class DepthMode { kIgnore, kTest, kWrite };

/// Describes a graphics pipeline. Its pass has a depth attachment, and a color attachment if there
/// is a `fragment` shader.
struct GraphicsPipelineDesc {
  Shader vertex;
  Shader fragment;
  SpecConstants constants;
  std::vector<VertexStream> streams;
  Topology topology = Topology::kTriangles;
  DepthMode depth = DepthMode::kWrite;
  bool blends = false;  ///< "over" blending with premultiplied alpha
  float line_width = 1;
  int samples = 1;
  bool writes_data = false;  ///< to a second color attachment, of `Format::kRgba16Float`
};

/// A shared handle to a graphics or compute pipeline.
class Pipeline {
 public:
  struct Native;

  Pipeline() = default;
  Pipeline(const Device& device, const GraphicsPipelineDesc& desc);
  Pipeline(const Device& device, Shader compute, const SpecConstants& constants);

  /// A compute pipeline that is compiled once per device. The shader must have static lifetime.
  static Pipeline cached(const Device& device, Shader compute, const SpecConstants& constants);

  explicit operator bool() const { return native_ != nullptr; }
  [[nodiscard]] const Native& native() const { return *native_; }

 private:
  std::shared_ptr<const Native> native_;
};

}  // namespace shoal::gpu
