#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/geometry/surface_sampler.hpp"
#include "core/model/model.hpp"

namespace shoal::core {

/// Leaves the center at its default. `table` must be evaluated (no keyframes).
SpawnConfig compile_spawn(const Table& table, const SpawnKeys& keys, const World& world,
                          SpawnShape default_shape);

/// Warns about keys that are set but have no effect on this shape.
void warn_unused_keys(const Table& table, const SpawnKeys& keys, const SpawnConfig& spawn,
                      std::vector<std::string>& warnings);

/// A random point in the shape, relative to its center. A spiral returns its `k`-th point. Only a
/// mesh uses `mesh_sampler`.
SurfacePoint sample_shape(const SpawnConfig& spawn, const SurfaceSampler* mesh_sampler,
                          std::int64_t k, int dimensions, Random& random);

/// A uniformly random direction within `spread` / 2 turns of the unit vector `axis`.
Vec3d sample_cone(const Vec3d& axis, double spread, int dimensions, Random& random);

}  // namespace shoal::core
