#pragma once

#include <span>
#include <vector>

#include "base/parallel.hpp"
#include "geometry/layout.hpp"
#include "render/layout.hpp"

namespace shoal::core::render {

/// The triangles of an obstacle, as they are drawn.
struct Surface {
  struct Vertex {
    vec3 position;
    uvec2 normal;  ///< and how much of the sky it sees
    uint growth;   ///< four slow noises, which decide what grows on rock
  };

  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
};

/// Joins triangles that meet at a shallow angle, and leaves a crease between others. Rock is
/// smoothed further, darkened in its hollows, and gets its growth.
Surface surface_of(std::span<const Triangle> triangles, bool is_rock, const Workers& workers);

}  // namespace shoal::core::render
