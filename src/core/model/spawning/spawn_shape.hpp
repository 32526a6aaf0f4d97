#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/geometry/scatter.hpp"
#include "core/model/model.hpp"

namespace shoal::core {

/// Compiles everything but the center. `table` must be evaluated (no keyframes).
Spawn compile_spawn(const Table& table, const SpawnKeys& keys, const World& world,
                    SpawnShape usual);

/// Warns about keys that are set but have no effect on this shape.
void warn_of_idle_keys(const Table& table, const SpawnKeys& keys, const Spawn& spawn,
                       std::vector<std::string>& warnings);

/// A random point in the shape, relative to its center. A spiral returns its `k`-th point. Only a
/// mesh uses `mesh_sampler`.
Spot spot_in(const Spawn& spawn, const Scatter* scatter, std::int64_t k, int dimensions,
             Random& random);

/// A uniformly random direction within `spread` / 2 turns of the unit vector `axis`.
Point in_cone(const Point& axis, double spread, int dimensions, Random& random);

}  // namespace shoal::core
