#include <fmt/core.h>

#include "core/base/parameters/keyframes.hpp"
#include "core/base/text.hpp"
#include "core/behaviors/perch/keys.hpp"

namespace shoal::core::scalar {
#define SHOAL_LAW_NAME PerchLaw
#define SHOAL_LAW_FILE "core/behaviors/perch/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace shoal::core::scalar

namespace shoal::core::behaviors::perch {
namespace {

using Law = scalar::PerchLaw<3>;
constexpr Law kLaw;

LocomotionRule make_rule(const Table& table, const SupportKeys& keys, const PrepareContext& context,
                         int kind) {
  if (context.dimensions == 2)
    table.reject(keys.type, "needs a 3D world; set world.dimensions = 3");
  if (!table.is_set(keys.on)) table.reject(keys.on, "is missing; name an [[obstacle]]");
  for (const SpeciesInfo& species : context.species) {
    if (species.radius.low > 0) continue;
    table.reject(keys.type, fmt::format("needs a body to stand on; give species {} a \"radius\"",
                                        quote(species.name)));
  }
  // The allowance keeps a face of exactly this slope, in spite of rounding.
  const double min_up = portable::cos_turns(table.number(keys.max_slope) / 360) - 1e-3;
  return {.kind = kind,
          .min_up = static_cast<float>(min_up),
          .speed = static_cast<float>(table.number_or(keys.speed, 0)),
          .max_steer = static_cast<float>(table.number(keys.max_steer)),
          .first_key = context.key.first,
          .second_key = context.key.second};
}

LawData prepare_walk(const Table& table, const PrepareContext& context) {
  return {.constants = flatten_fields(Law::Constants{}),
          .reads_heading = true,
          .guides = kGuidesSupport,
          .locomotion = make_rule(table, keys_of<WalkKeys>(), context, LOCOMOTION_WALK),
          .gain_key = "max_steer"};
}

Cue cue_of(const Table& table, Key key, double time, float fallback) {
  if (!table.is_set(key)) return {fallback, 0};
  const Range range = table.range(key);
  return {static_cast<float>(range.low - nudged_later(time)),
          static_cast<float>(range.high - range.low)};
}

LawData prepare_perch(const Table& table, const PrepareContext& context) {
  const auto& keys = keys_of<PerchKeys>();
  LocomotionRule rule = make_rule(table, keys, context, LOCOMOTION_PERCH);
  rule.leave = cue_of(table, keys.leave, context.time, FAR);
  rule.land = cue_of(table, keys.land, context.time, -FAR);
  rule.starts_perched = table.flag(keys.perched) ? 1 : 0;

  const double range = table.number_or(keys.startle_range, table.number(keys.startle.radius));
  const double spread = table.number(keys.startle.spread);
  const Law::Constants constants{.radius_squared = spread > 0 ? range * range : 0,
                                 .inverse_speed = spread > 0 ? 1 / spread : 0,
                                 .dt = context.dt};
  std::vector<std::string> warnings = keys.startle.warnings(table);
  if (table.flag(keys.perched) && table.is_set(keys.start) && table.range(keys.start).high > 0) {
    warnings.push_back(table.message(keys.perched,
                                     "seats no bird, as the behavior starts later; remove "
                                     "\"start\", and use \"leave\" and \"land\""));
  }
  return {.constants = flatten_fields(constants),
          .reads_heading = true,
          .reads_time = true,
          .guides = kGuidesSupport | (table.is_set(keys.startle.by) ? kGuidesAlarm : 0U),
          .locomotion = rule,
          .radii = Matrix(context.species.size(), context.neighbor_species_count, range),
          .gain_key = "max_steer",
          .warnings = std::move(warnings)};
}

/// The table is that of any behavior that has `StartleKeys`.
LawData prepare_startle(const Table& table, const PrepareContext& context) {
  const Schema& schema = table.schema();
  const double radius = table.number(schema.key("startle.radius"));
  const Range duration = table.range(schema.key("startle.duration"));
  const bool has_point = context.neighbor_species_count == 0 && !context.has_obstacle_target;
  const Law::Constants constants{
      .radius_squared = radius * radius,
      .has_point = has_point ? 1.0 : 0.0,
      .point = has_point ? context.position(table, schema.key("startle.by")) : Vec3d(),
      .period = period_of<Law>(context),
      .duration = duration.low,
      .duration_width = duration.high - duration.low,
      .rng = rng_at_time<Law>(context.key, 0),
      .dt = context.dt};
  return {.options = kLaw.THREAT,
          .constants = flatten_fields(constants),
          .guides = kGuidesAlarm,
          .range = radius,
          .radii = Matrix(context.species.size(), context.neighbor_species_count, radius),
          .enough_neighbors = 1,
          .gain_key = "startle.radius"};
}

}  // namespace

BehaviorType perch_type() {
  return {.name = "perch",
          .summary = "Birds land on spots of their own, sit there, and take off.",
          .kind = LawKind::kPairs,
          .schema = &keys_of<PerchKeys>(),
          .prepare = prepare_perch,
          .neighbor_key = "",
          .needs = HostData::kPerches};
}

BehaviorType walk_type() {
  return {.name = "walk",
          .summary = "Keeps agents on a surface, along which the other behaviors steer them.",
          .kind = LawKind::kPairs,
          .schema = &keys_of<WalkKeys>(),
          .prepare = prepare_walk,
          .neighbor_key = "",
          .needs = HostData::kGround};
}

}  // namespace shoal::core::behaviors::perch

namespace shoal::core {

const BehaviorType& startle_type() {
  static const BehaviorType type{.name = "perch",
                                 .kind = LawKind::kPairs,
                                 .prepare = behaviors::perch::prepare_startle,
                                 .neighbor_key = "startle.by",
                                 .is_internal = true};
  return type;
}

}  // namespace shoal::core
