#include "core/behaviors/behavior.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"

namespace shoal::core::scalar {
#define SHOAL_LAW_NAME NoiseLaw
#define SHOAL_LAW_FILE "core/behaviors/noise/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace shoal::core::scalar

namespace shoal::core::behaviors::noise {
namespace {

using Law = scalar::NoiseLaw<3>;
constexpr Law kLaw;

struct NoiseKeys : BehaviorKeys {
  Key style = add({.name = "style",
                   .kinds = kChoice,
                   .choices = {"curl", "angle"},
                   .default_value = "curl",
                   .help = "Curl swirls agents without gathering them. Angle, in 2D, draws them "
                           "into strands."});
  Key strength = add({.name = "strength",
                      .default_value = 1,
                      .unit = "m/s²",
                      .help = "The size of the push; for curl, roughly."});
  Key scale = add({.name = "scale",
                   .default_value = 0.2,
                   .bounds = kNotNegative,
                   .unit = "1/m",
                   .help = "The largest swirls are about 1/`scale` wide."});
  Key speed = add({.name = "speed",
                   .default_value = 0.2,
                   .unit = "1/s",
                   .help = "They last about 1/`speed`. 0 holds them still."});
  Key octaves =
      add({.name = "octaves",
           .kinds = kInteger,
           .default_value = 4,
           .bounds = {1, 12},
           .help = "How many layers, each twice as fine and half as strong as the last."});
  Key grow_with_age = add({.name = "grow_with_age",
                           .kinds = kFlag,
                           .default_value = false,
                           .help = "The push grows from nothing over each agent's `lifespan`."});
};

LawData prepare(const Table& table, const PrepareContext& context) {
  const auto& keys = keys_of<NoiseKeys>();
  const bool is_angle = table.text(keys.style) == "angle";
  if (is_angle && context.dimensions == 3) {
    table.reject(keys.style, "is an angle, which only a 2D world has; use \"curl\"");
  }
  Vec3d scale(table.number(keys.scale));
  Vec3d period;
  Vec3d stretch(1);
  if (context.wraps && scale.x > 0) {
    scale.z = context.dimensions == 3 ? scale.z : 0;
    for (int axis = 0; axis < context.dimensions; ++axis) {
      period[axis] = std::max(std::round(scale[axis] * context.size[axis]), 1.0);
      scale[axis] = period[axis] / context.size[axis];
    }
    stretch = (1 / std::max({scale.x, scale.y, scale.z})) * scale;
  }
  const Law::Constants constants{
      .strength = table.number(keys.strength),
      .scale = scale,
      .period = period,
      .stretch = stretch,
      .octaves = table.number(keys.octaves),
      .growth = table.flag(keys.grow_with_age) ? 1.0 : 0.0,
      .rng = rng_at_time<Law>(context.key,
                              context.keyframed_table->integral_until(keys.speed, context.time))};
  LawData law{.options = is_angle ? 0 : (context.dimensions == 2 ? kLaw.FLAT_CURL : kLaw.CURL),
              .constants = flatten_fields(constants),
              .reads_time = true,
              .gain_key = "strength"};
  const auto immortal = std::ranges::find(context.species, false, &SpeciesInfo::has_lifespan);
  if (table.flag(keys.grow_with_age) && immortal != context.species.end()) {
    law.warnings.push_back(table.message(
        keys.grow_with_age,
        fmt::format("has no effect on species {}; give it a \"lifespan\"", quote(immortal->name))));
  }
  return law;
}

}  // namespace

BehaviorType noise_type() {
  return {.name = "noise",
          .summary = "Pushes agents by a smooth random field that changes over time.",
          .kind = LawKind::kUnary,
          .schema = &keys_of<NoiseKeys>(),
          .prepare = prepare};
}

}  // namespace shoal::core::behaviors::noise
