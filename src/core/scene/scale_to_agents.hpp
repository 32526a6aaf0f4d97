#pragma once

#include <cstdint>
#include <string>

#include "core/scene/scene.hpp"

namespace shoal::core {

/// Scales the agent counts to sum to `total`, and the whole layout with them, to preserve
/// density: the box, spawn shapes, obstacles, targets, paths and the camera. Error messages cite
/// `origin`.
void scale_to_agents(Scene& scene, std::int64_t total, const std::string& origin);

}  // namespace shoal::core
