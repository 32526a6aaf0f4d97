#pragma once

#include <cstdint>
#include <vector>

#include "core/model/state/cue.hpp"

namespace shoal::core {

/// Indexed by species: 1 for a member, else 0.
using SpeciesSet = std::vector<std::uint8_t>;
/// The number of agents of each species.
using Census = std::vector<std::size_t>;

/// Species with no agents are members of every mask, so they never make two masks differ.
SpeciesSet set_of(const std::vector<SpeciesId>& species, const Census& census);
double population(const SpeciesSet& set, const Census& census);

/// The species pairs of a behavior that share one neighbor search: those among `actors` and
/// `neighbors` whose radii lie in (min_radius, radius].
struct PairBlock {
  SpeciesSet actors;
  SpeciesSet neighbors;
  double above = -1;
  double radius = 0;

  /// A field of the law's `Pair` at (row, column), or 0 if that pair's radius is out of range.
  [[nodiscard]] double pair_field(const LawData& law, std::size_t field, std::size_t row,
                                  std::size_t column) const;
};

PairBlock whole_block(const Act& act, const Census& census);

/// Moves the few pairs with a much larger radius into separate blocks, so that the rest do not
/// search that far. Actors whose long-range neighbors are the same species share a block.
std::vector<PairBlock> split_by_radius(const Act& act, const Census& census);

/// The initial counts, plus each emitter's estimated peak.
Census expected_census(const Model& model);

}  // namespace shoal::core
