#pragma once

#include <optional>
#include <span>

#include "core/geometry/collision_world.hpp"
#include "core/geometry/terrain.hpp"
#include "core/model/asset_cache.hpp"
#include "core/model/model.hpp"
#include "core/scene/obstacle_keys.hpp"
#include "core/scene/scene.hpp"

/// Interprets [[obstacle]] and [[target]] tables. Keyframes must already be evaluated.
namespace shoal::core {

/// A registry entry for one value of an obstacle's `shape`.
struct ShapeType {
  std::string_view name;
  std::string_view summary;
  const Schema* schema;
  Shape (*make)(const Table& table, int dimensions);
};

std::span<const ShapeType> shape_types();

template <class Keys>
bool is_a(const Table& table) {
  return &table.schema() == &keys_of<Keys>();
}

/// For a mesh or a terrain, the caller supplies the triangles.
Shape shape_of(const Table& obstacle, int dimensions);

/// From `position`, and an obstacle's `rotation` and `scale`. It is not relative to `world.origin`.
Affine placement_of(const Table& object, const World& world);
/// By its keys `units` and `up`.
Affine import_transform(const Table& object, FileSpace space);

std::optional<MotionSource> motion_source_of(const Table& object,
                                             const std::filesystem::path& folder);
/// Null if the table has no `motion`.
std::shared_ptr<const NodeMotion> motion_of(const Table& object,
                                            const std::filesystem::path& folder,
                                            AssetCache& assets);
/// Adds a warning if all of a motion, which may be null, lies outside the run.
void warn_of_unplayed_motion(const Table& object, const NodeMotion* motion, TimeSpan run,
                             std::vector<std::string>& warnings);
MeshSource mesh_source_of(const Table& mesh, const std::filesystem::path& folder);
Terrain terrain_of(const Table& terrain, const World& world);

Domain domain_of(const World& world);

/// Throws InputError if `units` or `up` is set on a table that has no file.
void check_units(const Table& object, const std::filesystem::path& folder);
/// Validates obstacles and targets as far as is possible without opening a file.
void check_obstacles_and_targets(const Scene& scene, const World& world);
/// The same for one obstacle or target, which need not be in the scene.
void check_placed_object(const Table& object, const Scene& scene, const World& world);

}  // namespace shoal::core
