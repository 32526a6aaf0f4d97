#include <algorithm>

#include "core/behaviors/steering.hpp"

namespace shoal::core::scalar {
#define SHOAL_LAW_NAME OrbitLaw
#define SHOAL_LAW_FILE "core/behaviors/orbit/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace shoal::core::scalar

namespace shoal::core::behaviors::orbit {
namespace {

using Law = scalar::OrbitLaw<3>;

struct OrbitKeys : SteeringKeys<BehaviorKeys> {
  Key center = add({.name = "center",
                    .kinds = kVector | kTarget,
                    .default_value = Value(Vec3d(), 3),
                    .unit = "m",
                    .help = "The center of the circle."});
  Key axis = add({.name = "axis",
                  .kinds = kVector,
                  .default_text = "y, or z in 2D",
                  .help = "Agents go counterclockwise, seen from its tip. In 2D only the sign of z "
                          "counts."});
  Key radius = add({.name = "radius",
                    .default_value = 5,
                    .bounds = kPositive,
                    .unit = "m",
                    .help = "The radius of the circle.",
                    .is_layout = true});
  Key thickness = add({.name = "thickness",
                       .default_value = 0,
                       .bounds = kNotNegative,
                       .unit = "m",
                       .help = "Width of a tube around the circle that agents may spread in.",
                       .is_layout = true});
  Key weight = add_weight(2);
};

Vec3d axis_of(const Table& table, int dimensions) {
  const Key key = keys_of<OrbitKeys>().axis;
  if (!table.is_set(key)) return Law().up_axis(dimensions);
  if (dimensions == 3) return table.direction(key, 3);
  const auto& parts = table.value(key).as<Value::List>();
  return {0, 0, parts.size() == 3 && parts[2].number() < 0 ? -1.0 : 1.0};
}

LawData prepare(const Table& table, const PrepareContext& context) {
  const auto& keys = keys_of<OrbitKeys>();
  const double radius = table.number(keys.radius);
  const double weight = table.number(keys.weight);
  const Law::Constants constants{.center = context.position(table, keys.center),
                                 .period = period_of<Law>(context),
                                 .axis = axis_of(table, context.dimensions),
                                 .radius = radius,
                                 .slack = table.number(keys.thickness) / 2,
                                 .lead = 1 / (radius * std::max(weight, 0.1)),
                                 .weight = weight,
                                 .steering = make_steering<Law>(table, keys, context)};
  return {.constants = flatten_fields(constants), .reads_heading = true, .gain_key = "weight"};
}

}  // namespace

BehaviorType orbit_type() {
  return {.name = "orbit",
          .summary = "Steers around a center, on a circle.",
          .kind = LawKind::kUnary,
          .schema = &keys_of<OrbitKeys>(),
          .prepare = prepare};
}

}  // namespace shoal::core::behaviors::orbit
