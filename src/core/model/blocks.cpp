#include "core/model/blocks.hpp"

#include <algorithm>
#include <map>

namespace shoal::core {
namespace {

/// The smallest radius that covers 15/16 of the behavior's agent pairs.
double common_radius(const Act& act, const Census& census) {
  const Behavior& behavior = *act.behavior;
  std::map<double, double> pairs_by_radius;
  double all_pairs = 0;
  for (std::size_t row = 0; row < behavior.actors.size(); ++row) {
    for (std::size_t column = 0; column < behavior.neighbors.size(); ++column) {
      const double radius = act.law->radii(row, column);
      const auto pairs =
          static_cast<double>(census[behavior.actors[row]] * census[behavior.neighbors[column]]);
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

SpeciesSet set_of(const std::vector<SpeciesId>& species, const Census& census) {
  SpeciesSet set(census.size());
  for (std::size_t s = 0; s < census.size(); ++s) set[s] = census[s] == 0 ? 1 : 0;
  for (const SpeciesId s : species) set[s] = 1;
  return set;
}

double population(const SpeciesSet& set, const Census& census) {
  std::size_t total = 0;
  for (std::size_t s = 0; s < set.size(); ++s) total += set[s] * census[s];
  return static_cast<double>(total);
}

double PairBlock::pair_field(const LawData& law, std::size_t field, std::size_t row,
                             std::size_t column) const {
  const double own = law.radii(row, column);
  return own > above && own <= radius ? law.pair_fields[field](row, column) : 0.0;
}

PairBlock whole_block(const Act& act, const Census& census) {
  return {.actors = set_of(act.behavior->actors, census),
          .neighbors = set_of(act.behavior->neighbors, census),
          .radius = act.law->longest_radius()};
}

std::vector<PairBlock> split_by_radius(const Act& act, const Census& census) {
  const Behavior& behavior = *act.behavior;
  const double limit = 2 * common_radius(act, census);
  PairBlock near{set_of({}, census), set_of(behavior.neighbors, census)};
  std::vector<PairBlock> far;
  for (std::size_t row = 0; row < behavior.actors.size(); ++row) {
    PairBlock own{set_of({}, census), set_of({}, census), limit};
    for (std::size_t column = 0; column < behavior.neighbors.size(); ++column) {
      if (census[behavior.actors[row]] * census[behavior.neighbors[column]] == 0) continue;
      const double radius = act.law->radii(row, column);
      PairBlock& block = radius <= limit ? near : own;
      block.radius = std::max(block.radius, radius);
      block.actors[behavior.actors[row]] = 1;
      block.neighbors[behavior.neighbors[column]] = 1;
    }
    if (own.radius == 0) continue;
    const auto found = std::ranges::find(far, own.neighbors, &PairBlock::neighbors);
    merge(own, found != far.end() ? *found : far.emplace_back(own));
  }
  constexpr std::size_t kMostFarBlocks = 4;  // each may need its own cell list
  for (; far.size() > kMostFarBlocks; far.pop_back()) merge(far.back(), far[kMostFarBlocks - 1]);
  far.insert(far.begin(), near);
  return far;
}

Census expected_census(const Model& model) {
  Census counts;
  for (const Species& species : model.species) counts.push_back(species.count);
  for (const Emitter& emitter : model.emitters) {
    const auto share = static_cast<std::size_t>(emitter.most_alive) / emitter.species.size();
    for (const SpeciesId species : emitter.species) counts[species] += share;
  }
  return counts;
}

}  // namespace shoal::core
