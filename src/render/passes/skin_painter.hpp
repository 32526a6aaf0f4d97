#pragma once

#include <span>
#include <vector>

#include "render/openness.hpp"
#include "render/studio.hpp"

namespace shoal::core::render {

/// Draws isosurfaces. They are as large as obstacles, so they are shaded per pixel in the base
/// layer.
class SkinPainter {
 public:
  explicit SkinPainter(const Studio& studio);

  void prepare(gpu::Commands& commands, std::span<const Skin> skins);
  void cast_shadows(gpu::Commands& commands) const;
  void paint(gpu::Commands& commands) const;

 private:
  void draw(gpu::Commands& commands) const;

  const Studio& studio_;
  gpu::Pipeline pipeline_;
  gpu::Pipeline shadow_;
  Openness openness_;
  gpu::Buffer vertices_;
  gpu::Buffer indices_;
  std::vector<gpu::DrawCall> calls_;
};

}  // namespace shoal::core::render
