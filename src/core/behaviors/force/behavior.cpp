#include "core/behaviors/behavior.hpp"

namespace shoal::core::scalar {
#define SHOAL_LAW_NAME ForceLaw
#define SHOAL_LAW_FILE "core/behaviors/force/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace shoal::core::scalar

namespace shoal::core::behaviors::force {
namespace {

using Law = scalar::ForceLaw<3>;

struct ForceKeys : BehaviorKeys {
  Key acceleration = add({.name = "acceleration",
                          .kinds = kVector,
                          .default_value = Value(Vec3d(0, -9.81, 0), 3),
                          .unit = "m/s²",
                          .help = "It is the same at any mass. With drag it is a wind, whose speed "
                                  "is this over the drag."});
};

LawData prepare(const Table& table, const PrepareContext& context) {
  const Law::Constants constants{
      table.point(keys_of<ForceKeys>().acceleration, context.dimensions)};
  return {.constants = flatten_fields(constants), .gain_key = "acceleration"};
}

}  // namespace

BehaviorType force_type() {
  return {.name = "force",
          .summary = "A constant acceleration, for gravity and wind.",
          .kind = LawKind::kUnary,
          .schema = &keys_of<ForceKeys>(),
          .prepare = prepare};
}

}  // namespace shoal::core::behaviors::force
