#pragma once

#include <vector>

#include "core/model/state/frame.hpp"
#include "layers.hpp"

namespace shoal::cli {

/// Spatial statistics of one frame, from the neighborhoods of a sample of its agents. At a fixed
/// density, none depends on the size of the world.
struct PatternDescriptor {
  /// Log ratio of the same-species neighbors near an agent to those expected in a uniform gas.
  double crowding = 0;
  std::vector<double> crowding_by_species;
  double mixing = 0;             ///< fraction of the closest neighbors that are of other species
  double elongation = 0;         ///< 0 in round clusters and in a gas, 1 along threads
  double fractal_dimension = 0;  ///< 0 in specks, 1 along threads, 2 in sheets
  double packing = 0;            ///< neighbor count relative to that in a dense gas
  double coverage = 0;  ///< fraction of the world that is near an agent: 1 in a uniform gas
};

/// `mean_radius` is the mean interaction radius of the rules.
PatternDescriptor describe_pattern(const Frame& frame, const Model& model, double mean_radius);

/// Mean displacement of the agents that are in both frames, after subtracting their common drift.
double mean_travel(const Frame& earlier, const Frame& later, const World& world);

}  // namespace shoal::cli
