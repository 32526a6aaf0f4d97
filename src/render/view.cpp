#include "render/view.hpp"

#include <algorithm>
#include <glm/matrix.hpp>

namespace shoal::core::render {
namespace {

/// The range of the speed color scale: the species' speed limits if all have them, or else the
/// frame's mean speed plus or minus two standard deviations.
vec2 speeds_of(const Frame& frame, const Model& model) {
  Range range{HUGE_VAL, 0};
  for (const Species& species : model.species) {
    range = {std::min(range.low, species.min_speed.low),
             std::max(range.high, species.max_speed.high)};
  }
  if (range.high == kNoSpeedLimit && frame.size() > 0) {
    Point sums;  // of 1, the speed and its square
    for (std::size_t i = 0; i < frame.size(); i += sampling_stride(frame.size())) {
      const double speed = length(to_point(frame.velocity[i]));
      sums = sums + Point(1, speed, speed * speed);
    }
    const double mean = sums.y / sums.x;
    const double spread = 2 * std::sqrt(std::max(sums.z / sums.x - mean * mean, 0.0));
    range = {std::max(mean - spread, 0.0), mean + spread};
  }
  const double slack = 0.01 * range.high + 1e-20;  // so that equal speeds get one color
  return {range.low - slack, range.high + slack};
}

}  // namespace

View view_of(const Shot& shot, const Frame& frame, const Model& model, const Look& look,
             ImageSize size) {
  const World& world = model.world;
  const double reach = length(world.size);
  // By default the fog starts near the subject, however far back the camera stands to frame it.
  const double clear = look.visibility ? 0 : std::max(shot.distance - 0.3 * reach, 0.0);
  View view{.eye = to_glm(shot.eye),
            .focal = static_cast<float>(shot.focal * size.height),
            .right = to_glm(shot.right),
            .time = static_cast<float>(frame.time / model.timing.speed),
            .up = to_glm(shot.up),
            .clear_distance = static_cast<float>(clear),
            .forward = to_glm(shot.forward),
            .pixels = {size.width, size.height},
            .speeds = look.color_by == ColorBy::kSpeed ? speeds_of(frame, model) : vec2()};
  if (const double beam = length(shot.beam); beam > 0) {
    view.lamp = {to_glm(shot.lamp - shot.eye), 1 / (beam * beam)};
    view.beam = {to_glm((1 / beam) * shot.beam), 0};
  }

  // Reversed Z with an infinite far plane, which keeps float precision even out to the horizon.
  const double near = std::clamp(0.01 * shot.distance, 1e-6 * reach, 1e-3 * reach);
  const bool is_flat = world.dimensions == 2;
  view.to_clip = transpose(mat4(vec4(view.right * (2 * view.focal / view.pixels.x), 0),
                                vec4(view.up * (-2 * view.focal / view.pixels.y), 0),
                                is_flat ? vec4(0, 0, 0.1 / reach, 0.75) : vec4(0, 0, 0, near),
                                is_flat ? vec4(0, 0, 0, 1) : vec4(view.forward, 0)));
  return view;
}

bool place_shadows(Extent& shaded, const Shot& shot, const World& world, const Frame& frame) {
  const bool is_placed = shaded.low.x <= shaded.high.x;
  if (world.boundary == Boundary::kOpen) {
    const Point aim = shot.eye + shot.distance * shot.forward;
    const double side = std::max(greatest_part(world.size), 1.2 * shot.distance);
    const bool still_fits = is_placed && length(aim - shaded.center()) < 0.15 * side &&
                            std::abs(shaded.size().x - side) < 0.3 * side;
    if (!still_fits) shaded = Extent{aim, aim}.padded(side / 2);
    return !still_fits;
  }
  if (is_placed) return false;
  shaded = {world.low, world.high};
  const Extent near = shaded.padded(0.25 * length(world.size));
  for (const Standing& standing : frame.obstacles) {
    const Extent extent = standing.shape.extent().transformed(standing.transform);
    shaded.include(min(max(extent.low, near.low), near.high));
    shaded.include(min(max(extent.high, near.low), near.high));
  }
  return true;
}

void fit_shadows(View& view, const Point& sun, const Extent& shaded, int side) {
  const Point across = scalar::Algebra().level_side(sun, {0, 1, 0});
  const std::array<Point, 3> axes = {across, cross(across, sun), sun};
  view.to_shadow = mat4(1);
  for (int row = 0; row < 3; ++row) {
    // The depth range extends well beyond the bounds, to include casters outside them.
    const double width = row == 2 ? 8 * length(shaded.size()) : dot(abs(axes[row]), shaded.size());
    const Point scaled = ((row == 2 ? 1 : 1.96) / width) * axes[row];
    for (int axis = 0; axis < 3; ++axis)
      view.to_shadow[axis][row] = static_cast<float>(scaled[axis]);
    view.to_shadow[3][row] =
        static_cast<float>((row == 2 ? 0.5 : 0) - dot(scaled, shaded.center()));
  }
  view.shadow_texel = static_cast<float>(length(shaded.size()) / side);
}

}  // namespace shoal::core::render
