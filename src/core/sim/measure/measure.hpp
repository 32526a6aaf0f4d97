#pragma once

#include <cstddef>

#include "core/model/state/frame.hpp"

namespace shoal::core {

/// The order and the shape of a swarm at one moment. All are 0 where there are too few agents to
/// tell.
struct Measurements {
  std::size_t agents = 0;
  double polarization = 0;      ///< |mean heading|: 1 if all head the same way
  double rotation = 0;          ///< |mean of unit(p - center) × heading|: 1 if all circle it
  double mean_speed = 0;        ///< m/s
  double nearest_distance = 0;  ///< m, the mean distance to the nearest other agent
  std::size_t groups = 0;
  std::size_t largest_group = 0;
  double thickness = 0;  ///< m. These are the three axes of the largest group
  double width = 0;
  double length = 0;
  double tilt = 0;  ///< degrees between the thinnest and the vertical
};

/// Calls `visit(name, value)` on each, in the order of a table's columns.
template <class Visit>
void for_each_measurement(const Measurements& found, const Visit& visit) {
  visit("agents", found.agents);
  visit("polarization", found.polarization);
  visit("rotation", found.rotation);
  visit("mean_speed", found.mean_speed);
  visit("nearest_distance", found.nearest_distance);
  visit("groups", found.groups);
  visit("largest_group", found.largest_group);
  visit("thickness", found.thickness);
  visit("width", found.width);
  visit("length", found.length);
  visit("tilt", found.tilt);
}

/// What measuring takes beside the frame.
inline constexpr std::size_t kMeasureBytesPerAgent = 130;

Measurements measure(const Frame& frame, const Model& model, const Workers& workers);

}  // namespace shoal::core
