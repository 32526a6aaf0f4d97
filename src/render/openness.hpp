#pragma once

#include <span>
#include <vector>

#include "core/base/parallel.hpp"
#include "core/geometry/transform.hpp"
#include "visual/isosurface/skin.hpp"

namespace shoal::core::render {

/// Ambient occlusion for isosurfaces, estimated from their area in the cells of two coarse grids: a
/// finer one for creases, and a coarser one for hollows. It casts no rays, so it is cheap enough
/// for every frame.
class Openness {
 public:
  void survey(std::span<const Skin> skins, const Workers& workers);
  /// The fraction of the sky that is visible from a vertex of the isosurfaces given to `build`.
  [[nodiscard]] float at(const Skin::Vertex& vertex) const;

 private:
  /// The isosurface area around each grid point, relative to the area of a cell's face.
  class Cover {
   public:
    void survey(std::span<const Skin> skins, const Extent& extent, double wanted_side);
    /// Samples the grid some way along the vertex's normal, to avoid self-occlusion.
    [[nodiscard]] float before(const Skin::Vertex& vertex) const;

   private:
    /// Calls `visit(index, weight)` with the trilinear weight of each corner of the point's cell.
    template <class Visit>
    void for_corners(const Point& point, const Visit& visit) const;

    Point origin_;
    double side_ = 1;
    std::array<std::size_t, 3> counts_{};
    std::vector<float> cover_;
  };

  std::array<Cover, 2> covers_;
};

}  // namespace shoal::core::render
