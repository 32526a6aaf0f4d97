#include "core/behaviors/steering.hpp"

#include <fmt/core.h>

#include "core/base/text.hpp"

namespace shoal::core {

void require_speed(const Table& table, Key speed, const PrepareContext& context) {
  for (const SpeciesInfo& species : context.species) {
    if (table.is_set(speed) || species.has_max_speed) continue;
    table.reject(speed,
                 fmt::format("is needed, as species {} has no \"max_speed\"; set one of the two",
                             quote(species.name)));
  }
}

}  // namespace shoal::core
