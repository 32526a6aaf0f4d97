#pragma once

#include "render/layout.hpp"
#include "render/scenery.hpp"

namespace shoal::core::render {

/// The light of a scene, which holds for the whole take. Its shadow maps are `shadow_side` texels
/// wide, and cover `shaded`.
Light light_of(const Scenery& scenery, const World& world, const Extent& shaded, int shadow_side);

}  // namespace shoal::core::render
