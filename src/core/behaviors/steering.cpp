#include "core/behaviors/steering.hpp"

#include <fmt/core.h>

#include "core/base/text.hpp"

namespace shoal::core {

void require_speed(const Table& table, Key speed, const Setting& setting) {
  for (const Actor& actor : setting.actors) {
    if (table.is_set(speed) || actor.has_max_speed) continue;
    table.reject(speed,
                 fmt::format("is needed, as species {} has no \"max_speed\"; set one of the two",
                             quote(actor.name)));
  }
}

}  // namespace shoal::core
