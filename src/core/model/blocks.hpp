#pragma once

#include <cstdint>
#include <vector>

#include "core/model/state/cue.hpp"

namespace shoal::core {

/// Has a 1 for each species that belongs, and a 0 for each that does not.
using SpeciesSet = std::vector<std::uint8_t>;
/// How many agents each species has.
using Census = std::vector<std::size_t>;

/// Species with no agents belong to every set, so that they never tell two sets apart.
SpeciesSet set_of(const std::vector<SpeciesId>& species, const Census& census);
double population(const SpeciesSet& set, const Census& census);

/// The pairs of a behavior, among some of its species, whose radii lie in (above, radius].
struct PairBlock {
  SpeciesSet actors;
  SpeciesSet neighbors;
  double above = -1;
  double radius = 0;

  /// A field of the law's `Pair` for a row and a column, which is 0 unless that pair is in here.
  [[nodiscard]] double pair_field(const LawData& law, std::size_t field, std::size_t row,
                                  std::size_t column) const;
};

PairBlock whole_block(const Act& act, const Census& census);

/// A few pairs with a far longer radius than the rest get blocks of their own, so that the rest do
/// not search that far. Actors that reach for the same species share one.
std::vector<PairBlock> split_by_radius(const Act& act, const Census& census);

/// What the species start with, and the most that the emitters add.
Census expected_census(const Model& model);

}  // namespace shoal::core
