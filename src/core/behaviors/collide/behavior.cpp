#include <algorithm>

#include "core/behaviors/behavior.hpp"

namespace shoal::core::scalar {
#define SHOAL_LAW_NAME CollideLaw
#define SHOAL_LAW_FILE "core/behaviors/collide/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace shoal::core::scalar

namespace shoal::core::behaviors::collide {
namespace {

using Law = scalar::CollideLaw<3>;
constexpr Law kLaw;

/// A neighbor that does not give way counts as this many, so that it prevails in a crowd.
constexpr double kFirmContacts = 16;

struct CollideKeys : PairKeys {
  CollideKeys() : PairKeys(0, "all") {}

  Key margin = add({.name = "margin",
                    .default_value = 0.15,
                    .bounds = {0, 10},
                    .help = "The gap that bodies keep, as a fraction of their radii. It takes up "
                            "the pressure of a crowd."});
};

LawData prepare(const Table& table, const PrepareContext& context) {
  const double scale = 1 + table.number(keys_of<CollideKeys>().margin);
  const Matrix zeros(context.species.size(), context.neighbor_species_count);
  LawData law{.guides = kGuidesContacts,
              .radii = zeros,
              .pair_fields = std::vector(4, zeros),
              .gain_key = "margin"};
  for (std::size_t column = 0; column < zeros.columns(); ++column) {
    const SpeciesInfo& other = context.neighbors[column];
    if (other.radius.high > other.radius.low) law.options = kLaw.VARIED;
    const bool is_firm =
        other.is_hero || std::ranges::count(context.species, other.name, &SpeciesInfo::name) == 0;
    for (std::size_t row = 0; row < zeros.rows(); ++row) {
      const SpeciesInfo& self = context.species[row];
      law.radii(row, column) = kLaw.LOOK_AHEAD * scale * (self.radius.high + other.radius.high);
      const std::vector<double> fields = flatten_fields(
          Law::Pair{.radius = other.radius.low,
                    .radius_width = other.radius.high - other.radius.low,
                    .share = is_firm ? std::sqrt(kFirmContacts)
                                     : other.min_mass / (self.min_mass + other.min_mass),
                    .contacts = is_firm ? kFirmContacts : 1});
      for (std::size_t k = 0; k < fields.size(); ++k) law.pair_fields[k](row, column) = fields[k];
    }
  }
  const auto half = [](std::uint32_t word, unsigned shift) {
    return 1.0 * (word >> shift & 0xFFFFU);
  };
  const RandomKey key = context.params_key;
  law.constants =
      flatten_fields(Law::Constants{scale, context.dt, half(key.first, 16), half(key.first, 0),
                                    half(key.second, 16), half(key.second, 0)});
  return law;
}

}  // namespace

BehaviorType collide_type() {
  return {
      .name = "collide",
      .summary = "Keeps bodies from overlapping. Those that it does not act on do not give way.",
      .kind = LawKind::kPairs,
      .schema = &keys_of<CollideKeys>(),
      .prepare = prepare,
      .sees_all_species = true};
}

}  // namespace shoal::core::behaviors::collide
