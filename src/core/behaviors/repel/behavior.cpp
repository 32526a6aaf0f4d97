#include "core/behaviors/behavior.hpp"
#include <algorithm>
#include <cmath>

namespace shoal::core::scalar {
#define SHOAL_LAW_NAME RepelLaw
#define SHOAL_LAW_FILE "core/behaviors/repel/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace shoal::core::scalar

namespace shoal::core::behaviors::repel {
namespace {

using Law = scalar::RepelLaw<3>;
constexpr Law kLaw;

/// Keeps the summed weight of 300 million coincident agents within float range.
constexpr double kMinSofteningSquared = 1e-20;
/// No two agents get this far apart.
constexpr double kUnlimitedRadius = 1e18;

struct RepelKeys : PairKeys {
  Key strength = add({.name = "strength",
                      .default_value = 1,
                      .help = "The force between two agents 1 m apart. Negative attracts."});
  Key power = add({.name = "power",
                   .default_value = 2,
                   .bounds = {0, 8},
                   .help = "The force falls as this power of the distance. 1 and 2 are the "
                           "fastest."});
  Key softening = add({.name = "softening",
                       .default_value = 0,
                       .bounds = kNotNegative,
                       .unit = "m",
                       .help = "The force fades within about this distance."});
  Key radius = add({.name = "radius",
                    .default_text = "none: every pair counts",
                    .bounds = kPositive,
                    .unit = "m",
                    .help = "Only neighbors nearer than this count, and the sum is exact."});
  Key tolerance = add({.name = "tolerance",
                       .default_value = 0.001,
                       .bounds = kFraction,
                       .help = "The allowed RMS error, as a fraction of the RMS force. 0 asks "
                               "for the direct sum."});
};

/// The distance at which the lightest pair would swing through 0.7 radians in one step, were it
/// held by a spring as stiff as the force.
double core_radius(double strength, double power, const PrepareContext& context) {
  double mobility = 0;
  for (const SpeciesInfo& species : context.species) {
    mobility =
        std::max(mobility, Law().impulse_time(species.min_drag, context.dt) / species.min_mass);
  }
  const double volume = 4 * std::abs(strength) * context.dt * mobility;
  return volume > 0 ? std::min(portable::exp(portable::log(volume) / (power + 1)), 1e15) : 0;
}

LawData prepare(const Table& table, const PrepareContext& context) {
  const auto& keys = keys_of<RepelKeys>();
  if (context.wraps && !table.is_set(keys.radius)) {
    table.reject(keys.radius,
                 "is needed in a wrapping world; set it, or choose another \"world.boundary\"");
  }
  const double power = table.number(keys.power);
  const double softening = table.number(keys.softening);
  const double radius = table.number_or(keys.radius, kUnlimitedRadius);
  const double core = core_radius(table.number(keys.strength), power, context);
  const Law::Constants constants{.strength = table.number(keys.strength),
                                 .softening_squared = softening * softening + kMinSofteningSquared,
                                 .core_radius = core > softening ? core : 0,
                                 .radius_squared = radius * radius,
                                 .order = (power + 1) / 2};
  LawData law{.options = power == 2 ? 0 : (power == 1 ? kLaw.FIRST_POWER : kLaw.ANY_POWER),
              .constants = flatten_fields(constants),
              .radii = Matrix(context.species.size(), context.neighbor_species_count, radius),
              .gain_key = "strength"};
  if (!table.is_set(keys.radius) && !table.is_set(keys.neighbors)) {
    law.tolerance = table.number(keys.tolerance);
  } else if (table.is_set(keys.tolerance)) {
    law.warnings.push_back(table.message(
        keys.tolerance,
        "has no effect with a \"radius\" or \"neighbors\", which are exact; remove it"));
  }
  return law;
}

}  // namespace

BehaviorType repel_type() {
  return {.name = "repel",
          .summary = "Every agent pushes every other away, as like charges do.",
          .kind = LawKind::kLongRange,
          .schema = &keys_of<RepelKeys>(),
          .prepare = prepare,
          .is_central_force = true};
}

}  // namespace shoal::core::behaviors::repel
