#pragma once

#include <cstddef>

#include "model/frame.hpp"

namespace shoal::core {

/// The order of a swarm at one moment. All are 0 where there are too few agents to tell.
struct Measurements {
  double polarization = 0;      ///< |mean heading|: 1 if all head the same way
  double rotation = 0;          ///< |mean of unit(p - centre) × heading|: 1 if all circle it
  double mean_speed = 0;        ///< m/s
  double nearest_distance = 0;  ///< m, the mean distance to the nearest other agent
};

/// What measuring takes beside the frame.
inline constexpr std::size_t kMeasureBytesPerAgent = 21;

Measurements measure(const Frame& frame, const Model& model, const Workers& workers);

}  // namespace shoal::core
