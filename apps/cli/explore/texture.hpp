#pragma once

#include <vector>

#include "core/model/state/frame.hpp"

namespace shoal::core {

/// How a still of a world looks, from the surroundings of a sample of its agents. None of it
/// depends on the size of the world, at one density.
struct Texture {
  /// The logarithm of how many more of its own species are near an agent than in an even gas.
  double crowding = 0;
  std::vector<double> crowding_by_species;
  double mixing = 0;      ///< the share of its closest neighbors that are of other species
  double elongation = 0;  ///< 0 in round bodies and in a gas, and 1 along threads
  double bulk = 0;        ///< as a dimension: 0 in specks, 1 along threads and 2 in sheets
  double packing = 0;     ///< how many times as many are in reach of an agent as in a dense gas
  double coverage = 0;    ///< how much of the world is near an agent: 1 in an even gas
};

/// `reach` is the radius of the rules.
Texture texture_of(const Frame& frame, const Model& model, double reach);

/// How far the agents that are in both frames have gone, on average, against the drift of all.
double travel_between(const Frame& earlier, const Frame& later, const World& world);

}  // namespace shoal::core
