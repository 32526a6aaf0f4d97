#pragma once

#include "core/geometry/transform.hpp"
#include "core/model/model.hpp"
#include "core/scene/scene.hpp"

namespace shoal::core {

/// Validates a scene as a whole and compiles it to a Model. Throws InputError. An open world
/// takes `origin` in place of its own, for agents that do not start where the scene spawns them.
Model compile(const Scene& scene, const std::optional<Vec3d>& origin = {});

/// The origin for agents that start in `region` of a world of this size: its center if that is far
/// from zero, and otherwise zero.
Vec3d origin_for(const Aabb& region, const Vec3d& world_size);

/// The scene with generated values, such as a random matrix, written out as numbers, and with
/// absolute paths. Scenes are saved in this form.
Scene resolved(Scene scene);

}  // namespace shoal::core
