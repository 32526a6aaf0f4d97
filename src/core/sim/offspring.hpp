#pragma once

#include "core/geometry/collision_types.hpp"
#include "core/model/state/state.hpp"

namespace shoal::core {

/// A copy of each parent, with age 0 and ids from `first_id` on, in the order of the parents' ids.
/// Each is swept from its parent to beside it, so it starts on the same side of every obstacle. The
/// obstacles must be at rest.
State make_offspring(const State& parents, const Model& model, const CollisionWorldView& obstacles,
                     std::uint64_t first_id, const ThreadPool& workers);

}  // namespace shoal::core
