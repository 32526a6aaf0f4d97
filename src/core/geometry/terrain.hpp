#pragma once

#include <cstdint>

#include "core/geometry/mesh.hpp"

namespace shoal::core {

/// Parameters of procedural rock in a box centered on the origin, with y up.
struct Terrain {
  Vec3d size;
  std::uint64_t seed = 1;
  double level = 0;         ///< the ground's mean height, as a fraction of the box's
  double relief = 0;        ///< the amplitude about that level, as the same fraction
  double feature_size = 1;  ///< the distance from one hill to the next
  double caves = 0;         ///< from 0 for none to 1
  int resolution = 1;       ///< cells along the longest side
  bool is_2d = false;       ///< the slice z = 0, extruded along z
};

/// A closed, connected surface: no rock floats, and no cave is sealed. It extends slightly past the
/// box's faces, so that it leaves no gap against walls there.
TriangleSoup make_terrain(const Terrain& terrain, const ThreadPool& workers);

}  // namespace shoal::core
