#pragma once

#include "visual/camera.hpp"
#include "render/layout.hpp"

namespace shoal::core::render {

/// Builds a frame's uniforms from the camera pose. `fit_shadows` fills in the shadow fields.
View view_of(const Shot& shot, const Frame& frame, const Model& model, const Look& look,
             ImageSize size);

/// Updates the region that shadow maps cover, which starts empty. It encloses the world's box and
/// the obstacles near it. In an open world it follows the camera, in jumps. Returns whether it
/// changed.
bool place_shadows(Extent& shaded, const Shot& shot, const World& world, const Frame& frame);

/// Sets the sun's orthographic projection, so that shadow maps `side` texels wide cover
/// `shadow_bounds`.
void fit_shadows(View& view, const Point& sun, const Extent& shaded, int side);

}  // namespace shoal::core::render
