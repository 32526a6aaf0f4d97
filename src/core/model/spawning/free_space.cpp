#include "core/model/spawning/free_space.hpp"

#include <algorithm>

#include "core/geometry/queries.hpp"
#include "core/model/compile/obstacle_config.hpp"

namespace shoal::core {

int shell_around(const CollisionWorld& collision_world, std::size_t collider, const Vec3d& point) {
  const Collider& mesh = collision_world.colliders()[collider];
  return collision_world.mesh_of(collider)->shells().around(
      to_vec3d(mesh.inverse_scale) * scalar::Queries().to_local(mesh.frame, point));
}

FreeSpace::FreeSpace(const Scene& scene, const CollisionWorld& collision_world)
    : scene_(scene), collision_world_(collision_world) {
  for (int k = 0; k < std::ssize(collision_world.colliders()); ++k) {
    if (collision_world.colliders()[k].shape != SHAPE_MESH) continue;
    auto obstacle = std::ranges::find(meshes_, collision_world.tag_of(k), &MeshObstacle::table);
    if (obstacle == meshes_.end()) {
      const Table& table = scene.obstacles()[collision_world.tag_of(k)];
      const Shape shape = shape_of(table, 3);
      const FreeSide side = shape.is_filled
                                ? FreeSide::kOutside
                                : (shape.is_container ? FreeSide::kEnclosed : FreeSide::kUndecided);
      obstacle = meshes_.insert(obstacle, {collision_world.tag_of(k), side});
    }
    obstacle->colliders.push_back(k);
  }
}

void FreeSpace::choose_sides(const std::function<Vec3d()>& sample_point, FreeSides& sides) {
  constexpr std::size_t kSamples = 400;
  std::vector<Vec3d> samples;
  for (MeshObstacle& obstacle : meshes_) {
    if (obstacle.side == FreeSide::kOutside) continue;
    FreeSide& side = sides[scene_.obstacles()[obstacle.table].name()];
    if (side == FreeSide::kUndecided ||
        (side == FreeSide::kOutside && obstacle.side == FreeSide::kEnclosed)) {
      while (samples.size() < kSamples) samples.push_back(sample_point());
      side = side_for(obstacle, samples);
    }
    obstacle.side = side;
  }
}

FreeSide FreeSpace::side_for(const MeshObstacle& obstacle, std::span<const Vec3d> samples) const {
  const auto free_with = [&](FreeSide side) {
    return std::ranges::count_if(
        samples, [&](const Vec3d& point) { return is_free(obstacle, side, point); });
  };
  if (obstacle.side == FreeSide::kUndecided &&
      2 * free_with(FreeSide::kEnclosed) <= std::ssize(samples))
    return FreeSide::kOutside;
  return free_with(FreeSide::kInsideWalls) > free_with(FreeSide::kInside) ? FreeSide::kInsideWalls
                                                                          : FreeSide::kInside;
}

std::vector<std::string> FreeSpace::room_notes() const {
  const Key contains = keys_of<ObstacleKeys>().contains;
  std::vector<std::string> notes;
  for (const MeshObstacle& obstacle : meshes_) {
    const Table& table = scene_.obstacles()[obstacle.table];
    if (table.is_set(contains) || obstacle.side == FreeSide::kOutside ||
        obstacle.side == FreeSide::kUndecided)
      continue;
    notes.push_back(table.message(
        contains,
        "is not set, and the mesh surrounds over half of a spawn shape, so it is a room and those "
        "agents start inside; set it to true to confirm that, or to false for a solid"));
  }
  return notes;
}

const Table* FreeSpace::obstacle_touching(const Vec3d& center, double radius) const {
  return find_blocker(center, radius, false);
}

const Table* FreeSpace::obstacle_containing(const Vec3d& point) const {
  return find_blocker(point, 0, true);
}

bool FreeSpace::is_free(const MeshObstacle& obstacle, FreeSide side, const Vec3d& point) const {
  for (const int collider : obstacle.colliders) {
    const int shell = shell_around(collision_world_, collider, point);
    if (shell == Shells::kExterior) continue;
    return side == FreeSide::kEnclosed ||
           collision_world_.mesh_of(collider)->shells().is_hollow(shell, side == FreeSide::kInside);
  }
  return side == FreeSide::kOutside;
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
    if (obstacle.side != FreeSide::kUndecided && !is_free(obstacle, obstacle.side, center)) {
      return &scene_.obstacles()[obstacle.table];
    }
  }
  return nullptr;
}

}  // namespace shoal::core
