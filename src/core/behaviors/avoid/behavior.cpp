#include "core/behaviors/steering.hpp"
#include "core/geometry/spiral.hpp"

namespace shoal::core::scalar {
#define SHOAL_LAW_NAME AvoidLaw
#define SHOAL_LAW_FILE "core/behaviors/avoid/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace shoal::core::scalar

namespace shoal::core::behaviors::avoid {
namespace {

using Law = scalar::AvoidLaw<3>;

struct AvoidKeys : SteeringKeys<BehaviorKeys> {
  Key look_ahead = add({.name = "look_ahead",
                        .default_value = 5,
                        .bounds = kNotNegative,
                        .unit = "m",
                        .help = "How far ahead an agent looks for walls and obstacles."});
  Key rays = add({.name = "rays",
                  .kinds = kInteger,
                  .default_value = 300,
                  .bounds = {1, 10000},
                  .help = "How many other directions it may try. More find narrower gaps."});
  Key view_angle = add({.name = "view_angle",
                        .default_value = 360,
                        .bounds = {0, 360},
                        .unit = "degrees",
                        .help = "The whole width of the cone that those directions fill."});
  Key weight = add_weight(20);
};

LawData prepare(const Table& table, const PrepareContext& context) {
  const auto& keys = keys_of<AvoidKeys>();
  const Law::Constants constants{.weight = table.number(keys.weight),
                                 .steering = make_steering<Law>(table, keys, context)};
  LawData data{.constants = flatten_fields(constants),
               .reads_heading = true,
               .range = table.number(keys.look_ahead),
               .gain_key = "weight"};
  for (const Vec3d& direction :
       spiral_directions(static_cast<int>(table.integer(keys.rays)), table.number(keys.view_angle),
                         context.dimensions)) {
    data.points.push_back(to_vec3(direction));
  }
  return data;
}

}  // namespace

BehaviorType avoid_type() {
  return {.name = "avoid",
          .summary = "Casts rays ahead, and steers around walls and obstacles.",
          .kind = LawKind::kRaycast,
          .schema = &keys_of<AvoidKeys>(),
          .prepare = prepare};
}

}  // namespace shoal::core::behaviors::avoid
