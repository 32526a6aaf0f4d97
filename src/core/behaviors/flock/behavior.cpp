#include "core/behaviors/steering.hpp"

namespace shoal::core::scalar {
#define SHOAL_LAW_NAME FlockLaw
#define SHOAL_LAW_FILE "core/behaviors/flock/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace shoal::core::scalar

namespace shoal::core::behaviors::flock {
namespace {

using Law = scalar::FlockLaw<3>;
constexpr Law kLaw;

struct FlockKeys : SteeringKeys<PairKeys> {
  Key radius = add({.name = "radius",
                    .default_value = 2.5,
                    .bounds = kPositive,
                    .unit = "m",
                    .help = "How far an agent sees."});
  Key separation_radius = add({.name = "separation_radius",
                               .default_value = 1,
                               .bounds = kNotNegative,
                               .unit = "m",
                               .help = "Neighbors closer than this are avoided."});
  Key view_angle = add_view_angle(360);
  Key alignment = add({.name = "alignment",
                       .default_value = 2,
                       .help = "Weight of matching the neighbors' heading. 0 turns the rule off."});
  Key cohesion = add({.name = "cohesion",
                      .default_value = 1,
                      .help = "Weight of steering towards their center. 0 turns the rule off."});
  Key separation = add({.name = "separation",
                        .default_value = 2.5,
                        .help = "Weight of steering away from close ones. 0 turns the rule off."});
  Key brake = add({.name = "brake",
                   .kinds = kFlag,
                   .default_value = false,
                   .help = "Among neighbors, a rule with nothing to steer by brakes, as in "
                           "Sebastian Lague's code."});
};

LawData prepare(const Table& table, const PrepareContext& context) {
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
                                 .steering = make_steering<Law>(table, keys, context)};

  LawData data{.options = (view_angle < 360 ? kLaw.LIMITED_VIEW : 0) |
                          (table.flag(keys.brake) ? kLaw.BRAKE : 0),
               .constants = flatten_fields(constants),
               .reads_heading = true,
               .radii = Matrix(context.species.size(), context.neighbor_species_count, radius),
               .view_threshold = constants.view_threshold,
               .gain_key = "max_steer"};
  if (separation_radius > radius) {
    data.warnings.push_back(table.message(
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
          .prepare = prepare,
          .terms = {"separation", "alignment", "cohesion"}};
}

}  // namespace shoal::core::behaviors::flock
