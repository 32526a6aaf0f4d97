#include "cli/explore/fitness.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/math/portable_math.hpp"

namespace shoal::cli {
namespace {

Frame run_to_step(std::int64_t step, Simulation& simulation) {
  simulation.run(step - simulation.state_info().step);
  return simulation.clock().frame();
}

/// Hill function: rises from 0 toward 1, and is 0.5 at `half`.
double saturating(double x, double half) { return x > 0 ? x * x / (x * x + half * half) : 0; }

double fraction_kept(double before, double after) { return after < before ? after / before : 1; }

/// Each feature is scaled so that a difference of 1 is just visible.
std::array<double, Niche().size()> feature_vector(const WorldSample& sample) {
  const PatternDescriptor& descriptor = sample.descriptor;
  return {descriptor.coverage / 0.15, descriptor.mixing / 0.2, descriptor.elongation / 0.12,
          descriptor.fractal_dimension / 0.35, portable::log(sample.travel + kMinTravel) / 1.5};
}

}  // namespace

WorldSample run_and_sample(std::int64_t step, Simulation& simulation, double mean_radius) {
  const Frame earlier = run_to_step(step - kTravelSteps, simulation);
  const Frame later = run_to_step(step, simulation);
  return {describe_pattern(later, simulation.model(), mean_radius),
          mean_travel(earlier, later, simulation.model().world) / mean_radius};
}

Fitness::Fitness(const WorldSample& early, WorldSample late)
    : structure(saturating(late.descriptor.crowding, 0.6) *
                saturating(late.descriptor.coverage, 0.2) *
                (1 - saturating(late.descriptor.packing, kTightPacking))),
      motion(saturating(late.travel, 2 * kMinTravel)),
      persistence(fraction_kept(early.travel, late.travel) *
                  fraction_kept(early.descriptor.coverage, late.descriptor.coverage) *
                  fraction_kept(1 + late.descriptor.packing, 1 + early.descriptor.packing)),
      sample(std::move(late)) {}

double feature_distance(const WorldSample& a, const WorldSample& b) {
  const auto first = feature_vector(a);
  const auto second = feature_vector(b);
  double squares = 0;
  for (std::size_t k = 0; k < first.size(); ++k)
    squares += (first[k] - second[k]) * (first[k] - second[k]);
  // Also compare which species cluster and which fill the space between.
  const std::vector<double>& colors = a.descriptor.crowding_by_species;
  for (std::size_t s = 0; s < colors.size(); ++s) {
    const double gap = colors[s] - b.descriptor.crowding_by_species[s];
    squares += gap * gap / static_cast<double>(colors.size());
  }
  return std::sqrt(squares);
}

Niche niche_of(const WorldSample& sample) {
  Niche niche;
  std::ranges::transform(feature_vector(sample), niche.begin(),
                         [](double feature) { return static_cast<int>(std::floor(feature)); });
  return niche;
}

}  // namespace shoal::cli
