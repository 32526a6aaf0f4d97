#pragma once

#include <span>
#include <vector>

#include "render/ambient_occlusion.hpp"
#include "render/render_context.hpp"

namespace shoal::render {

/// Draws isosurfaces. They are as large as obstacles, so they are shaded per pixel in the base
/// layer.
class IsosurfacePass {
 public:
  explicit IsosurfacePass(const RenderContext& context);

  void prepare(gpu::CommandList& commands, std::span<const visual::Isosurface> isosurfaces);
  void draw_shadows(gpu::CommandList& commands) const;
  void draw(gpu::CommandList& commands) const;

 private:
  void draw_all(gpu::CommandList& commands) const;

  const RenderContext& context_;
  gpu::Pipeline pipeline_;
  gpu::Pipeline shadow_;
  AmbientOcclusion occlusion_;
  gpu::Buffer vertices_;
  gpu::Buffer indices_;
  std::vector<gpu::DrawCall> calls_;
};

}  // namespace shoal::render
