#include <fmt/core.h>

#include "core/behaviors/form/keys.hpp"
#include "core/geometry/lettering.hpp"

namespace shoal::core::scalar {
#define SHOAL_LAW_NAME FormLaw
#define SHOAL_LAW_FILE "core/behaviors/form/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace shoal::core::scalar

namespace shoal::core::behaviors::form {
namespace {

using Law = scalar::FormLaw<3>;

void require_one_shape(const Table& table, const PrepareContext& context) {
  const auto& keys = keys_of<FormKeys>();
  std::vector<Key> given = {keys.text, keys.file, keys.on};
  std::erase_if(given, [&](Key key) { return !table.is_set(key); });
  if (given.empty()) table.reject(keys.text, "is missing; give it, a \"file\" or \"on\"");
  if (given.size() > 1)
    table.reject(given[1],
                 fmt::format("and \"{}\" both give the shape; remove one", keys[given[0]].name));
  if (given[0] == keys.on && context.dimensions == 2)
    table.reject(keys.on, "needs a 3D world; use \"text\" or \"file\"");
  if (given[0] != keys.text) return;
  if (const std::string problem = check_lettering(table.text(keys.text)); !problem.empty())
    table.reject(keys.text, problem);
}

LawData prepare(const Table& table, const PrepareContext& context) {
  const auto& keys = keys_of<FormKeys>();
  require_one_shape(table, context);
  const std::size_t count = context.data.points ? context.data.points->size() / 2 : 0;
  const Law::Constants constants{.count = static_cast<double>(count),
                                 .period = period_of<Law>(context),
                                 .weight = table.number(keys.weight),
                                 .steering = make_steering<Law>(table, keys, context),
                                 .dt = context.dt};
  return {.constants = flatten_fields(constants),
          .reads_progress = true,
          .guides = kGuidesVelocity,
          .shared_points = context.data.points,
          .gain_key = "max_steer"};
}

}  // namespace

BehaviorType form_type() {
  return {.name = "form",
          .summary = "Takes each agent to a point of its own, in lettering or on a shape.",
          .kind = LawKind::kUnary,
          .schema = &keys_of<FormKeys>(),
          .prepare = prepare,
          .needs = HostData::kFormation};
}

}  // namespace shoal::core::behaviors::form
