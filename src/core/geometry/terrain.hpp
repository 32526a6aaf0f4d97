#pragma once

#include <cstdint>

#include "core/geometry/mesh.hpp"

namespace shoal::core {

/// Rock in a box about the origin, with y up.
struct Terrain {
  Point size;
  std::uint64_t seed = 1;
  double level = 0;         ///< the mean height of the ground, as a share of the box's
  double relief = 0;        ///< how far the rock rises and falls about that, as the same share
  double feature_size = 1;  ///< the distance from one hill to the next
  double caves = 0;         ///< from 0 for none to 1
  int resolution = 1;       ///< cells along the longest side
  bool is_flat = false;     ///< for a 2D world: the slice z = 0, drawn out along z
};

/// A closed surface in one piece: no rock floats, and no cave is sealed. It reaches a hair past the
/// box's faces, so that it leaves no gap against walls there.
TriangleSoup make_terrain(const Terrain& terrain, const Workers& workers);

}  // namespace shoal::core
