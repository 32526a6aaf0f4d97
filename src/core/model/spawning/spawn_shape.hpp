#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/geometry/scatter.hpp"
#include "core/model/model.hpp"

namespace shoal::core {

/// All but the center. `table` has no keyframes left, and `usual` is its shape if it names none.
Spawn compile_spawn(const Table& table, const SpawnKeys& keys, const World& world,
                    SpawnShape usual);

/// Of keys that are set, and that this shape does not read.
void warn_of_idle_keys(const Table& table, const SpawnKeys& keys, const Spawn& spawn,
                       std::vector<std::string>& warnings);

/// A random place in a shape, from its center. A spiral gives its `k`-th, and only a mesh reads
/// `scatter`.
Spot spot_in(const Spawn& spawn, const Scatter* scatter, std::int64_t k, int dimensions,
             Random& random);

/// A random direction that is at most half of `spread` turns from the unit vector `axis`.
Point in_cone(const Point& axis, double spread, int dimensions, Random& random);

}  // namespace shoal::core
