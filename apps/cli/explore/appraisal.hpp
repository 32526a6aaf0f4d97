#pragma once

#include <cstdint>

#include "core/sim/simulation.hpp"
#include "cli/explore/texture.hpp"

namespace shoal::core {

/// A world at one point of its take.
struct Glimpse {
  Texture texture;
  double travel = 0;  ///< in reaches, over the last `kTravelSteps`
};

inline constexpr std::int64_t kTravelSteps = 100;
/// A world whose agents travel less than this only shivers.
inline constexpr double kLeastTravel = 0.1;
/// One that is packed this tightly is falling into lumps, which are dull and slow to step.
inline constexpr double kTightPacking = 5;

/// Runs on to this step, which is at least `kTravelSteps` ahead.
Glimpse glimpse_at(std::int64_t step, Simulation& simulation, double reach);

/// How much a world is worth watching. Each score is from 0 to 1.
struct Appraisal {
  Appraisal() = default;
  Appraisal(const Glimpse& early, Glimpse late);

  [[nodiscard]] double quality() const { return structure * motion * persistence; }

  double structure = 0;    ///< it is neither a gas nor a few lumps
  double motion = 0;       ///< its agents get somewhere
  double persistence = 0;  ///< it is neither slowing down nor merging into one lump
  Glimpse look;
};

/// How unlike two worlds look. Those that are 1 apart are easy to tell from each other.
double difference(const Glimpse& a, const Glimpse& b);

/// The cell of a coarse grid of looks that a world falls in.
using Niche = std::array<int, 5>;
Niche niche_of(const Glimpse& look);

}  // namespace shoal::core
