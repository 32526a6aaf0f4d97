#pragma once

#include "render/render_context.hpp"

namespace shoal::render {

/// Draws the surroundings that are no obstacle: the sky or the water, its specks, and the box's
/// edges.
class BackdropPass {
 public:
  BackdropPass(const RenderContext& context, gpu::CommandList& commands, float line_width);

  /// Binds the noise and the panorama, which obstacles read too.
  void bind(gpu::CommandList& commands) const;
  /// Call after the obstacles, so that the depth test skips what they hide.
  void draw_background(gpu::CommandList& commands) const;
  /// Call after the agents, in their layer.
  void draw_foreground(gpu::CommandList& commands) const;

 private:
  void upload_edges(gpu::CommandList& commands);

  const RenderContext& context_;
  gpu::Pipeline background_;
  gpu::Pipeline specks_;
  gpu::Pipeline edges_;
  gpu::Image noise_;
  gpu::Image panorama_;
  gpu::Buffer edge_vertices_;
  gpu::Buffer edge_indices_;
  std::uint32_t edge_index_count_ = 0;
};

}  // namespace shoal::render
