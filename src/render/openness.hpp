#pragma once

#include <span>
#include <vector>

#include "core/base/parallel.hpp"
#include "core/geometry/transform.hpp"
#include "visual/isosurface/skin.hpp"

namespace shoal::core::render {

/// Ambient occlusion among skins, from how much of them lies in the cells of two coarse grids: one
/// for creases, and one for hollows. It casts no rays, so it is cheap enough for every frame.
class Openness {
 public:
  void survey(std::span<const Skin> skins, const Workers& workers);
  /// From 0 to 1: how much of the sky a vertex of those skins sees.
  [[nodiscard]] float at(const Skin::Vertex& vertex) const;

 private:
  /// The area of skin round each point of a grid, over that of a cell's face.
  class Cover {
   public:
    void survey(std::span<const Skin> skins, const Extent& extent, double wanted_side);
    /// A little way out from a vertex, where its own part of the skin no longer counts.
    [[nodiscard]] float before(const Skin::Vertex& vertex) const;

   private:
    /// Calls `visit(index, weight)` for the corners of a point's cell.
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
