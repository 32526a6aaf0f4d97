#include "core/behaviors/steering.hpp"

namespace shoal::core::scalar {
#define SHOAL_LAW_NAME WanderLaw
#define SHOAL_LAW_FILE "core/behaviors/wander/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace shoal::core::scalar

namespace shoal::core::behaviors::wander {
namespace {

using Law = scalar::WanderLaw<3>;

struct WanderKeys : SteeringKeys<BehaviorKeys> {
  Key distance = add({.name = "distance",
                      .default_value = 2,
                      .bounds = kPositive,
                      .unit = "m",
                      .help = "How far ahead of the agent the sphere lies."});
  Key radius = add({.name = "radius",
                    .default_value = 1,
                    .bounds = kNotNegative,
                    .unit = "m",
                    .help = "The sphere's radius. Over `distance`, it sets how sharply it turns."});
  Key rate = add({.name = "rate",
                  .default_value = 1,
                  .bounds = kNotNegative,
                  .unit = "1/s",
                  .help = "How often the point on the sphere gets to a new place."});
  Key vertical = add({.name = "vertical",
                      .default_value = 1,
                      .bounds = kFraction,
                      .help = "Scales its climbs and dives in 3D. At 0 it levels out."});
  Key weight = add_weight(1);
};

LawData prepare(const Table& table, const PrepareContext& context) {
  const auto& keys = keys_of<WanderKeys>();
  const Law::Constants constants{
      .distance = table.number(keys.distance),
      .radius = table.number(keys.radius),
      .vertical = context.dimensions == 3 ? table.number(keys.vertical) : 1,
      .weight = table.number(keys.weight),
      .steering = make_steering<Law>(table, keys, context),
      .rng = rng_at_time<Law>(context.key,
                              context.keyframed_table->integral_until(keys.rate, context.time))};
  return {.constants = flatten_fields(constants),
          .reads_heading = true,
          .reads_time = true,
          .gain_key = "weight"};
}

}  // namespace

BehaviorType wander_type() {
  return {.name = "wander",
          .summary = "Steers each agent along a smooth random path of its own.",
          .kind = LawKind::kUnary,
          .schema = &keys_of<WanderKeys>(),
          .prepare = prepare};
}

}  // namespace shoal::core::behaviors::wander
