#pragma once

#include "core/sim/sites/site_context.hpp"

namespace shoal::core {

/// Throws InputError if a `walk` has no ground that a body can stand on.
void require_ground(const SiteContext& context, const Behavior& behavior);

/// Stands a `walk`'s agents on its ground: all over it or, if their species gives a spawn shape,
/// nearest to where they spawned.
void stand_on_ground(const SiteContext& context, const Behavior& behavior, State& state);

}  // namespace shoal::core
