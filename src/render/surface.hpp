#pragma once

#include <span>
#include <vector>

#include "core/base/parallel.hpp"
#include "core/geometry/layout.hpp"
#include "core/geometry/transform.hpp"
#include "render/layout.hpp"

namespace shoal::core::render {

/// An obstacle's indexed triangle mesh, ready to upload.
struct Surface {
  struct Vertex {
    vec3 position;
    uvec2 normal;  ///< w is the ambient visibility
    uint growth;   ///< three low-frequency noises and the relative height, for coloring rock
  };

  /// A range of triangles that lie close together, and are culled and sorted as one.
  struct Patch {
    Extent extent;
    std::uint32_t first_index = 0;
    std::uint32_t indices = 0;
  };

  std::vector<Patch> patches;
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
};

/// Welds triangles with smooth normals, keeping creases at sharp angles. Rock is smoothed further,
/// and gets baked ambient occlusion and `rock_masks`.
Surface surface_of(std::span<const Triangle> triangles, bool is_rock, const Workers& workers);

}  // namespace shoal::core::render
