#include "core/sim/measure/measure.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/sim/measure/axes.hpp"
#include "core/sim/measure/groups.hpp"
#include "core/sim/measure/nearest.hpp"

namespace shoal::core {
namespace {

/// In mean nearest-neighbor distances. A uniform random cloud stays connected at this, even in 2D.
constexpr double kUsualLink = 4;

void measure_shape(std::vector<Vec3> points, const Model& model, Measurements& found) {
  const double link = model.survey.link_distance.value_or(
      std::max(kUsualLink * found.nearest_distance, kPositive.low));
  const Groups groups = find_groups(std::move(points), link, model.world);
  const auto [thinnest, middle, longest] = axes_of(groups.largest, model.world);
  found.groups = groups.count;
  found.largest_group = groups.largest.size();
  found.thickness = thinnest.length;
  found.width = middle.length;
  found.length = longest.length;
  if (model.world.dimensions == 3 && groups.largest.size() > 2) {
    found.tilt = std::acos(std::min(std::abs(thinnest.way.y), 1.0)) * 180 / std::numbers::pi;
  }
}

}  // namespace

Measurements measure(const Frame& frame, const Model& model, const Workers& workers) {
  std::vector<bool> is_measured(model.species.size(), model.survey.species.empty());
  for (const SpeciesId species : model.survey.species) is_measured[species] = true;
  std::vector<Vec3> points;
  for (std::size_t i = 0; i < frame.size(); ++i) {
    if (is_measured[frame.species[i]]) points.push_back(frame.position[i]);
  }
  if (points.empty()) return {};

  const World& world = model.world;
  // Headings that are stored only for a later behavior must not affect earlier measurements.
  const bool has_heading = !frame.heading.empty() && model.needs_heading(frame.time);
  MotionData::Law law;
  const Point center = center_of(points, world);
  Point headings;
  Point turning;
  double speeds = 0;
  for (std::size_t i = 0; i < frame.size(); ++i) {
    if (!is_measured[frame.species[i]]) continue;
    const Point velocity = to_point(frame.velocity[i]);
    const Point heading = has_heading ? to_point(frame.heading[i]) : law.unit(velocity);
    const Point outward = law.unit(world.nearest_image(to_point(frame.position[i]) - center));
    headings = headings + heading;
    turning = turning + cross(outward, heading);
    speeds += length(velocity);
  }
  const auto count = static_cast<double>(points.size());
  Measurements found{.agents = points.size(),
                     .polarization = length(headings) / count,
                     .rotation = length(turning) / count,
                     .mean_speed = speeds / count,
                     .nearest_distance = mean_nearest_distance(points, world, workers)};
  measure_shape(std::move(points), model, found);
  return found;
}

}  // namespace shoal::core
