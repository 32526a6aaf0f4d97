#pragma once

#include <vector>

#include "core/base/color.hpp"
#include "core/geometry/transform.hpp"
#include "core/model/compile/surface_config.hpp"
#include "core/model/state/frame.hpp"
#include "layers.hpp"

namespace shoal::visual::isosurface {

/// The sampling grid: a space whose unit is the voxel, with samples at integer coordinates. It is
/// fixed in the world, so that a still part of a surface keeps its vertices from frame to frame.
struct VoxelGrid {
  VoxelGrid(const World& world, double spacing);

  [[nodiscard]] Vec3d from_world(const Vec3d& point) const {
    return (1 / voxel_size) * (point - origin);
  }
  [[nodiscard]] Vec3d to_world(const Vec3d& position) const {
    return origin + voxel_size * position;
  }

  double voxel_size;
  Vec3d origin;
  /// The surface is clipped to this box, which is infinite along an axis that does not wrap.
  Aabb box{Vec3d(-HUGE_VAL), Vec3d(HUGE_VAL)};
};

/// One agent's term of the field. Its lengths are in voxels.
struct Metaball {
  Vec3 center;
  float radius = 0;
  float reach = 0;  ///< the distance at which its weight falls to 0
  /// The fraction of `radius` that the agent has lost by shrinking below the grid's resolution.
  float excess = 0;
  Vec3 velocity;
  Color color{};
};

/// A metaball for each agent of the surface's species, and their periodic images. Throws an
/// InputError at `table` for an agent so far out that floats could not tell its vertices apart.
std::vector<Metaball> make_metaballs(const Frame& frame, const Model& model,
                                     const SurfaceConfig& config, const VoxelGrid& grid,
                                     const Table& table);

}  // namespace shoal::visual::isosurface
