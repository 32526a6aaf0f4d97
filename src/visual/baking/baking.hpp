#pragma once

#include "visual/baking/rig.hpp"

namespace shoal::core {

/// A figure that is still in its file's space, with no textures and only its finest level.
struct Baked {
  Figure figure;
  double seconds = 0;  ///< of the cycle; 0 if it is still
  Point drift;         ///< how far it travels in a cycle
};

/// Plays the rig's clip. Pose k of n is at k/n of the way from its first key to its last.
/// Refuses a rig with too many vertices for its poses, or for those that a wiggle would add.
Baked bake(const Rig& rig, bool may_wiggle);

}  // namespace shoal::core
