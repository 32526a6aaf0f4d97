#include "core/behaviors/behavior.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "core/base/math/portable_math.hpp"
#include "core/base/text.hpp"

namespace shoal::core::scalar {
#define SHOAL_LAW_NAME CouzinLaw
#define SHOAL_LAW_FILE "core/behaviors/couzin/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace shoal::core::scalar

namespace shoal::core::behaviors::couzin {
namespace {

using Law = scalar::CouzinLaw<3>;
constexpr Law kLaw;

struct CouzinKeys : PairKeys {
  Key repulsion_radius = add({.name = "repulsion_radius",
                              .default_value = 1,
                              .bounds = kNotNegative,
                              .unit = "m",
                              .help = "An agent turns from any that are nearer than this, seen or "
                                      "not, and ignores all others."});
  Key orientation_radius = add({.name = "orientation_radius",
                                .default_value = 2,
                                .bounds = kNotNegative,
                                .unit = "m",
                                .help = "Outer radius of the zone where it aligns with others."});
  Key attraction_radius = add({.name = "attraction_radius",
                               .default_value = 14,
                               .bounds = kPositive,
                               .unit = "m",
                               .help = "Outer radius of the zone where it turns towards others."});
  Key view_angle = add_view_angle(270);
  Key turn_rate = add({.name = "turn_rate",
                       .default_value = 40,
                       .bounds = kNotNegative,
                       .unit = "degrees/s",
                       .help = "The fastest that it turns."});
  Key speed = add({.name = "speed",
                   .default_value = 3,
                   .bounds = kNotNegative,
                   .unit = "m/s",
                   .help = "Every agent's speed."});
  Key sigma = add({.name = "sigma",
                   .default_value = 0.05,
                   .bounds = {0, 10},
                   .unit = "radians",
                   .help = "Standard deviation of the direction noise in each step."});
};

void require_order(const Table& table, Key inner, Key outer, std::string_view inner_name) {
  if (table.number(inner) <= table.number(outer)) return;
  table.reject(outer,
               fmt::format("is {}, which is less than {} at {}; raise the one or lower the other",
                           table.number(outer), quote(inner_name), table.number(inner)));
}

LawData prepare(const Table& table, const PrepareContext& context) {
  const auto& keys = keys_of<CouzinKeys>();
  require_order(table, keys.repulsion_radius, keys.orientation_radius, "repulsion_radius");
  require_order(table, keys.orientation_radius, keys.attraction_radius, "orientation_radius");
  const auto squared = [&](Key key) { return table.number(key) * table.number(key); };
  const double turns = std::min(table.number(keys.turn_rate) * context.dt / 360, 0.5);
  const Law::Constants constants{
      .repulsion_squared = squared(keys.repulsion_radius),
      .orientation_squared = squared(keys.orientation_radius),
      .attraction_squared = squared(keys.attraction_radius),
      .view_threshold = view_threshold(table.number(keys.view_angle)),
      .max_turn = {portable::cos_turns(turns), portable::cos_turns(turns - 0.25), 0},
      .speed = table.number(keys.speed),
      .sigma = table.number(keys.sigma) / (2 * std::numbers::pi),
      .dt = context.dt,
      .rng = rng_at_step<Law>(context)};
  return {.options = context.dimensions == 2 ? kLaw.PLANAR : 0,
          .constants = flatten_fields(constants),
          .reads_heading = true,
          .reads_time = true,
          .radii = Matrix(context.species.size(), context.neighbor_species_count,
                          table.number(keys.attraction_radius)),
          .gain_key = "speed"};
}

}  // namespace

BehaviorType couzin_type() {
  return {
      .name = "couzin",
      .summary = "Couzin's zones, which give a swarm, a mill or a school. It is a heading rule.",
      .kind = LawKind::kPairs,
      .schema = &keys_of<CouzinKeys>(),
      .prepare = prepare,
      .is_heading_rule = true};
}

}  // namespace shoal::core::behaviors::couzin
