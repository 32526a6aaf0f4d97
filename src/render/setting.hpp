#pragma once

#include "render/layout.hpp"
#include "visual/scenery.hpp"

namespace shoal::core::render {

/// Computes a scene's lighting and fog. The caller fills in `supersampling`, which depends on the
/// device.
Setting setting_of(const Scenery& scenery, const World& world);

}  // namespace shoal::core::render
