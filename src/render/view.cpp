#include "render/view.hpp"

#include <algorithm>
#include <glm/matrix.hpp>

namespace shoal::core::render {
namespace {

/// The species' limits if all have them, else the spread of the speeds in the frame.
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
  const double slack = 0.01 * range.high + 1e-20;  // so that equal speeds get one colour
  return {range.low - slack, range.high + slack};
}

}  // namespace

View view_of(const Shot& shot, const Frame& frame, const Model& model, ImageSize size) {
  const World& world = model.world;
  const double reach = length(world.size);
  View view{.eye = to_glm(shot.eye),
            .focal = static_cast<float>(shot.focal * size.height),
            .right = to_glm(shot.right),
            .time = static_cast<float>(frame.time / model.timing.speed),
            .up = to_glm(shot.up),
            .reach = static_cast<float>(reach),
            .forward = to_glm(shot.forward),
            .box_low = to_glm(world.low),
            .has_edges = world.boundary == Boundary::kOpen ? 0.0F : 1.0F,
            .box_high = to_glm(world.high),
            .wraps = world.boundary == Boundary::kWrap ? 1.0F : 0.0F,
            .pixels = {size.width, size.height},
            .speeds = speeds_of(frame, model)};

  // Depth is the near distance over the distance, which floats hold evenly to the horizon.
  const double near = std::clamp(0.01 * shot.distance, 1e-6 * reach, 1e-3 * reach);
  const bool is_flat = world.dimensions == 2;
  view.to_clip = transpose(mat4(vec4(view.right * (2 * view.focal / view.pixels.x), 0),
                                vec4(view.up * (-2 * view.focal / view.pixels.y), 0),
                                is_flat ? vec4(0, 0, 0.1 / reach, 0.75) : vec4(0, 0, 0, near),
                                is_flat ? vec4(0, 0, 0, 1) : vec4(view.forward, 0)));
  return view;
}

}  // namespace shoal::core::render
