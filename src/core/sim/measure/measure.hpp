#pragma once

#include <cstddef>

#include <span>
#include <string>

#include "core/model/compile/compile_attributes.hpp"
#include "core/model/state/frame.hpp"

namespace shoal::core {

/// Order parameters and shape of a swarm at one instant. A value is 0 if there are too few agents
/// to define it.
struct Measurements {
  std::size_t agents = 0;
  double polarization = 0;      ///< |mean heading|: 1 if all head the same way
  double rotation = 0;          ///< |mean of unit(p - center) × heading|: 1 if all circle it
  double mean_speed = 0;        ///< m/s
  double nearest_distance = 0;  ///< m, mean nearest-neighbor distance
  std::size_t groups = 0;
  std::size_t largest_group = 0;
  double thickness = 0;  ///< m; with width and length, the principal axes of the largest group
  double width = 0;
  double length = 0;
  double tilt = 0;  ///< degrees between the shortest axis and the vertical
  std::vector<std::size_t> by_species;
  std::vector<double> attribute_means;
};

/// The computations that the measurements come from, the cheapest first.
enum class Analysis { kMotion, kAttributes, kRotation, kSpacing, kGroups };

/// Calls `visit(name, value, analysis)` on each measurement, in the order of the CSV columns.
template <class Visit>
void for_each_measurement(const Model& model, const Measurements& result, const Visit& visit) {
  visit("agents", result.agents, Analysis::kMotion);
  visit("polarization", result.polarization, Analysis::kMotion);
  visit("rotation", result.rotation, Analysis::kRotation);
  visit("mean_speed", result.mean_speed, Analysis::kMotion);
  visit("nearest_distance", result.nearest_distance, Analysis::kSpacing);
  visit("groups", result.groups, Analysis::kGroups);
  visit("largest_group", result.largest_group, Analysis::kGroups);
  visit("thickness", result.thickness, Analysis::kGroups);
  visit("width", result.width, Analysis::kGroups);
  visit("length", result.length, Analysis::kGroups);
  visit("tilt", result.tilt, Analysis::kGroups);
  const auto entry = [](const auto& list, std::size_t k) { return k < list.size() ? list[k] : 0; };
  for (std::size_t s = 0; s < model.species.size() && model.species.size() > 1; ++s) {
    if (!model.measure.includes(s)) continue;
    const std::string name = std::string(kSpeciesCountPrefix) + model.species[s].name;
    visit(name.c_str(), entry(result.by_species, s), Analysis::kMotion);
  }
  for (std::size_t k = 0; k < model.attributes.size(); ++k)
    visit(model.attributes[k].name.c_str(), entry(result.attribute_means, k),
          Analysis::kAttributes);
}

/// A frame stands for the last whole step at or before it. Of those that share one, the first does.
inline bool is_measured(const Timing& timing, std::int64_t frame) {
  return frame == 0 || timing.step_of_frame(frame) != timing.step_of_frame(frame - 1);
}

/// Working memory, in addition to the frame.
inline constexpr std::size_t kMeasureBytesPerAgent = 130;

/// Computes the measurements with these names, or all if there are none. The others may be left at
/// 0. Throws InputError for an unknown name.
Measurements measure(const Frame& frame, const Model& model, const ThreadPool& workers,
                     std::span<const std::string> names = {});

}  // namespace shoal::core
