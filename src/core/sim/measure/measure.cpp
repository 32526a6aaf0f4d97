#include "core/sim/measure/measure.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/sim/measure/groups.hpp"
#include "core/sim/measure/nearest_distance.hpp"
#include "core/sim/measure/principal_axes.hpp"

namespace shoal::core {
namespace {

/// In mean nearest-neighbor distances. A uniform random cloud stays connected at this, even in 2D.
constexpr double kDefaultLinkFactor = 4;

std::set<Analysis> analyses_for(const Model& model, std::span<const std::string> names) {
  std::set<Analysis> analyses;
  std::vector<std::string> known;
  for_each_measurement(model, {}, [&](const char* name, double /*value*/, Analysis analysis) {
    known.emplace_back(name);
    if (names.empty() || std::ranges::count(names, known.back()) > 0) analyses.insert(analysis);
  });
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) > 0) continue;
    refuse("measure", "there is no measurement {}; {}", quote(name), suggest(name, known));
  }
  return analyses;
}

/// With a period, it is the direction of the mean of the values as points on a circle.
double attribute_mean(const Frame& frame, std::size_t attribute, const Model& model,
                      const std::vector<bool>& is_included) {
  const std::optional<double> period = model.attributes[attribute].period;
  const double radians = 2 * std::numbers::pi / period.value_or(1);
  Vec3d sums;
  for (std::size_t i = 0; i < frame.attributes[attribute].size(); ++i) {
    if (!is_included[frame.species[i]]) continue;
    const double value = frame.attributes[attribute][i];
    sums = sums + (period ? Vec3d(std::cos(radians * value), std::sin(radians * value), 1)
                          : Vec3d(value, 0, 1));
  }
  if (!period) return sums.x / std::max(sums.z, 1.0);
  return std::fmod(std::atan2(sums.y, sums.x) / radians + *period, *period);
}

void measure_shape(const PointTree& points, const Model& model, Measurements& result) {
  const double link = model.measure.link_distance.value_or(
      std::max(kDefaultLinkFactor * result.nearest_distance, kPositive.low));
  const Groups groups = find_groups(points, link, model.world);
  const auto [thinnest, middle, longest] = principal_axes(groups.largest, model.world.dimensions);
  result.groups = groups.count;
  result.largest_group = groups.largest.size();
  result.thickness = thinnest.length;
  result.width = middle.length;
  result.length = longest.length;
  if (model.world.dimensions == 3 && groups.largest.size() > 2) {
    result.tilt = std::acos(std::min(std::abs(thinnest.direction.y), 1.0)) * 180 / std::numbers::pi;
  }
}

}  // namespace

Measurements measure(const Frame& frame, const Model& model, const ThreadPool& workers,
                     std::span<const std::string> names) {
  const std::set<Analysis> analyses = analyses_for(model, names);
  std::vector<bool> is_included(model.species.size(), model.measure.species.empty());
  for (const SpeciesId species : model.measure.species) is_included[species] = true;
  std::vector<Vec3> points;
  points.reserve(frame.size());
  for (std::size_t i = 0; i < frame.size(); ++i) {
    if (is_included[frame.species[i]]) points.push_back(frame.position[i]);
  }
  if (points.empty()) return {};

  const World& world = model.world;
  // Headings that are stored only for drawing, or for a later behavior, must not count.
  const bool has_heading = !frame.heading.empty() && model.steers_by_heading(frame.time);
  MotionData::Law law;
  const bool has_rotation = analyses.contains(Analysis::kRotation);
  const Vec3d center = has_rotation ? centroid(points, world) : Vec3d();
  Vec3d headings;
  Vec3d turning;
  double speeds = 0;
  for (std::size_t i = 0; i < frame.size(); ++i) {
    if (!is_included[frame.species[i]]) continue;
    const Vec3d velocity = to_vec3d(frame.velocity[i]);
    const Vec3d heading =
        has_heading && law.is_zero(velocity) ? to_vec3d(frame.heading[i]) : law.unit(velocity);
    headings = headings + heading;
    speeds += length(velocity);
    if (!has_rotation) continue;
    const Vec3d outward = law.unit(world.minimum_image(to_vec3d(frame.position[i]) - center));
    turning = turning + cross(outward, heading);
  }
  const auto count = static_cast<double>(points.size());
  Measurements result{.agents = points.size(),
                      .polarization = length(headings) / count,
                      .rotation = length(turning) / count,
                      .mean_speed = speeds / count};
  result.by_species.resize(model.species.size());
  for (const SpeciesId species : frame.species)
    result.by_species[species] += is_included[species] ? 1 : 0;
  for (std::size_t k = 0; k < model.attributes.size() && analyses.contains(Analysis::kAttributes);
       ++k)
    result.attribute_means.push_back(attribute_mean(frame, k, model, is_included));
  if (*analyses.rbegin() < Analysis::kSpacing) return result;

  const PointTree tree(points, world.dimensions, workers);
  if (analyses.contains(Analysis::kSpacing) || !model.measure.link_distance) {
    result.nearest_distance = mean_nearest_distance(tree, world, workers);
  }
  if (analyses.contains(Analysis::kGroups)) measure_shape(tree, model, result);
  return result;
}

}  // namespace shoal::core
