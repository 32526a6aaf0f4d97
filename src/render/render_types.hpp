// The types that the renderer shares with its shaders, and helpers to fill them.
#pragma once

#include <cstdint>
#include <glm/mat4x4.hpp>
#include <glm/packing.hpp>

#include "core/base/math/scalar.hpp"
#include "layers.hpp"

namespace shoal::render {

using glm::mat4;
using glm::uvec2;
using glm::vec2;
using glm::vec3;
using glm::vec4;
using uint = std::uint32_t;

#include "render/shaders/render_types.inl"

template <class Vector3>
vec3 to_glm(const Vector3& v) {
  return {v.x, v.y, v.z};
}

/// Packs four values in [-1, 1] as a 16-bit SNORM vertex attribute.
inline uvec2 pack_snorm16(vec4 v) {
  const auto quantize = [](float x) {
    return static_cast<uint>(static_cast<int>(32767 * x + (x < 0 ? -0.5F : 0.5F))) & 0xFFFFU;
  };
  return {quantize(v.x) | quantize(v.y) << 16U, quantize(v.z) | quantize(v.w) << 16U};
}

/// A vertex of a trail or an outline.
struct LineVertex {
  vec3 position;
  float opacity;
  vec3 color_input;
  uint species;
};

/// The primitive restart index, which separates line strips.
inline constexpr std::uint32_t kPrimitiveRestart = UINT32_MAX;

}  // namespace shoal::render
