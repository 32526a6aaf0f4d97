#pragma once

#include "visual/baking/rig.hpp"

namespace shoal::visual {

/// A mesh that is still in its file's space, with no textures and only its finest LOD.
struct BakedAnimation {
  AnimatedMesh mesh;
  double seconds = 0;  ///< of the cycle; 0 if it is not animated
  Vec3d root_motion;   ///< the distance traveled in a cycle
};

/// Samples the rig's clip into poses. Pose k of n is at k/n of the way from its first key to its
/// last. Throws InputError if there are too many vertices for its poses, or for those that a wiggle
/// would add. The mesh will have `clips` clips in all, which share that limit.
BakedAnimation bake_animation(const Rig& rig, bool may_wiggle, std::size_t clips = 1);

}  // namespace shoal::visual
