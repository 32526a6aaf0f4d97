#pragma once

#include <cstddef>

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
};

/// Calls `visit(name, value)` on each measurement, in the order of the CSV columns.
template <class Visit>
void for_each_measurement(const Measurements& result, const Visit& visit) {
  visit("agents", result.agents);
  visit("polarization", result.polarization);
  visit("rotation", result.rotation);
  visit("mean_speed", result.mean_speed);
  visit("nearest_distance", result.nearest_distance);
  visit("groups", result.groups);
  visit("largest_group", result.largest_group);
  visit("thickness", result.thickness);
  visit("width", result.width);
  visit("length", result.length);
  visit("tilt", result.tilt);
}

/// A frame stands for the last whole step at or before it. Of those that share one, the first does.
inline bool is_measured(const Timing& timing, std::int64_t frame) {
  return frame == 0 || timing.step_of_frame(frame) != timing.step_of_frame(frame - 1);
}

/// Working memory, in addition to the frame.
inline constexpr std::size_t kMeasureBytesPerAgent = 130;

Measurements measure(const Frame& frame, const Model& model, const ThreadPool& workers);

}  // namespace shoal::core
