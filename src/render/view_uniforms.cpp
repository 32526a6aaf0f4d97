#include "render/view_uniforms.hpp"

#include <algorithm>
#include <glm/matrix.hpp>

#include "visual/color_scale.hpp"

namespace shoal::render {
namespace {

/// Reversed Z with an infinite far plane, which keeps float precision even out to the horizon.
mat4 clip_matrix(const visual::CameraPose& pose, const World& world, vec2 resolution) {
  const double diagonal = length(world.size);
  const double near = std::clamp(0.01 * pose.distance, 1e-6 * diagonal, 1e-3 * diagonal);
  const bool is_2d = world.dimensions == 2;
  const vec2 scale = 2 * static_cast<float>(pose.focal * resolution.y) / resolution;
  return transpose(mat4(vec4(to_glm(pose.right) * scale.x, 0), vec4(to_glm(pose.up) * -scale.y, 0),
                        is_2d ? vec4(0, 0, 0.1 / diagonal, 0.75) : vec4(0, 0, 0, near),
                        is_2d ? vec4(0, 0, 0, 1) : vec4(to_glm(pose.forward), 0)));
}

}  // namespace

ViewUniforms make_view_uniforms(const visual::CameraPose& pose, const Frame& frame,
                                const Model& model, const LookConfig& look, ImageSize size) {
  const World& world = model.world;
  const double diagonal = length(world.size);
  // By default the fog starts near the subject, however far back the camera stands to frame it.
  const double fog_start = look.visibility ? 0 : std::max(pose.distance - 0.3 * diagonal, 0.0);
  const Range colors = visual::color_range(frame, model, look);
  ViewUniforms view{.eye = to_glm(pose.eye),
                    .focal = static_cast<float>(pose.focal * size.height),
                    .right = to_glm(pose.right),
                    .time = static_cast<float>(frame.time / model.timing.speed),
                    .up = to_glm(pose.up),
                    .fog_start = static_cast<float>(fog_start),
                    .forward = to_glm(pose.forward),
                    .resolution = {size.width, size.height},
                    .color_range = {colors.low, colors.high}};
  if (const double beam = length(pose.beam); beam > 0) {
    view.spotlight = {to_glm(pose.spotlight - pose.eye), 1 / (beam * beam)};
    view.beam = {to_glm((1 / beam) * pose.beam), 0};
  }

  view.to_clip = clip_matrix(pose, world, view.resolution);
  return view;
}

void fit_lens(ViewUniforms& view, const visual::Lens& lens, const visual::CameraPose& pose,
              const visual::CameraPose& earlier, const World& world) {
  mat4 to_earlier_eye(1);
  to_earlier_eye[3] = {to_glm(pose.eye - earlier.eye), 1};
  view.to_earlier_clip = clip_matrix(earlier, world, view.resolution) * to_earlier_eye;
  view.shutter = static_cast<float>(lens.shutter);
}

bool update_shadow_bounds(Aabb& shadow_bounds, const visual::CameraPose& pose, const World& world,
                          const Frame& frame) {
  const bool has_bounds = shadow_bounds.low.x <= shadow_bounds.high.x;
  if (world.boundary == Boundary::kOpen) {
    const Vec3d aim = pose.eye + pose.distance * pose.forward;
    const double side = std::max(max_component(world.size), 1.2 * pose.distance);
    const bool still_fits = has_bounds && length(aim - shadow_bounds.center()) < 0.15 * side &&
                            std::abs(shadow_bounds.size().x - side) < 0.3 * side;
    if (!still_fits) shadow_bounds = Aabb{aim, aim}.padded(side / 2);
    return !still_fits;
  }
  if (has_bounds) return false;
  shadow_bounds = {world.low, world.high};
  const Aabb near = shadow_bounds.padded(0.25 * length(world.size));
  for (const ObstacleInstance& obstacle : frame.obstacles) {
    const Aabb bounds = obstacle.shape.bounds().transformed(obstacle.transform);
    shadow_bounds.include(min(max(bounds.low, near.low), near.high));
    shadow_bounds.include(min(max(bounds.high, near.low), near.high));
  }
  return true;
}

void fit_shadows(ViewUniforms& view, const Vec3d& sun, const Aabb& shadow_bounds, int side) {
  const Vec3d across = scalar::Algebra().side_axis(sun, {0, 1, 0});
  const std::array<Vec3d, 3> axes = {across, cross(across, sun), sun};
  view.to_shadow = mat4(1);
  for (int row = 0; row < 3; ++row) {
    // The depth range extends well beyond the bounds, to include casters outside them.
    const double width =
        row == 2 ? 8 * length(shadow_bounds.size()) : dot(abs(axes[row]), shadow_bounds.size());
    const Vec3d scaled = ((row == 2 ? 1 : 1.96) / width) * axes[row];
    for (int axis = 0; axis < 3; ++axis)
      view.to_shadow[axis][row] = static_cast<float>(scaled[axis]);
    view.to_shadow[3][row] =
        static_cast<float>((row == 2 ? 0.5 : 0) - dot(scaled, shadow_bounds.center()));
  }
  view.shade_height =
      vec4(0, 1, 0, -shadow_bounds.low.y) / static_cast<float>(shadow_bounds.size().y);
  view.shadow_texel = static_cast<float>(length(shadow_bounds.size()) / side);
}

}  // namespace shoal::render
