#pragma once

#include "visual/camera.hpp"
#include "render/layout.hpp"

namespace shoal::core::render {

/// A shot of a frame, as the shaders read it.
View view_of(const Shot& shot, const Frame& frame, const Model& model, const Look& look,
             ImageSize size);

/// Keeps `shaded`, which starts empty, round the world's box and the set near it. In an open world
/// it follows the shot, in strides. Returns whether it has moved.
bool place_shadows(Extent& shaded, const Shot& shot, const World& world, const Frame& frame);

/// Has shadow maps of this many texels each way look from the sun, and cover `shaded`.
void fit_shadows(View& view, const Point& sun, const Extent& shaded, int side);

}  // namespace shoal::core::render
