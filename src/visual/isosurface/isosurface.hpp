#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/base/color.hpp"
#include "core/model/compile/surface_config.hpp"
#include "layers.hpp"
#include "shoal/vec3.hpp"

namespace shoal::visual {

/// A closed mesh round some of the agents of a frame. It is empty if none of them is alive.
struct Isosurface {
  struct Vertex {
    Vec3 position;
    Vec3 normal;
    /// These two are means over the agents that shape the surface there.
    Vec3 velocity;
    Color color;
  };
  /// Counterclockwise from outside.
  using Face = std::array<std::uint32_t, 3>;

  const SurfaceConfig* config = nullptr;
  std::vector<Vertex> vertices;
  std::vector<Face> faces;
};

}  // namespace shoal::visual
