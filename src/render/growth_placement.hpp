#pragma once

#include "render/obstacle_mesh.hpp"
#include "visual/animals/growth.hpp"

namespace shoal::render {

/// A head of coral or a stalk of kelp, in the local space of its rock.
struct Growth {
  visual::GrowthKind kind;
  Vec3d position;
  Vec3d up;
  double degrees;  ///< about `up`
  double size;     ///< in the world
  Vec3d color;     ///< linear, and dimmed in hollows
};

/// Scatters growth in patches over the upper side of a rock, as `transform` places it. `size` is
/// that of a middling head of coral.
std::vector<Growth> place_growth(const ObstacleMesh& rock, const Affine& transform, double size,
                                 double density);

}  // namespace shoal::render
