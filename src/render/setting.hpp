#pragma once

#include "render/layout.hpp"
#include "visual/scenery.hpp"

namespace shoal::core::render {

/// The light and the haze of a scene. What depends on the device is left for the caller to fill in.
Setting setting_of(const Scenery& scenery, const World& world);

}  // namespace shoal::core::render
