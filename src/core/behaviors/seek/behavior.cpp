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
                    .kinds = kVector | kTarget | kNames | kObstacles,
                    .default_value = Value(Vec3d(), 3),
                    .unit = "m",
                    .help = "A point or a `[[target]]`; or species, of which the nearest agent "
                            "counts; or obstacles, of which the nearest point does."});
  Key radius = add({.name = "radius",
                    .default_text = "any distance",
                    .bounds = kPositive,
                    .unit = "m",
                    .help = "Only agents that are this near to it react."});
  Key weight = add_weight(2);
  Key lead = add({.name = "lead",
                  .kinds = kFlag,
                  .default_value = false,
                  .help = "Steers by where a moving target will be: pursuit, or evasion."});
};

struct SeekKeys : FleeKeys {
  Key arrive = add({.name = "arrive",
                    .default_text = "none",
                    .bounds = kPositive,
                    .unit = "m",
                    .help = "It slows within this distance, or sooner if it must, and stops on the "
                            "target in spite of `min_speed`."});
  Key at = add({.name = "at",
                .kinds = kNumber | kRange,
                .default_text = "none",
                .unit = "s",
                .help = "It paces itself to be on the target at this time.",
                .fixed = true});
  Key catch_radius =
      add({.name = "catch_radius",
           .default_text = "none",
           .bounds = kNotNegative,
           .unit = "m",
           .help = "An agent of the `target` species dies if it passes this near to a "
                   "seeker, center to center, with no obstacle between."});
};

LawData prepare_steering(const Table& table, const PrepareContext& context,
                         Law::Constants constants, bool is_timed) {
  const auto& keys = keys_of<FleeKeys>();
  const bool is_nearest = context.neighbor_species_count > 0 || context.has_obstacle_target;
  const double radius = table.number_or(keys.radius, kAnyDistance);
  const bool tracks = table.flag(keys.lead) || constants.arrive > 0 || is_timed;
  if (!is_nearest) constants.target = context.position(table, keys.target);
  if (!is_nearest && tracks) constants.target_velocity = context.velocity(table, keys.target);
  constants.period = period_of<Law>(context);
  constants.radius_squared = radius * radius;
  constants.weight = table.number(keys.weight);
  constants.steering = make_steering<Law>(table, keys, context);
  constants.dt = context.dt;
  constants.leads = table.flag(keys.lead) ? 1 : 0;
  return {.options = is_nearest ? kLaw.NEAREST | (tracks ? kLaw.RELATIVE : 0) : 0,
          .constants = flatten_fields(constants),
          .reads_heading = tracks,
          .range = radius,
          .radii = Matrix(context.species.size(), context.neighbor_species_count, radius),
          .enough_neighbors = 1,
          .gain_key = "weight"};
}

LawData prepare_flee(const Table& table, const PrepareContext& context) {
  return prepare_steering(table, context, {.sense = -1, .time_left = -1}, false);
}

LawData prepare_seek(const Table& table, const PrepareContext& context) {
  const auto& keys = keys_of<SeekKeys>();
  Law::Constants constants{.sense = 1, .arrive = table.number_or(keys.arrive, 0), .time_left = -1};
  if (table.is_set(keys.at)) {
    const Range at = table.range(keys.at);
    constants.time_left = at.low - context.time;
    constants.time_width = at.high - at.low;
    constants.rng = rng_at_time<Law>(context.key, 0);
  }
  LawData law = prepare_steering(table, context, constants, table.is_set(keys.at));
  law.reads_time = table.is_set(keys.at);
  if (table.is_set(keys.at) || table.is_set(keys.arrive)) law.guides = kGuidesVelocity;
  return law;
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
  return {.options = kLaw.RELATIVE,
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
          .prepare = prepare_seek,
          .neighbor_key = "target",
          .response_key = "catch_radius",
          .prepare_response = prepare_prey};
}

BehaviorType flee_type() {
  return {.name = "flee",
          .summary = "Steers away from a target.",
          .kind = LawKind::kPairs,
          .schema = &keys_of<FleeKeys>(),
          .prepare = prepare_flee,
          .neighbor_key = "target"};
}

}  // namespace shoal::core::behaviors::seek
