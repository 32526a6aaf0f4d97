#pragma once

#include <span>
#include <vector>

#include "core/base/thread_pool.hpp"
#include "core/geometry/transform.hpp"
#include "visual/isosurface/isosurface.hpp"

namespace shoal::render {

/// Ambient occlusion for isosurfaces, estimated from their area in the cells of two coarse grids: a
/// finer one for creases, and a coarser one for hollows. It casts no rays, so it is cheap enough
/// for every frame.
class AmbientOcclusion {
 public:
  void build(std::span<const visual::Isosurface> isosurfaces, const ThreadPool& workers);
  /// The fraction of the sky that is visible from a vertex of the isosurfaces given to `build`.
  [[nodiscard]] float visibility(const visual::Isosurface::Vertex& vertex) const;

 private:
  /// The isosurface area around each grid point, relative to the area of a cell's face.
  class DensityGrid {
   public:
    void build(std::span<const visual::Isosurface> isosurfaces, const Aabb& bounds,
               double min_cell_size);
    /// Samples the grid some way along the vertex's normal, to avoid self-occlusion.
    [[nodiscard]] float sample_outside(const visual::Isosurface::Vertex& vertex) const;

   private:
    /// Calls `visit(index, weight)` with the trilinear weight of each corner of the point's cell.
    template <class Visit>
    void for_corners(const Vec3d& point, const Visit& visit) const;

    Vec3d origin_;
    double cell_size_ = 1;
    std::array<std::size_t, 3> counts_{};
    std::vector<float> density_;
  };

  std::array<DensityGrid, 2> grids_;
};

}  // namespace shoal::render
