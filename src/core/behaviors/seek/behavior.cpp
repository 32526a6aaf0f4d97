#include <algorithm>

#include "core/behaviors/steering.hpp"

namespace shoal::core::scalar {
#define SHOAL_LAW_NAME SeekLaw
#define SHOAL_LAW_FILE "core/behaviors/seek/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace shoal::core::scalar

namespace shoal::core::behaviors::seek {
namespace {

using Law = scalar::SeekLaw<3>;
constexpr Law kLaw;

struct FleeKeys : SteeringKeys<BehaviorKeys> {
  Key target = add({.name = "target",
                    .kinds = kVector | kTarget | kNames,
                    .default_value = Value(Vec3d(), 3),
                    .unit = "m",
                    .help = "A point, a `[[target]]`, or species, of which the nearest agent "
                            "counts."});
  Key radius = add({.name = "radius",
                    .default_text = "any distance",
                    .bounds = kPositive,
                    .unit = "m",
                    .help = "Only agents that are this near to it react."});
  Key weight = add_weight(2);
};

struct SeekKeys : FleeKeys {
  Key catch_radius =
      add({.name = "catch_radius",
           .default_text = "none",
           .bounds = kNotNegative,
           .unit = "m",
           .help = "An agent of the `target` species dies if it passes this near to a "
                   "seeker, center to center, with no obstacle between."});
};

template <int kSense>
LawData prepare(const Table& table, const PrepareContext& context) {
  const auto& keys = keys_of<FleeKeys>();
  const bool is_species = context.neighbor_species_count > 0;
  const double radius = table.number_or(keys.radius, kAnyDistance);
  const Law::Constants constants{
      .target = is_species ? Vec3d() : context.position(table, keys.target),
      .period = period_of<Law>(context),
      .radius_squared = radius * radius,
      .sense = kSense,
      .weight = table.number(keys.weight),
      .steering = make_steering<Law>(table, keys, context)};
  return {.options = is_species ? kLaw.NEAREST : 0,
          .constants = flatten_fields(constants),
          .radii = Matrix(context.species.size(), context.neighbor_species_count, radius),
          .enough_neighbors = 1,
          .gain_key = "weight"};
}

LawData prepare_prey(const Table& table, const PrepareContext& context) {
  const Key key = keys_of<SeekKeys>().catch_radius;
  if (context.species.empty()) {
    table.reject(key, "has no prey to catch; remove it, or name a species as the \"target\"");
  }
  const double radius = table.number(key);
  // Without speed limits, a seeker could come from any distance in one step.
  constexpr int kSeekersWithoutLimits = 8;
  const double prey_speed =
      std::ranges::max(context.species, {}, &SpeciesInfo::max_speed).max_speed;
  const double reach =
      std::min(radius + (prey_speed + context.max_neighbor_speed) * context.dt, kAnyDistance);
  return {.options = kLaw.CAUGHT,
          .constants = flatten_fields(Law::Constants{.radius_squared = reach * reach,
                                                     .catch_radius_squared = radius * radius,
                                                     .dt = context.dt}),
          .radii = Matrix(context.species.size(), context.neighbor_species_count, reach),
          .enough_neighbors = reach < kAnyDistance ? 0 : kSeekersWithoutLimits,
          .gain_key = "weight"};
}

}  // namespace

BehaviorType seek_type() {
  return {.name = "seek",
          .summary = "Steers towards a target, or chases the nearest prey and catches it.",
          .kind = LawKind::kPairs,
          .schema = &keys_of<SeekKeys>(),
          .prepare = prepare<1>,
          .neighbor_key = "target",
          .response_key = "catch_radius",
          .prepare_response = prepare_prey};
}

BehaviorType flee_type() {
  return {.name = "flee",
          .summary = "Steers away from a target.",
          .kind = LawKind::kPairs,
          .schema = &keys_of<FleeKeys>(),
          .prepare = prepare<-1>,
          .neighbor_key = "target"};
}

}  // namespace shoal::core::behaviors::seek
