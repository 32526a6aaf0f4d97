#include "core/behaviors/behavior.hpp"

#include "core/base/math/portable_math.hpp"

namespace shoal::core::scalar {
#define SHOAL_LAW_NAME HeadingFlockLaw
#define SHOAL_LAW_FILE "core/behaviors/heading_flock/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace shoal::core::scalar

namespace shoal::core::behaviors::heading_flock {
namespace {

using Law = scalar::HeadingFlockLaw<3>;
constexpr Law kLaw;

struct HeadingFlockKeys : PairKeys {
  Key radius = add({.name = "radius",
                    .default_value = 4,
                    .bounds = kPositive,
                    .unit = "m",
                    .help = "How far an agent sees."});
  Key speed = add({.name = "speed",
                   .default_value = 2,
                   .bounds = kNotNegative,
                   .unit = "m/s",
                   .help = "The speed of an agent that nothing turns, before its variation."});
  Key response = add({.name = "response",
                      .default_value = 1,
                      .bounds = kNotNegative,
                      .unit = "1/s",
                      .help = "How quickly an agent turns to the flock."});
  Key speed_variation = add({.name = "speed_variation",
                             .default_value = 1,
                             .bounds = kNotNegative,
                             .help = "Each agent's speed wanders upwards by up to this fraction."});
  Key target = add({.name = "target",
                    .kinds = kVector | kTarget,
                    .default_value = Value(Vec3d(), 3),
                    .unit = "m",
                    .help = "Counts as one more neighbor towards the flock's center."});
  Key tether = add({.name = "tether",
                    .kinds = kFlag,
                    .default_value = false,
                    .help = "Ties the flock to the origin, as Lever's three.js version does."});
};

LawData prepare(const Table& table, const PrepareContext& context) {
  const auto& keys = keys_of<HeadingFlockKeys>();
  const double radius = table.number(keys.radius);
  const Law::Constants constants{
      .inverse_radius = 1 / radius,
      .radius_squared = radius * radius,
      .speed = table.number(keys.speed),
      .speed_variation = table.number(keys.speed_variation),
      .inertia = portable::exp(-table.number(keys.response) * context.dt),
      .target = context.position(table, keys.target),
      .anchor = Vec3d() - context.origin,
      .period = period_of<Law>(context),
      .dt = context.dt,
      .rng = rng_at_time<Law>(context.key, context.time)};
  return {.options = table.flag(keys.tether) ? kLaw.TETHER : 0,
          .constants = flatten_fields(constants),
          .reads_heading = true,
          .reads_time = true,
          .radii = Matrix(context.species.size(), context.neighbor_species_count, radius),
          .gain_key = "speed"};
}

}  // namespace

BehaviorType heading_flock_type() {
  return {.name = "heading_flock",
          .summary = "Nik Lever's flock. It is a heading rule: it sets the velocity outright.",
          .kind = LawKind::kPairs,
          .schema = &keys_of<HeadingFlockKeys>(),
          .prepare = prepare,
          .is_heading_rule = true};
}

}  // namespace shoal::core::behaviors::heading_flock
