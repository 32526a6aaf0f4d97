#pragma once

#include <cstdint>
#include <string>

#include "support/support.hpp"

namespace shoal::core::test {

/// A scene of random static obstacles: crowded, thin, mirrored, nonuniformly scaled and far from
/// the origin. Agents of random sizes and speeds steer into them. Meshes go in `folder`.
std::string random_obstacle_scene(std::uint32_t seed, const ScratchDir& folder);

}  // namespace shoal::core::test
