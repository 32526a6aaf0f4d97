#include "core/behaviors/steering.hpp"

namespace shoal::core {
namespace scalar {
#define SHOAL_LAW_NAME FlockLaw
#define SHOAL_LAW_FILE "core/behaviors/flock/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace scalar

namespace {

using Law = scalar::FlockLaw<3>;
constexpr Law kLaw;

struct FlockKeys : SteeringKeys<PairKeys> {
  Key radius = add({.name = "radius",
                    .fallback = 2.5,
                    .bounds = kPositive,
                    .unit = "m",
                    .help = "How far an agent sees."});
  Key separation_radius = add({.name = "separation_radius",
                               .fallback = 1,
                               .bounds = kNotNegative,
                               .unit = "m",
                               .help = "Neighbors closer than this are avoided."});
  Key view_angle = add_view_angle(360);
  Key alignment = add({.name = "alignment",
                       .fallback = 2,
                       .help = "Weight of matching the neighbors' heading. 0 turns the rule off."});
  Key cohesion = add({.name = "cohesion",
                      .fallback = 1,
                      .help = "Weight of steering towards their center. 0 turns the rule off."});
  Key separation = add({.name = "separation",
                        .fallback = 2.5,
                        .help = "Weight of steering away from close ones. 0 turns the rule off."});
  Key brake = add({.name = "brake",
                   .forms = kFlag,
                   .fallback = false,
                   .help = "Among neighbors, a rule with nothing to steer by brakes, as in "
                           "Sebastian Lague's code."});
};

LawData prepare(const Table& table, const Setting& setting) {
  const auto& keys = keys_of<FlockKeys>();
  const double radius = table.number(keys.radius);
  const double separation_radius = table.number(keys.separation_radius);
  const double view_angle = table.number(keys.view_angle);
  const Law::Constants constants{.radius_squared = radius * radius,
                                 .separation_radius_squared = separation_radius * separation_radius,
                                 .view_threshold = view_threshold(view_angle),
                                 .alignment = table.number(keys.alignment),
                                 .cohesion = table.number(keys.cohesion),
                                 .separation = table.number(keys.separation),
                                 .steering = steering_of<Law>(table, keys, setting)};

  LawData data{.options = (view_angle < 360 ? kLaw.LIMITED_VIEW : 0) |
                          (table.flag(keys.brake) ? kLaw.BRAKE : 0),
               .constants = fields_of(constants),
               .reads_heading = true,
               .radii = Matrix(setting.actors.size(), setting.neighbor_species, radius),
               .view_threshold = constants.view_threshold,
               .gain = "max_steer"};
  if (separation_radius > radius) {
    data.warnings.push_back(table.remark(
        keys.separation_radius, "is more than \"radius\", past which nothing is seen; lower it"));
  }
  return data;
}

}  // namespace

BehaviorType flock_type() {
  return {.name = "flock",
          .summary = "Boids: separation, alignment and cohesion among the neighbors in view.",
          .kind = LawKind::kPairs,
          .schema = &keys_of<FlockKeys>(),
          .prepare = prepare};
}

}  // namespace shoal::core
