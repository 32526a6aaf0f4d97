#pragma once

#include <map>

#include "core/model/state/frame.hpp"
#include "render/passes/growth_pass.hpp"
#include "render/render_context.hpp"

namespace shoal::render {

/// Draws the obstacles and the floor.
class ObstaclePass {
 public:
  ObstaclePass(const RenderContext& context, gpu::CommandList& commands, float line_width);

  void adopt_meshes(ObstaclePass& previous);
  [[nodiscard]] std::size_t meshes_built() const { return meshes_built_; }

  /// Returns whether the obstacles' shadows have changed since the last call.
  bool prepare(gpu::CommandList& commands, const Frame& frame, const ViewUniforms& view);
  void draw_shadows(gpu::CommandList& commands) const;
  void draw(gpu::CommandList& commands);
  /// Only a 2D world's obstacles have outlines.
  void draw_outlines(gpu::CommandList& commands) const;

 private:
  /// An obstacle's shape on the device.
  struct GpuMesh {
    Shape shape;
    std::vector<Triangle> tessellation;  ///< empty if the shape is a mesh
    gpu::Buffer vertices;
    gpu::Buffer indices;
    std::vector<ObstacleMesh::Patch> patches;
    bool is_rock = false;
    std::shared_ptr<const visual::TexturedMesh> materials;
    gpu::Image textures;
    double growth_density = 0;
    std::vector<Growth> growth;
    bool surrounds_agents = false;

    [[nodiscard]] std::span<const Triangle> triangles() const {
      return shape.mesh ? shape.mesh->triangles() : tessellation;
    }
  };

  /// One placement of a `GpuMesh` in the current frame.
  struct DrawItem {
    const GpuMesh* mesh;
    ObstacleInstance obstacle;
    uint finish;
    Vec3d color;
    gpu::CullMode cull;
    bool casts_shadow;
    std::vector<gpu::DrawCall> visible_patches;  ///< front to back
    gpu::DrawCall outline;
  };

  const GpuMesh& cached_mesh(gpu::CommandList& commands, const ObstacleInstance& obstacle,
                             uint finish, const Frame& frame);
  void add_item(gpu::CommandList& commands, ObstacleInstance obstacle, uint finish, Color color,
                const Frame& frame, const ViewUniforms& view);
  [[nodiscard]] double growth_density(const ObstacleInstance& obstacle, uint finish) const;
  void trace_outlines(gpu::CommandList& commands);
  static void bind(gpu::CommandList& commands, const DrawItem& item);

  const RenderContext& context_;
  std::array<gpu::Pipeline, FINISH_COUNT> by_finish_;
  gpu::Pipeline shadow_;
  gpu::Pipeline outline_;
  gpu::Image rock_;
  gpu::Image no_textures_;
  std::optional<GrowthPass> growth_;
  std::map<std::size_t, GpuMesh> meshes_;  ///< by obstacle index
  std::vector<DrawItem> items_;
  std::size_t meshes_built_ = 0;
  bool has_new_mesh_ = false;
  gpu::Buffer outline_vertices_;
  gpu::Buffer outline_indices_;
};

}  // namespace shoal::render
