#include "core/behaviors/behavior.hpp"

#include <algorithm>
#include <numbers>

#include "core/base/math/portable_math.hpp"

namespace shoal::core::scalar {
#define SHOAL_LAW_NAME VicsekLaw
#define SHOAL_LAW_FILE "core/behaviors/vicsek/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace shoal::core::scalar

namespace shoal::core::behaviors::vicsek {
namespace {

using Law = scalar::VicsekLaw<3>;
constexpr Law kLaw;

struct VicsekKeys : PairKeys {
  Key radius = add({.name = "radius",
                    .default_value = 1,
                    .bounds = kPositive,
                    .unit = "m",
                    .help = "How far an agent sees."});
  Key speed = add({.name = "speed",
                   .default_value = 0.03,
                   .bounds = kNotNegative,
                   .unit = "m/s",
                   .help = "Every agent's speed."});
  Key eta =
      add({.name = "eta",
           .default_value = 0,
           .bounds = {0, 6.3},
           .unit = "radians",
           .help = "The whole width of the random turn in each step. At 2π, no order is left."});
};

LawData prepare(const Table& table, const PrepareContext& context) {
  const auto& keys = keys_of<VicsekKeys>();
  const double radius = table.number(keys.radius);
  const double width = std::min(table.number(keys.eta) / (2 * std::numbers::pi), 1.0);
  const Law::Constants constants{.radius_squared = radius * radius,
                                 .speed = table.number(keys.speed),
                                 .width = width,
                                 .cap_height = 1 - portable::cos_turns(width / 2),
                                 .dt = context.dt,
                                 .rng = rng_at_step<Law>(context)};
  return {.options = context.dimensions == 2 ? kLaw.PLANAR : 0,
          .constants = flatten_fields(constants),
          .reads_heading = true,
          .reads_time = true,
          .radii = Matrix(context.species.size(), context.neighbor_species_count, radius),
          .gain_key = "speed"};
}

}  // namespace

BehaviorType vicsek_type() {
  return {.name = "vicsek",
          .summary = "Vicsek's model: alignment against noise. It is a heading rule.",
          .kind = LawKind::kPairs,
          .schema = &keys_of<VicsekKeys>(),
          .prepare = prepare,
          .is_heading_rule = true};
}

}  // namespace shoal::core::behaviors::vicsek
