#include "core/model/spawning/free_space.hpp"

#include <algorithm>

#include "core/geometry/point_in_mesh.hpp"
#include "core/geometry/queries.hpp"
#include "core/model/compile/obstacle_config.hpp"

namespace shoal::core {

FreeSpace::FreeSpace(const Scene& scene, const CollisionWorld& collision_world)
    : scene_(scene), collision_world_(collision_world) {
  for (int k = 0; k < std::ssize(collision_world.colliders()); ++k) {
    if (collision_world.colliders()[k].shape != SHAPE_MESH) continue;
    auto obstacle = std::ranges::find(meshes_, collision_world.tag_of(k), &MeshObstacle::table);
    if (obstacle == meshes_.end()) {
      const Table& table = scene.obstacles()[collision_world.tag_of(k)];
      const Shape shape = shape_of(table, 3);
      const Side side = shape.is_filled ? Side::kOutside
                                        : (shape.is_container ? Side::kInside : Side::kUndecided);
      obstacle = meshes_.insert(obstacle, {collision_world.tag_of(k), side});
    }
    obstacle->colliders.push_back(k);
  }
}

void FreeSpace::choose_sides(const std::function<Vec3d()>& sample_point) {
  constexpr std::size_t kSamples = 200;
  std::vector<Vec3d> samples;
  for (MeshObstacle& obstacle : meshes_) {
    if (obstacle.side != Side::kUndecided) continue;
    obstacle.side = Side::kInside;
    for (std::size_t k = 0, outside = 0; k < kSamples && obstacle.side == Side::kInside; ++k) {
      if (k == samples.size()) samples.push_back(sample_point());
      if (!surrounds(obstacle, samples[k]) && ++outside > kSamples / 10)
        obstacle.side = Side::kOutside;
    }
  }
}

void FreeSpace::default_to_outside() {
  for (MeshObstacle& obstacle : meshes_) {
    if (obstacle.side == Side::kUndecided) obstacle.side = Side::kOutside;
  }
}

const Table* FreeSpace::obstacle_touching(const Vec3d& center, double radius) const {
  return find_blocker(center, radius, false);
}

const Table* FreeSpace::obstacle_containing(const Vec3d& point) const {
  return find_blocker(point, 0, true);
}

bool FreeSpace::surrounds(const MeshObstacle& obstacle, const Vec3d& point) const {
  return std::ranges::any_of(obstacle.colliders, [&](int k) {
    const Collider& collider = collision_world_.colliders()[k];
    return encloses(collider.mesh, to_vec3d(collider.inverse_scale) *
                                       scalar::Queries().to_local(collider.frame, point));
  });
}

const Table* FreeSpace::find_blocker(const Vec3d& center, double radius, bool inside_only) const {
  scalar::Queries queries{collision_world_.view()};
  const auto path = queries.path_between(center, center, radius);
  const auto blocks = [&](const auto& hit) { return inside_only ? hit.starts_inside : hit.found; };
  if (blocks(queries.sweep_colliders(path, true, SWEEP_ANY))) {
    for (int k = 0; k < std::ssize(collision_world_.colliders()); ++k) {
      if (blocks(queries.sweep_collider(k, path, true, SWEEP_ANY))) {
        return &scene_.obstacles()[collision_world_.tag_of(k)];
      }
    }
  }
  for (const MeshObstacle& obstacle : meshes_) {
    if (obstacle.side != Side::kUndecided &&
        surrounds(obstacle, center) != (obstacle.side == Side::kInside)) {
      return &scene_.obstacles()[obstacle.table];
    }
  }
  return nullptr;
}

}  // namespace shoal::core
