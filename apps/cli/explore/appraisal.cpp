#include "cli/explore/appraisal.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/math/math.hpp"
#include "core/sim/showing.hpp"

namespace shoal::core {
namespace {

Frame agents_at(std::int64_t step, Simulation& simulation) {
  simulation.run(step - simulation.tally().step);
  Frame frame;
  keep_agents(simulation, frame);
  return frame;
}

/// Hill function: rises from 0 toward 1, and is 0.5 at `half`.
double saturating(double x, double half) { return x > 0 ? x * x / (x * x + half * half) : 0; }

double share_kept(double before, double after) { return after < before ? after / before : 1; }

/// Each feature is scaled so that a difference of 1 is just visible.
std::array<double, Niche().size()> traits_of(const Glimpse& look) {
  const Texture& texture = look.texture;
  return {texture.coverage / 0.15, texture.mixing / 0.2, texture.elongation / 0.12,
          texture.bulk / 0.35, portable::log(look.travel + kLeastTravel) / 1.5};
}

}  // namespace

Glimpse glimpse_at(std::int64_t step, Simulation& simulation, double reach) {
  const Frame earlier = agents_at(step - kTravelSteps, simulation);
  const Frame later = agents_at(step, simulation);
  return {texture_of(later, simulation.model(), reach),
          travel_between(earlier, later, simulation.model().world) / reach};
}

Appraisal::Appraisal(const Glimpse& early, Glimpse late)
    : structure(saturating(late.texture.crowding, 0.6) * saturating(late.texture.coverage, 0.2) *
                (1 - saturating(late.texture.packing, kTightPacking))),
      motion(saturating(late.travel, 2 * kLeastTravel)),
      persistence(share_kept(early.travel, late.travel) *
                  share_kept(early.texture.coverage, late.texture.coverage) *
                  share_kept(1 + late.texture.packing, 1 + early.texture.packing)),
      look(std::move(late)) {}

double difference(const Glimpse& a, const Glimpse& b) {
  const auto first = traits_of(a);
  const auto second = traits_of(b);
  double squares = 0;
  for (std::size_t k = 0; k < first.size(); ++k)
    squares += (first[k] - second[k]) * (first[k] - second[k]);
  // Also compare which species cluster and which fill the space between.
  const std::vector<double>& colors = a.texture.crowding_by_species;
  for (std::size_t s = 0; s < colors.size(); ++s) {
    const double gap = colors[s] - b.texture.crowding_by_species[s];
    squares += gap * gap / static_cast<double>(colors.size());
  }
  return std::sqrt(squares);
}

Niche niche_of(const Glimpse& look) {
  Niche niche;
  std::ranges::transform(traits_of(look), niche.begin(),
                         [](double trait) { return static_cast<int>(std::floor(trait)); });
  return niche;
}

}  // namespace shoal::core
