#pragma once

#include <cstdint>
#include <string>

#include "core/scene/scene.hpp"

namespace shoal::core {

/// Scales all counts to `total`, and the box and the spawn shapes with them, so that the density
/// stays as it is. `origin` is what messages blame.
void scale_to_agents(Scene& scene, std::int64_t total, const std::string& origin);

}  // namespace shoal::core
