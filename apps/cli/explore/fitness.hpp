#pragma once

#include <cstdint>

#include "cli/explore/pattern_descriptor.hpp"
#include "core/sim/simulation.hpp"

namespace shoal::cli {

/// Measurements of a world at one step of its run.
struct WorldSample {
  PatternDescriptor descriptor;
  double travel = 0;  ///< in mean radii, over the last `kTravelSteps`
};

inline constexpr std::int64_t kTravelSteps = 100;
/// Agents that travel less than this only jitter in place.
inline constexpr double kMinTravel = 0.1;
/// Above this packing a world is collapsing into clumps, which are dull and slow to simulate.
inline constexpr double kTightPacking = 5;

/// Runs to `step`, which must be at least `kTravelSteps` ahead, and measures the world there.
WorldSample run_and_sample(std::int64_t step, Simulation& simulation, double mean_radius);

/// How interesting a world is to watch. Each score is in [0, 1].
struct Fitness {
  Fitness() = default;
  Fitness(const WorldSample& early, WorldSample late);

  [[nodiscard]] double quality() const { return structure * motion * persistence; }

  double structure = 0;    ///< neither a gas nor a few clumps
  double motion = 0;       ///< agents move relative to each other
  double persistence = 0;  ///< neither slowing down nor merging into one clump
  WorldSample sample;
};

/// How different two worlds look. At a distance of 1 they are easy to tell apart.
double feature_distance(const WorldSample& a, const WorldSample& b);

/// A cell of the coarse feature grid that `EliteArchive` is indexed by.
using Niche = std::array<int, 5>;
Niche niche_of(const WorldSample& sample);

}  // namespace shoal::cli
