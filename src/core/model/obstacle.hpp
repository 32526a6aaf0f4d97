#pragma once

#include <optional>
#include <span>

#include "core/model/assets.hpp"
#include "core/geometry/set.hpp"
#include "core/geometry/terrain.hpp"
#include "core/model/model.hpp"
#include "core/scene/scene.hpp"
#include "core/scene/set_keys.hpp"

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
Quaternion rotation_of(const Table& table, Key key, int dimensions);
/// From `position`, and an obstacle's `rotation` and `scale`.
Affine placement_of(const Table& prop, const World& world);
/// Converts a file's units and up axis to Shoal's. `units` and `up` override the file's own.
Affine conversion_of(const Table& table, Key units, Key up, FileSpace space);
Affine conversion_of(const Table& prop, FileSpace space);

std::optional<MotionSource> motion_source_of(const Table& prop,
                                             const std::filesystem::path& folder);
/// Null if the table has no `motion`.
std::shared_ptr<const NodeMotion> motion_of(const Table& prop, const std::filesystem::path& folder,
                                            Assets& assets);
MeshSource mesh_source_of(const Table& mesh, const std::filesystem::path& folder);
Terrain terrain_of(const Table& terrain, const World& world);

Surroundings surroundings_of(const World& world);

/// Throws InputError if `units` or `up` is set on a table that has no file.
void check_units(const Table& prop, const std::filesystem::path& folder);
/// Validates obstacles and targets as far as is possible without opening a file.
void check_props(const Scene& scene, const World& world);

}  // namespace shoal::core
