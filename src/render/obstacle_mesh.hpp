#pragma once

#include <span>
#include <vector>

#include "core/base/thread_pool.hpp"
#include "core/geometry/collision_types.hpp"
#include "core/geometry/transform.hpp"
#include "render/render_types.hpp"
#include "visual/mesh/textured_mesh.hpp"

namespace shoal::render {

/// An obstacle's indexed triangle mesh, ready to upload.
struct ObstacleMesh {
  struct Vertex {
    vec3 position;
    uvec2 normal;  ///< w is the ambient visibility
    /// For rock, three low-frequency noises and the relative height. With a file's materials, a
    /// color.
    uint masks = 0;
    vec3 uv_layer{};
  };

  /// A range of triangles that lie close together, and are culled and sorted as one.
  struct Patch {
    Aabb bounds;
    std::uint32_t first_index = 0;
    std::uint32_t index_count = 0;
  };

  std::vector<Patch> patches;
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
};

/// Welds triangles with smooth normals, keeping creases at sharp angles. Rock is smoothed further,
/// and gets baked ambient occlusion and `masks`.
ObstacleMesh build_obstacle_mesh(std::span<const Triangle> triangles, bool is_rock,
                                 const ThreadPool& workers);
/// With `faces_outward`, it turns a mesh that is inside out.
ObstacleMesh build_obstacle_mesh(const visual::TexturedMesh& textured, bool faces_outward);

}  // namespace shoal::render
