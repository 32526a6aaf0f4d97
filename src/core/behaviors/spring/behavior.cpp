#include "core/behaviors/behavior.hpp"

namespace shoal::core {
namespace scalar {
#define SHOAL_LAW_NAME SpringLaw
#define SHOAL_LAW_FILE "core/behaviors/spring/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace scalar

namespace {

using Law = scalar::SpringLaw<3>;

struct SpringKeys : BehaviorKeys {
  Key stiffness = add({.name = "stiffness",
                       .fallback = 1,
                       .unit = "1/s²",
                       .help = "Acceleration for each meter from the point. Negative repels."});
  Key point = add({.name = "point",
                   .forms = kVector | kTarget,
                   .fallback = Value(Point(), 3),
                   .unit = "m",
                   .help = "Where the spring is anchored."});
};

LawData prepare(const Table& table, const Setting& setting) {
  const auto& keys = keys_of<SpringKeys>();
  const Law::Constants constants{.stiffness = table.number(keys.stiffness),
                                 .point = table.point(keys.point, setting.dimensions)};
  return {.constants = fields_of(constants), .gain = "stiffness"};
}

}  // namespace

BehaviorType spring_type() {
  return {.name = "spring",
          .summary = "Pulls each agent towards a point, in proportion to its distance.",
          .kind = LawKind::kAlone,
          .schema = &keys_of<SpringKeys>(),
          .prepare = prepare};
}

}  // namespace shoal::core
