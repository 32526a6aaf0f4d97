#pragma once

#include "render/render_types.hpp"
#include "visual/render_assets.hpp"

namespace shoal::render {

/// Computes a scene's lighting and fog. The caller fills in `supersampling`, which depends on the
/// device.
SceneConstants compute_lighting(const visual::RenderAssets& assets, const World& world);

}  // namespace shoal::render
