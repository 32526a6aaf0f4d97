#include "core/behaviors/behavior.hpp"

namespace shoal::core::scalar {
#define SHOAL_LAW_NAME SpringLaw
#define SHOAL_LAW_FILE "core/behaviors/spring/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace shoal::core::scalar

namespace shoal::core::behaviors::spring {
namespace {

using Law = scalar::SpringLaw<3>;

struct SpringKeys : BehaviorKeys {
  Key stiffness = add({.name = "stiffness",
                       .default_value = 1,
                       .unit = "1/s²",
                       .help = "Acceleration for each meter from the point. Negative repels."});
  Key point = add({.name = "point",
                   .kinds = kVector | kTarget,
                   .default_value = Value(Vec3d(), 3),
                   .unit = "m",
                   .help = "Where the spring is anchored."});
};

LawData prepare(const Table& table, const PrepareContext& context) {
  const auto& keys = keys_of<SpringKeys>();
  const Law::Constants constants{.stiffness = table.number(keys.stiffness),
                                 .point = context.position(table, keys.point),
                                 .period = period_of<Law>(context)};
  return {.constants = flatten_fields(constants), .gain_key = "stiffness"};
}

}  // namespace

BehaviorType spring_type() {
  return {.name = "spring",
          .summary = "Pulls each agent towards a point, in proportion to its distance.",
          .kind = LawKind::kUnary,
          .schema = &keys_of<SpringKeys>(),
          .prepare = prepare};
}

}  // namespace shoal::core::behaviors::spring
