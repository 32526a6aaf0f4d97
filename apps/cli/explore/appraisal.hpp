#pragma once

#include <cstdint>

#include "core/sim/simulation.hpp"
#include "cli/explore/texture.hpp"

namespace shoal::core {

/// Measurements of a world at one step of its run.
struct Glimpse {
  Texture texture;
  double travel = 0;  ///< in mean radii, over the last `kTravelSteps`
};

inline constexpr std::int64_t kTravelSteps = 100;
/// Agents that travel less than this only jitter in place.
inline constexpr double kLeastTravel = 0.1;
/// Above this packing a world is collapsing into clumps, which are dull and slow to simulate.
inline constexpr double kTightPacking = 5;

/// Runs to `step`, which must be at least `kTravelSteps` ahead, and measures the world there.
Glimpse glimpse_at(std::int64_t step, Simulation& simulation, double reach);

/// How interesting a world is to watch. Each score is in [0, 1].
struct Appraisal {
  Appraisal() = default;
  Appraisal(const Glimpse& early, Glimpse late);

  [[nodiscard]] double quality() const { return structure * motion * persistence; }

  double structure = 0;    ///< neither a gas nor a few clumps
  double motion = 0;       ///< agents move relative to each other
  double persistence = 0;  ///< neither slowing down nor merging into one clump
  Glimpse look;
};

/// How different two worlds look. At a distance of 1 they are easy to tell apart.
double difference(const Glimpse& a, const Glimpse& b);

/// A cell of the coarse feature grid that `EliteArchive` is indexed by.
using Niche = std::array<int, 5>;
Niche niche_of(const Glimpse& look);

}  // namespace shoal::core
