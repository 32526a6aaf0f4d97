#include <fmt/core.h>

#include "core/behaviors/behavior.hpp"

#include <cmath>

#include "core/base/math/math.hpp"

namespace shoal::core {
namespace scalar {
#define SHOAL_LAW_NAME MurmurationLaw
#define SHOAL_LAW_FILE "core/behaviors/murmuration/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace scalar

namespace {

using Law = scalar::MurmurationLaw<3>;
constexpr Law kLaw;

struct MurmurationKeys : PairKeys {
  MurmurationKeys() : PairKeys(7) {}

  Key radius = add({.name = "radius",
                    .fallback = 100,
                    .bounds = kPositive,
                    .unit = "m",
                    .help = "How far a bird sees."});
  Key view_angle = add_view_angle(270);
  Key speed = add({.name = "speed",
                   .fallback = 10,
                   .bounds = kPositive,
                   .unit = "m/s",
                   .help = "Its cruising speed, at which its lift equals its weight."});
  Key speed_time = add({.name = "speed_time",
                        .fallback = 1,
                        .bounds = kPositive,
                        .unit = "s",
                        .help = "About how long it takes to get back to that speed."});
  Key separation_radius = add({.name = "separation_radius",
                               .fallback = 2.6,
                               .bounds = kPositive,
                               .unit = "m",
                               .help = "It keeps away from neighbors that are nearer than this."});
  Key separation = add({.name = "separation",
                        .fallback = 30,
                        .bounds = kNotNegative,
                        .unit = "m/s²",
                        .help = "The push of neighbors that touch it."});
  Key cohesion =
      add({.name = "cohesion",
           .fallback = 8,
           .bounds = kNotNegative,
           .unit = "m/s²",
           .help = "The pull of neighbors that all lie one way. It is felt mostly at the edge."});
  Key alignment =
      add({.name = "alignment",
           .fallback = 40,
           .bounds = kNotNegative,
           .unit = "m/s²",
           .help = "How hard it turns to match their heading, for each radian of difference."});
  Key whim = add({.name = "whim",
                  .fallback = 6,
                  .bounds = kNotNegative,
                  .unit = "m/s²",
                  .help = "The largest random sideways acceleration."});
  Key roost = add({.name = "roost",
                   .forms = kVector | kTarget,
                   .fallback_in_words = "the world's center",
                   .unit = "m",
                   .help = "The center of the region that the flock stays in."});
  Key roost_radius = add({.name = "roost_radius",
                          .fallback = 25,
                          .bounds = kPositive,
                          .unit = "m",
                          .help = "Beyond this horizontal distance, a bird turns back; at "
                                  "twice this, with all of `homing`."});
  Key roost_drift = add({.name = "roost_drift",
                         .fallback = 45,
                         .bounds = kNotNegative,
                         .unit = "m",
                         .help = "The radius of a circle that the roost drifts along, which "
                                 "gathers the birds into one flock. 0 holds it still.",
                         .fixed = true});
  Key homing = add({.name = "homing",
                    .fallback = 8,
                    .bounds = kNotNegative,
                    .unit = "m/s²",
                    .help = "How hard it turns back."});
  Key leveling =
      add({.name = "leveling",
           .fallback = 0.2,
           .bounds = kNotNegative,
           .unit = "1/s²",
           .help = "The stiffness of the spring that holds it at the height of the roost."});
  Key max_bank = add({.name = "max_bank",
                      .fallback = 65,
                      .bounds = {0, 89},
                      .unit = "degrees",
                      .help = "The furthest that it rolls."});
  Key roll_time = add({.name = "roll_time",
                       .fallback = 0.1,
                       .bounds = kPositive,
                       .unit = "s",
                       .help = "About how long it takes to roll."});
};

/// The roost's drift from its center. Around a fixed roost, flocks that have split circle forever
/// without meeting; a moving one draws them onto one path. Its speed varies, so that the path does
/// not soon repeat. The seed picks the start and the direction.
Point drift_of(double radius, double flown, const Setting& setting) {
  if (radius == 0) return {};
  const auto sine = [](double turns) { return portable::cos_turns(turns - 0.25); };
  const double laps = 0.11 * flown / radius;
  Random random(setting.key, 0);
  const double start = random.fraction();
  const double sense = random.fraction() < 0.5 ? -1 : 1;
  const double turns = start + sense * (laps + 0.16 * sine(1.3 * laps) + 0.08 * sine(2.9 * laps));
  const double x = radius * portable::cos_turns(turns);
  const double across = radius * sine(turns);
  return setting.dimensions == 2 ? Point(x, across, 0) : Point(x, 0, across);
}

std::vector<std::string> warn_of_walls(const Table& table, const Setting& setting) {
  const auto& keys = keys_of<MurmurationKeys>();
  const double needed = 2 * (table.number(keys.roost_drift) + 2 * table.number(keys.roost_radius));
  const double room = std::min(setting.size.x, setting.size[setting.dimensions - 1]);
  if (!setting.has_walls || room >= needed) return {};
  return {
      table.remark(keys.roost_radius,
                   fmt::format("and \"roost_drift\" need {:g} m, and the birds will fly into walls "
                               "{:g} m apart; lower them, or set world.boundary = \"open\"",
                               needed, room))};
}

LawData prepare(const Table& table, const Setting& setting) {
  const auto& keys = keys_of<MurmurationKeys>();
  const auto response = [&](Key time) {
    return 1 - portable::exp(-setting.dt / table.number(time));
  };
  const double bank = table.number(keys.max_bank) / 360;
  const Point roost =
      table.is_set(keys.roost) ? table.point(keys.roost, setting.dimensions) : setting.center;
  const double flown = setting.timeline->area_until(keys.speed, setting.time);
  const Law::Constants constants{
      .speed = table.number(keys.speed),
      .speed_response = response(keys.speed_time),
      .inverse_separation_radius = 1 / table.number(keys.separation_radius),
      .separation = table.number(keys.separation),
      .cohesion = table.number(keys.cohesion),
      .alignment = table.number(keys.alignment),
      .whim = table.number(keys.whim),
      .roost = roost + drift_of(table.number(keys.roost_drift), flown, setting),
      .inverse_roost_radius = 1 / table.number(keys.roost_radius),
      .homing = table.number(keys.homing),
      .leveling = table.number(keys.leveling),
      .climb_damping = 0.5 * std::sqrt(table.number(keys.leveling)),
      .most_bank = portable::cos_turns(bank - 0.25) / portable::cos_turns(bank),
      .roll_response = response(keys.roll_time),
      .dt = setting.dt,
      .beat = beat_of<Law>(setting.key, setting.time)};
  return {
      .options = setting.dimensions == 2 ? kLaw.FLAT : 0,
      .constants = fields_of(constants),
      .reads_heading = true,
      .reads_bank = true,
      .reads_time = true,
      .radii = Matrix(setting.actors.size(), setting.neighbor_species, table.number(keys.radius)),
      .view_threshold = view_threshold(table.number(keys.view_angle)),
      .gain = "alignment",
      .warnings = warn_of_walls(table, setting)};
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

}  // namespace shoal::core
