#include "core/model/step/pair_blocks.hpp"

#include <algorithm>
#include <map>

namespace shoal::core {
namespace {

/// The smallest radius that covers 15/16 of the behavior's agent pairs.
double common_radius(const ActiveBehavior& active, const SpeciesCounts& species_counts) {
  const Behavior& behavior = *active.behavior;
  std::map<double, double> pairs_by_radius;
  double all_pairs = 0;
  for (std::size_t row = 0; row < behavior.actors.size(); ++row) {
    for (std::size_t column = 0; column < behavior.neighbors.size(); ++column) {
      const double radius = active.law->radii(row, column);
      const auto pairs = static_cast<double>(species_counts[behavior.actors[row]] *
                                             species_counts[behavior.neighbors[column]]);
      pairs_by_radius[radius] += pairs;
      all_pairs += pairs;
    }
  }
  double covered = 0;
  for (const auto& [radius, pairs] : pairs_by_radius) {
    covered += pairs;
    if (covered >= all_pairs * 15 / 16) return radius;
  }
  return 0;
}

void merge(const PairBlock& from, PairBlock& into) {
  std::ranges::transform(from.actors, into.actors, into.actors.begin(), std::bit_or<>());
  std::ranges::transform(from.neighbors, into.neighbors, into.neighbors.begin(), std::bit_or<>());
  into.radius = std::max(from.radius, into.radius);
}

}  // namespace

SpeciesMask species_mask(const std::vector<SpeciesId>& species,
                         const SpeciesCounts& species_counts) {
  SpeciesMask members(species_counts.size());
  for (std::size_t s = 0; s < species_counts.size(); ++s)
    members[s] = species_counts[s] == 0 ? 1 : 0;
  for (const SpeciesId s : species) members[s] = 1;
  return members;
}

double population(const SpeciesMask& members, const SpeciesCounts& species_counts) {
  std::size_t total = 0;
  for (std::size_t s = 0; s < members.size(); ++s) total += members[s] * species_counts[s];
  return static_cast<double>(total);
}

double PairBlock::pair_field(const LawData& law, std::size_t field, std::size_t row,
                             std::size_t column) const {
  const double candidate = law.radii(row, column);
  return candidate > min_radius && candidate <= radius ? law.pair_fields[field](row, column) : 0.0;
}

PairBlock single_block(const ActiveBehavior& active, const SpeciesCounts& species_counts) {
  return {.actors = species_mask(active.behavior->actors, species_counts),
          .neighbors = species_mask(active.behavior->neighbors, species_counts),
          .radius = active.law->max_radius()};
}

std::vector<PairBlock> split_by_radius(const ActiveBehavior& active,
                                       const SpeciesCounts& species_counts) {
  const Behavior& behavior = *active.behavior;
  const double limit = 2 * common_radius(active, species_counts);
  PairBlock near{species_mask({}, species_counts),
                 species_mask(behavior.neighbors, species_counts)};
  std::vector<PairBlock> far;
  for (std::size_t row = 0; row < behavior.actors.size(); ++row) {
    PairBlock candidate{species_mask({}, species_counts), species_mask({}, species_counts), limit};
    for (std::size_t column = 0; column < behavior.neighbors.size(); ++column) {
      if (species_counts[behavior.actors[row]] * species_counts[behavior.neighbors[column]] == 0)
        continue;
      const double radius = active.law->radii(row, column);
      PairBlock& block = radius <= limit ? near : candidate;
      block.radius = std::max(block.radius, radius);
      block.actors[behavior.actors[row]] = 1;
      block.neighbors[behavior.neighbors[column]] = 1;
    }
    if (candidate.radius == 0) continue;
    const auto found = std::ranges::find(far, candidate.neighbors, &PairBlock::neighbors);
    merge(candidate, found != far.end() ? *found : far.emplace_back(candidate));
  }
  constexpr std::size_t kMaxFarBlocks = 4;  // each may need its own cell list
  for (; far.size() > kMaxFarBlocks; far.pop_back()) merge(far.back(), far[kMaxFarBlocks - 1]);
  far.insert(far.begin(), near);
  return far;
}

SpeciesCounts expected_counts(const Model& model) {
  SpeciesCounts counts;
  for (const Species& species : model.species) counts.push_back(species.count);
  for (const Emitter& emitter : model.emitters) {
    const auto per_species = static_cast<std::size_t>(emitter.peak_alive) / emitter.species.size();
    for (const SpeciesId species : emitter.species) counts[species] += per_species;
  }
  return counts;
}

}  // namespace shoal::core
