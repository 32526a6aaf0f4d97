#pragma once

#include <span>
#include <vector>

#include "core/base/parallel.hpp"
#include "core/geometry/layout.hpp"
#include "core/geometry/transform.hpp"
#include "render/layout.hpp"

namespace shoal::core::render {

/// The triangles of an obstacle, as they are drawn.
struct Surface {
  struct Vertex {
    vec3 position;
    uvec2 normal;  ///< and how much of the sky it sees
    uint growth;   ///< three slow noises and its height, which decide what is on rock
  };

  /// A run of triangles that lie close together.
  struct Patch {
    Extent extent;
    std::uint32_t first_index = 0;
    std::uint32_t indices = 0;
  };

  std::vector<Patch> patches;
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
};

/// Joins triangles that meet at a shallow angle, and leaves a crease between others. Rock is
/// smoothed further, darkened in its hollows, and gets its growth.
Surface surface_of(std::span<const Triangle> triangles, bool is_rock, const Workers& workers);

}  // namespace shoal::core::render
