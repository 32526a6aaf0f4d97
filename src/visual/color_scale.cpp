#include "visual/color_scale.hpp"

#include <numbers>

#include "visual/subject_tracker.hpp"

namespace shoal::visual {
namespace {

struct ColorMaps {
  using vec3 = Vec3d;  // NOLINT(readability-identifier-naming): as in GLSL
  static double saturate(double x) { return std::clamp(x, 0.0, 1.0); }
  static Vec3d mix(const Vec3d& a, const Vec3d& b, double t) { return a + t * (b - a); }
#include "visual/color_maps.inl"
};

/// The range of the speed color scale: the species' speed limits if all have them, or else the
/// frame's mean speed plus or minus two standard deviations.
Range speed_range(const Frame& frame, const Model& model) {
  Range range{HUGE_VAL, 0};
  for (const Species& species : model.species) {
    range = {std::min(range.low, species.min_speed.low),
             std::max(range.high, species.max_speed.high)};
  }
  if (range.high == kNoSpeedLimit && frame.size() > 0) {
    Vec3d sums;  // of 1, the speed and its square
    for (std::size_t i = 0; i < frame.size(); i += sampling_stride(frame.size())) {
      const double speed = length(to_vec3d(frame.velocity[i]));
      sums = sums + Vec3d(1, speed, speed * speed);
    }
    const double mean = sums.y / sums.x;
    const double spread = 2 * std::sqrt(std::max(sums.z / sums.x - mean * mean, 0.0));
    range = {std::max(mean - spread, 0.0), mean + spread};
  }
  const double slack = 0.01 * range.high + 1e-20;  // so that equal speeds get one color
  return {range.low - slack, range.high + slack};
}

}  // namespace

Range color_range(const Frame& frame, const Model& model, const LookConfig& look) {
  if (look.color_by == ColorBy::kCyclicAttribute)
    return {0, *model.attributes[look.color_attribute].period};
  if (look.color_range) return *look.color_range;
  if (look.color_by == ColorBy::kSpeed) return speed_range(frame, model);
  const std::vector<float>& values = frame.attributes[look.color_attribute];
  if (look.color_by != ColorBy::kAttribute || values.empty()) return {0, 1};
  const auto [low, high] = std::ranges::minmax(values);
  return {low, high};
}

Vec3d scaled_color(const Frame& frame, std::size_t i, const LookConfig& look, Range range,
                   int dimensions) {
  const Vec3d velocity = to_vec3d(frame.velocity[i]);
  const auto hue = [](double x, double y) {
    return ColorMaps().hue_of(static_cast<float>(x), static_cast<float>(y));
  };
  if (look.color_by == ColorBy::kHeading) {
    const Vec3d heading = (1 / std::max(length(velocity), 1e-20)) * velocity;
    return hue(heading.x, dimensions == 2 ? heading.y : heading.z);
  }
  const double value =
      look.colors_by_attribute() ? frame.attributes[look.color_attribute][i] : length(velocity);
  const double place =
      ColorMaps::saturate((value - range.low) / std::max(range.high - range.low, 1e-30));
  if (look.color_by != ColorBy::kCyclicAttribute)
    return ColorMaps().color_of_fraction(static_cast<float>(place));
  return hue(std::cos(2 * std::numbers::pi * place), std::sin(2 * std::numbers::pi * place));
}

}  // namespace shoal::visual
