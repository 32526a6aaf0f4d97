#pragma once

#include "visual/mesh/animated_mesh.hpp"

namespace shoal::visual {

/// What grows on rock under water.
enum GrowthKind : std::size_t {
  kStaghorn,
  kBrainCoral,
  kPlateCoral,
  kSeaFan,
  kSponge,
  kKelp,
  kGrowthKinds
};

/// It stands on the origin, along +y, and is about 1 across or, for kelp, 1 tall. Fans and kelp
/// sway.
AnimatedMesh make_growth(GrowthKind kind);

}  // namespace shoal::visual
