#include <fmt/core.h>

#include "core/behaviors/behavior.hpp"

#include <cmath>

#include "core/base/math/portable_math.hpp"
#include "core/behaviors/perch/keys.hpp"

namespace shoal::core::scalar {
#define SHOAL_LAW_NAME MurmurationLaw
#define SHOAL_LAW_FILE "core/behaviors/murmuration/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace shoal::core::scalar

namespace shoal::core::behaviors::murmuration {
namespace {

using Law = scalar::MurmurationLaw<3>;
constexpr Law kLaw;

struct MurmurationKeys : PairKeys {
  MurmurationKeys() : PairKeys(7) {}

  Key radius = add({.name = "radius",
                    .default_value = 100,
                    .bounds = kPositive,
                    .unit = "m",
                    .help = "How far a bird sees."});
  Key view_angle = add_view_angle(270);
  Key speed = add({.name = "speed",
                   .default_value = 10,
                   .bounds = kPositive,
                   .unit = "m/s",
                   .help = "Its cruising speed, at which its lift equals its weight."});
  Key speed_time = add({.name = "speed_time",
                        .default_value = 1,
                        .bounds = kPositive,
                        .unit = "s",
                        .help = "About how long it takes to get back to that speed."});
  Key speed_tolerance =
      add({.name = "speed_tolerance",
           .default_value = 0.7,
           .bounds = kFraction,
           .help = "Within this fraction of `speed`, the pull back to it fades to nothing."});
  Key speed_matching = add({.name = "speed_matching",
                            .default_value = 60,
                            .bounds = kNotNegative,
                            .unit = "1/s",
                            .help = "The rate at which it takes on its neighbors' speed."});
  Key separation_radius = add({.name = "separation_radius",
                               .default_value = 2.6,
                               .bounds = kPositive,
                               .unit = "m",
                               .help = "It keeps away from neighbors that are nearer than this."});
  Key separation = add({.name = "separation",
                        .default_value = 30,
                        .bounds = kNotNegative,
                        .unit = "m/s²",
                        .help = "The push of neighbors that touch it."});
  Key cohesion =
      add({.name = "cohesion",
           .default_value = 8,
           .bounds = kNotNegative,
           .unit = "m/s²",
           .help = "The pull of neighbors that all lie one way. It is felt mostly at the edge."});
  Key alignment =
      add({.name = "alignment",
           .default_value = 40,
           .bounds = kNotNegative,
           .unit = "m/s²",
           .help = "How hard it turns to match their heading, for each radian of difference."});
  Key whim = add({.name = "whim",
                  .default_value = 3,
                  .bounds = kNotNegative,
                  .unit = "m/s²",
                  .help = "The largest random sideways acceleration."});
  Key roost = add({.name = "roost",
                   .kinds = kVector | kTarget,
                   .default_text = "the world's center",
                   .unit = "m",
                   .help = "The center of the region that the flock stays in."});
  Key roost_radius = add({.name = "roost_radius",
                          .default_value = 25,
                          .bounds = kPositive,
                          .unit = "m",
                          .help = "Beyond this horizontal distance, a bird turns back; at "
                                  "twice this, with all of `homing`."});
  Key roost_drift = add({.name = "roost_drift",
                         .default_value = 45,
                         .bounds = kNotNegative,
                         .unit = "m",
                         .help = "The radius of a circle that the roost drifts along, which "
                                 "gathers the birds into one flock. 0 holds it still.",
                         .fixed = true});
  Key homing = add({.name = "homing",
                    .default_value = 8,
                    .bounds = kNotNegative,
                    .unit = "m/s²",
                    .help = "How hard it turns back."});
  Key leveling =
      add({.name = "leveling",
           .default_value = 0.27,
           .bounds = kNotNegative,
           .unit = "1/s²",
           .help = "The stiffness of the spring that holds it at the height of the roost."});
  Key max_bank = add({.name = "max_bank",
                      .default_value = 65,
                      .bounds = {0, 89},
                      .unit = "degrees",
                      .help = "The furthest that it rolls."});
  Key roll_time = add({.name = "roll_time",
                       .default_value = 0.1,
                       .bounds = kPositive,
                       .unit = "s",
                       .help = "About how long it takes to roll."});
  StartleKeys startle{[this](Parameter key) { return add(std::move(key)); }, 8, 22, 2};
  Key zigzag = add({.name = "startle.zigzag",
                    .default_value = 60,
                    .bounds = {0, 89},
                    .unit = "degrees",
                    .help = "How far a startled bird rolls, one way and then the other."});
};

/// The roost's drift from its center. Around a fixed roost, flocks that have split circle forever
/// without meeting; a moving one draws them onto one path. Its speed varies, so that the path does
/// not soon repeat. The seed picks the start and the direction.
Vec3d roost_offset(double radius, double distance_flown, const PrepareContext& context) {
  if (radius == 0) return {};
  const auto sine = [](double turns) { return portable::cos_turns(turns - 0.25); };
  const double laps = 0.11 * distance_flown / radius;
  Random random(context.key, 0);
  const double start = random.uniform();
  const double sense = random.uniform() < 0.5 ? -1 : 1;
  const double turns = start + sense * (laps + 0.16 * sine(1.3 * laps) + 0.08 * sine(2.9 * laps));
  const double x = radius * portable::cos_turns(turns);
  const double across = radius * sine(turns);
  return context.dimensions == 2 ? Vec3d(x, across, 0) : Vec3d(x, 0, across);
}

std::vector<std::string> wall_warnings(const Table& table, const PrepareContext& context) {
  const auto& keys = keys_of<MurmurationKeys>();
  const double needed = 2 * (table.number(keys.roost_drift) + 2 * table.number(keys.roost_radius));
  const double available = std::min(context.size.x, context.size[context.dimensions - 1]);
  if (!context.has_walls || available >= needed) return {};
  return {table.message(
      keys.roost_radius,
      fmt::format("and \"roost_drift\" need {:g} m, and the birds will fly into walls "
                  "{:g} m apart; lower them, or set world.boundary = \"open\"",
                  needed, available))};
}

LawData prepare(const Table& table, const PrepareContext& context) {
  const auto& keys = keys_of<MurmurationKeys>();
  const auto response = [&](Key time) {
    return 1 - portable::exp(-context.dt / table.number(time));
  };
  const auto tangent = [&](Key degrees) {
    const double turns = table.number(degrees) / 360;
    return portable::cos_turns(turns - 0.25) / portable::cos_turns(turns);
  };
  const double tolerance = table.number(keys.speed_tolerance) * table.number(keys.speed);
  std::vector<std::string> warnings = wall_warnings(table, context);
  std::ranges::copy(keys.startle.warnings(table), std::back_inserter(warnings));
  const bool has_waves = table.is_set(keys.startle.by);
  const double wave_speed = table.number(keys.startle.spread);
  const Vec3d roost =
      table.is_set(keys.roost) ? context.position(table, keys.roost) : context.center;
  const double distance_flown = context.keyframed_table->integral_until(keys.speed, context.time);
  const Law::Constants constants{
      .speed = table.number(keys.speed),
      .speed_response = response(keys.speed_time),
      .speed_trim = 0.15 * tolerance,
      .inverse_speed_tolerance = 1 / std::max(tolerance, 1e-12),
      .matching_response = 1 - portable::exp(-context.dt * table.number(keys.speed_matching)),
      .inverse_separation_radius = 1 / table.number(keys.separation_radius),
      .separation = table.number(keys.separation),
      .cohesion = table.number(keys.cohesion),
      .alignment = table.number(keys.alignment),
      .whim = table.number(keys.whim),
      .roost = roost + roost_offset(table.number(keys.roost_drift), distance_flown, context),
      .period = period_of<Law>(context),
      .inverse_roost_radius = 1 / table.number(keys.roost_radius),
      .homing = table.number(keys.homing),
      .leveling = table.number(keys.leveling),
      .climb_damping = 0.5 * std::sqrt(table.number(keys.leveling)),
      .max_bank = tangent(keys.max_bank),
      .roll_response = response(keys.roll_time),
      .inverse_wave_speed = wave_speed > 0 ? 1 / wave_speed : 0,
      .zigzag = tangent(keys.zigzag),
      .dt = context.dt,
      .rng = rng_at_time<Law>(context.key, context.time)};
  return {.options = (context.dimensions == 2 ? kLaw.PLANAR : 0) | (has_waves ? kLaw.WAVES : 0),
          .constants = flatten_fields(constants),
          .reads_heading = true,
          .reads_bank = true,
          .reads_time = true,
          .guides = has_waves && wave_speed > 0 ? kGuidesAlarm : 0U,
          .radii = Matrix(context.species.size(), context.neighbor_species_count,
                          table.number(keys.radius)),
          .view_threshold = view_threshold(table.number(keys.view_angle)),
          .gain_key = "alignment",
          .warnings = std::move(warnings)};
}

}  // namespace

BehaviorType murmuration_type() {
  return {.name = "murmuration",
          .summary = "Starlings over a roost, which turn by rolling. It is a heading rule.",
          .kind = LawKind::kPairs,
          .schema = &keys_of<MurmurationKeys>(),
          .prepare = prepare,
          .is_heading_rule = true};
}

}  // namespace shoal::core::behaviors::murmuration
