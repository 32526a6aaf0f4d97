#include "core/behaviors/steering.hpp"
#include "core/geometry/spiral.hpp"

namespace shoal::core {
namespace scalar {
#define SHOAL_LAW_NAME AvoidLaw
#define SHOAL_LAW_FILE "core/behaviors/avoid/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace scalar

namespace {

using Law = scalar::AvoidLaw<3>;

struct AvoidKeys : SteeringKeys<BehaviorKeys> {
  Key look_ahead = add({.name = "look_ahead",
                        .fallback = 5,
                        .bounds = kNotNegative,
                        .unit = "m",
                        .help = "How far ahead an agent looks for walls and obstacles."});
  Key rays = add({.name = "rays",
                  .forms = kInteger,
                  .fallback = 300,
                  .bounds = {1, 10000},
                  .help = "How many other directions it may try. More find narrower gaps."});
  Key view_angle = add({.name = "view_angle",
                        .fallback = 360,
                        .bounds = {0, 360},
                        .unit = "degrees",
                        .help = "The whole width of the cone that those directions fill."});
  Key weight = add_weight(20);
};

LawData prepare(const Table& table, const Setting& setting) {
  const auto& keys = keys_of<AvoidKeys>();
  const Law::Constants constants{.weight = table.number(keys.weight),
                                 .steering = steering_of<Law>(table, keys, setting)};
  LawData data{.constants = fields_of(constants),
               .reads_heading = true,
               .range = table.number(keys.look_ahead),
               .gain = "weight"};
  for (const Point& way : spiral_directions(static_cast<int>(table.integer(keys.rays)),
                                            table.number(keys.view_angle), setting.dimensions)) {
    data.points.push_back(to_vec3(way));
  }
  return data;
}

}  // namespace

BehaviorType avoid_type() {
  return {.name = "avoid",
          .summary = "Casts rays ahead, and steers around walls and obstacles.",
          .kind = LawKind::kSight,
          .schema = &keys_of<AvoidKeys>(),
          .prepare = prepare};
}

}  // namespace shoal::core
