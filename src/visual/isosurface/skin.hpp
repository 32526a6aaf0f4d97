#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/base/color.hpp"
#include "core/model/surface.hpp"
#include "shoal/vec3.hpp"

namespace shoal::core {

/// A closed mesh round some of the agents of a frame. It is empty if none of them is alive.
struct Skin {
  struct Vertex {
    Vec3 position;
    Vec3 normal;
    /// These two are means over the agents that shape the surface there.
    Vec3 velocity;
    Color color;
  };
  /// Counterclockwise from outside.
  using Face = std::array<std::uint32_t, 3>;

  const SkinPlan* plan = nullptr;
  std::vector<Vertex> vertices;
  std::vector<Face> faces;
};

}  // namespace shoal::core
