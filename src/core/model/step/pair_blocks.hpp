#pragma once

#include <cstdint>
#include <vector>

#include "core/model/step/step_input.hpp"

namespace shoal::core {

/// Indexed by species: 1 for a member, else 0.
using SpeciesMask = std::vector<std::uint8_t>;
/// The number of agents of each species.
using SpeciesCounts = std::vector<std::size_t>;

/// Species with no agents are members of every mask, so they never make two masks differ.
SpeciesMask species_mask(const std::vector<SpeciesId>& species,
                         const SpeciesCounts& species_counts);
double population(const SpeciesMask& members, const SpeciesCounts& species_counts);

/// The species pairs of a behavior that share one neighbor search: those among `actors` and
/// `neighbors` whose radii lie in (min_radius, radius].
struct PairBlock {
  SpeciesMask actors;
  SpeciesMask neighbors;
  double min_radius = -1;
  double radius = 0;

  /// A field of the law's `Pair` at (row, column), or 0 if that pair's radius is out of range.
  [[nodiscard]] double pair_field(const LawData& law, std::size_t field, std::size_t row,
                                  std::size_t column) const;
};

PairBlock single_block(const ActiveBehavior& active, const SpeciesCounts& species_counts);

/// Moves the few pairs with a much larger radius into separate blocks, so that the rest do not
/// search that far. Actors whose long-range neighbors are the same species share a block.
std::vector<PairBlock> split_by_radius(const ActiveBehavior& active,
                                       const SpeciesCounts& species_counts);

/// The initial counts, plus each emitter's estimated peak.
SpeciesCounts expected_counts(const Model& model);

}  // namespace shoal::core
