#include "engine/measure.hpp"

#include <cmath>
#include <numbers>

#include "engine/nearest.hpp"

namespace shoal::core {
namespace {

/// The mean position. In a wrapping world each axis is a circle, and has a circular mean.
Point center_of(const Frame& frame, const World& world) {
  Point center;
  if (world.boundary != Boundary::kWrap) {
    for (const Vec3 position : frame.position) center = center + to_point(position);
    return (1 / static_cast<double>(frame.size())) * center;
  }
  for (int axis = 0; axis < world.dimensions; ++axis) {
    const double radians_per_metre = 2 * std::numbers::pi / world.size[axis];
    double sines = 0;
    double cosines = 0;
    for (const Vec3 position : frame.position) {
      sines += std::sin(radians_per_metre * to_point(position)[axis]);
      cosines += std::cos(radians_per_metre * to_point(position)[axis]);
    }
    center[axis] = std::atan2(sines, cosines) / radians_per_metre;
  }
  return center;
}

}  // namespace

Measurements measure(const Frame& frame, const Model& model, const Workers& workers) {
  if (frame.size() == 0) return {};
  const World& world = model.world;
  // Headings that are kept for a later behaviour must not change what is measured before it.
  const bool has_heading = !frame.heading.empty() && model.needs_heading(frame.time);
  MotionData::Law law;
  const Point center = center_of(frame, world);
  Point headings;
  Point turning;
  double speeds = 0;
  for (std::size_t i = 0; i < frame.size(); ++i) {
    const Point velocity = to_point(frame.velocity[i]);
    const Point heading = has_heading ? to_point(frame.heading[i]) : law.unit(velocity);
    const Point outward = law.unit(world.nearest_image(to_point(frame.position[i]) - center));
    headings = headings + heading;
    turning = turning + cross(outward, heading);
    speeds += length(velocity);
  }
  const auto count = static_cast<double>(frame.size());
  return {.polarization = length(headings) / count,
          .rotation = length(turning) / count,
          .mean_speed = speeds / count,
          .nearest_distance = mean_nearest_distance(frame.position, world, workers)};
}

}  // namespace shoal::core
