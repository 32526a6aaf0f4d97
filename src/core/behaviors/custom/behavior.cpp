#include "core/behaviors/custom/keys.hpp"

namespace shoal::core {

BehaviorType custom_behavior_type() {
  return {.name = "custom",
          .summary = "Your own rule, as a few lines of code in a subset of Python.",
          .kind = LawKind::kCode,
          .schema = &keys_of<CustomKeys>(),
          .prepare = [](const Table& table, const PrepareContext& context) {
            const double radius = table.number_or(keys_of<CustomKeys>().radius, kAnyDistance);
            return LawData{
                .radii = Matrix(context.species.size(), context.neighbor_species_count, radius),
                .gain_key = "code"};
          }};
}

}  // namespace shoal::core
