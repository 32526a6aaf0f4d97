#pragma once

#include "render/render_types.hpp"
#include "visual/camera.hpp"

namespace shoal::render {

/// Builds a frame's uniforms from the camera pose. `fit_shadows` fills in the shadow fields.
ViewUniforms make_view_uniforms(const visual::CameraPose& pose, const Frame& frame,
                                const Model& model, const LookConfig& look, ImageSize size);

/// Sets the fields of motion blur. `earlier` is the pose when the shutter
/// opened.
void fit_lens(ViewUniforms& view, const visual::Lens& lens, const visual::CameraPose& pose,
              const visual::CameraPose& earlier, const World& world);

/// Updates the region that shadow maps cover, which starts empty. It encloses the world's box and
/// the obstacles near it. In an open world it follows the camera, in jumps. Returns whether it
/// changed.
bool update_shadow_bounds(Aabb& shadow_bounds, const visual::CameraPose& pose, const World& world,
                          const Frame& frame);

/// Sets the sun's orthographic projection, so that shadow maps `side` texels wide cover
/// `shadow_bounds`.
void fit_shadows(ViewUniforms& view, const Vec3d& sun, const Aabb& shadow_bounds, int side);

}  // namespace shoal::render
