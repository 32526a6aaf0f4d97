#include "core/model/compile/obstacle_config.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/base/system.hpp"
#include "core/scene/look_keys.hpp"

namespace shoal::core {
namespace {

const ObstacleKeys& obstacle_keys() { return keys_of<ObstacleKeys>(); }

/// In 2D, the box is extruded far enough along z that its ends never matter.
Shape box_of(Vec3d size, int dimensions) {
  if (dimensions == 2) size.z = 2 * max_component(size);
  return {.kind = SHAPE_BOX, .size = size};
}

Shape make_sphere(const Table& table, int /*dimensions*/) {
  return {.kind = SHAPE_SPHERE, .radius = table.number(keys_of<SphereKeys>().radius)};
}

Shape make_box(const Table& table, int dimensions) {
  return box_of(table.point(keys_of<BoxKeys>().size, dimensions), dimensions);
}

Shape make_capsule(const Table& table, int /*dimensions*/) {
  const auto& shape_keys = keys_of<CapsuleKeys>();
  return {.kind = SHAPE_CAPSULE,
          .radius = table.number(shape_keys.radius),
          .core = table.number(shape_keys.length) / 2};
}

Shape make_torus(const Table& table, int /*dimensions*/) {
  const auto& shape_keys = keys_of<TorusKeys>();
  return {.kind = SHAPE_TORUS,
          .radius = table.number(shape_keys.thickness) / 2,
          .core = table.number(shape_keys.radius)};
}

Shape make_plane(const Table& table, int dimensions) {
  const Key size = keys_of<PlaneKeys>().size;
  if (!table.is_set(size)) return {.kind = SHAPE_PLANE};
  if (table.is_set(obstacle_keys().contains) && table.flag(obstacle_keys().contains)) {
    table.reject(obstacle_keys().contains, "leaves no room, as a sheet has no inside; use a box");
  }
  const Value& sides = table.value(size);
  const Value::List list = sides.is_number() ? Value::List{sides} : sides.as<Value::List>();
  return box_of({list.front().number(), 0, list.back().number()}, dimensions);
}

Shape make_mesh(const Table& /*table*/, int /*dimensions*/) { return {.kind = SHAPE_MESH}; }

std::size_t component_count(const Value& value) {
  return value.is_number() ? 1 : value.as<Value::List>().size();
}

Vec3d scale_of(const Table& table, int dimensions) {
  if (dimensions == 3 ||
      (is_a<MeshKeys>(table) && component_count(table.value(obstacle_keys().scale)) != 2)) {
    return table.point(obstacle_keys().scale, 3);
  }
  Vec3d scale = table.point(obstacle_keys().scale, 2);
  scale.z = max_component(abs(scale));
  return scale;
}

}  // namespace

std::span<const ShapeType> shape_types() {
  static const std::array<ShapeType, 7> types = {{
      {"sphere", "A ball, or a disc in 2D.", &keys_of<SphereKeys>(), make_sphere},
      {"box", "A box along its own axes.", &keys_of<BoxKeys>(), make_box},
      {"capsule", "A pillar along y, with round ends.", &keys_of<CapsuleKeys>(), make_capsule},
      {"torus", "A hoop around y, or a ring in 2D.", &keys_of<TorusKeys>(), make_torus},
      {"plane", "A floor that faces +y, and is solid below.", &keys_of<PlaneKeys>(), make_plane},
      {"mesh", "A two-sided surface, which need not be closed.", &keys_of<MeshKeys>(), make_mesh},
      {"terrain", "Rock from seeded noise, with arches and caves.", &keys_of<TerrainKeys>(),
       make_mesh},
  }};
  return types;
}

Shape shape_of(const Table& obstacle, int dimensions) {
  Shape shape = std::ranges::find(shape_types(), &obstacle.schema(), &ShapeType::schema)
                    ->make(obstacle, dimensions);
  shape.is_container =
      obstacle.is_set(obstacle_keys().contains) && obstacle.flag(obstacle_keys().contains);
  shape.is_filled = shape.kind == SHAPE_MESH && !shape.is_container &&
                    (obstacle.is_set(obstacle_keys().contains) || is_a<TerrainKeys>(obstacle));
  return shape;
}

Affine placement_of(const Table& object, const World& world) {
  Vec3d position = is_a<TerrainKeys>(object) ? world.origin + world.center() : Vec3d();
  if (object.is_set(obstacle_keys().position))
    position = object.point(obstacle_keys().position, world.dimensions);
  if (is_a<TargetKeys>(object)) return {.origin = position};
  return Affine::from(position, rotation_of(object, obstacle_keys().rotation, world.dimensions),
                      scale_of(object, world.dimensions));
}

Affine import_transform(const Table& object, FileSpace space) {
  return import_transform(object, obstacle_keys().units, obstacle_keys().up, space);
}

std::optional<MotionSource> motion_source_of(const Table& object,
                                             const std::filesystem::path& folder) {
  const auto is_set = [&](Key key) { return object.is_set(key); };
  if (std::ranges::none_of(obstacle_keys().motion.all(), is_set)) {
    return std::nullopt;
  }
  const Key file = !is_set(obstacle_keys().motion.file) && is_a<MeshKeys>(object)
                       ? keys_of<MeshKeys>().file
                       : obstacle_keys().motion.file;
  for (const Key key : {file, obstacle_keys().motion.node}) {
    if (is_set(key)) continue;
    object.reject(key, "is missing; write motion = { file = \"shot.glb\", node = \"Name\" }");
  }
  return MotionSource{
      folder / object.text(file), object.text(obstacle_keys().motion.node),
      is_set(obstacle_keys().motion.clip) ? object.text(obstacle_keys().motion.clip) : "",
      object.number(obstacle_keys().motion.start)};
}

std::shared_ptr<const NodeMotion> motion_of(const Table& object,
                                            const std::filesystem::path& folder,
                                            AssetCache& assets) {
  const std::optional<MotionSource> source = motion_source_of(object, folder);
  if (!source) return nullptr;
  return load_for_key(object,
                      object.is_set(obstacle_keys().motion.file) ? obstacle_keys().motion.file
                                                                 : keys_of<MeshKeys>().file,
                      [&] { return assets.motion(*source); });
}

void warn_of_unplayed_motion(const Table& object, const NodeMotion* motion, TimeSpan run,
                             std::vector<std::string>& warnings) {
  const std::optional<TimeSpan> span =
      motion != nullptr ? motion->span_if_outside(run) : std::nullopt;
  if (!span) return;
  warnings.push_back(object.message(
      obstacle_keys().motion.node,
      fmt::format(
          "moves from {0:g} to {1:g} s on its file's clock, and the run covers {2:g} to {3:g} s, "
          "so it stands still; set motion.start = {0:g}",
          span->first, span->last, motion->start + run.first, motion->start + run.last)));
}

MeshSource mesh_source_of(const Table& mesh, const std::filesystem::path& folder) {
  const auto& shape_keys = keys_of<MeshKeys>();
  if (!mesh.is_set(shape_keys.file))
    mesh.reject(shape_keys.file, "is missing; name a model, such as \"arch.glb\"");
  MeshSource source{.file = folder / mesh.text(shape_keys.file)};
  if (mesh.is_set(shape_keys.node)) source.nodes = mesh.names(shape_keys.node);
  const std::optional<MotionSource> motion = motion_source_of(mesh, folder);
  if (motion && is_same_file(motion->file, source.file) &&
      (source.nodes.empty() || source.nodes == std::vector{motion->node})) {
    source.moved_node = motion->node;
  }
  return source;
}

Terrain terrain_of(const Table& terrain, const World& world) {
  const auto& shape_keys = keys_of<TerrainKeys>();
  Vec3d size = terrain.is_set(shape_keys.size) ? terrain.point(shape_keys.size, world.dimensions)
                                               : world.size;
  // The terrain's side faces must lie inside a periodic world, to block agents that wrap around.
  if (world.boundary == Boundary::kWrap && !terrain.is_set(shape_keys.size)) size = 0.998 * size;
  if (world.dimensions == 2) size.z = std::min(size.x, size.y);
  return {.size = size,
          .seed = static_cast<std::uint64_t>(terrain.integer(shape_keys.seed)),
          .level = terrain.number(shape_keys.level),
          .relief = terrain.number(shape_keys.relief),
          .feature_size = terrain.number_or(shape_keys.feature_size, max_component(size) / 4),
          .caves = terrain.number(shape_keys.caves),
          .resolution = static_cast<int>(terrain.integer(shape_keys.resolution)),
          .is_2d = world.dimensions == 2};
}

Domain domain_of(const World& world) {
  Domain domain{.box = {world.low, world.high}, .dimensions = world.dimensions};
  if (world.boundary == Boundary::kWalls) domain.boundary = BOUNDARY_WALLS;
  if (world.boundary == Boundary::kWrap) domain.boundary = BOUNDARY_WRAP;
  return domain;
}

void check_units(const Table& object, const std::filesystem::path& folder) {
  if (motion_source_of(object, folder) || is_a<MeshKeys>(object)) return;
  for (const Key key : {obstacle_keys().units, obstacle_keys().up}) {
    if (!object.is_set(key)) continue;
    object.reject(key, is_a<CameraKeys>(object)
                           ? "applies only to a motion; remove it"
                           : "applies only to a mesh or a motion; remove it, or "
                             "use \"scale\" and \"rotation\"");
  }
}

void check_placed_object(const Table& object, const Scene& scene, const World& world) {
  check_units(object, scene.folder());
  std::vector<double> times = object.key_times();
  times.push_back(0);
  for (const double time : times) {
    const Table evaluated = object.at(time);
    placement_of(evaluated, world);
    if (!is_a<TargetKeys>(object)) shape_of(evaluated, world.dimensions);
  }
  if (is_a<TerrainKeys>(object)) terrain_of(object, world);
}

void check_obstacles_and_targets(const Scene& scene, const World& world) {
  for (const Table& obstacle : scene.obstacles()) check_placed_object(obstacle, scene, world);
  for (const Table& target : scene.targets()) check_placed_object(target, scene, world);
}

}  // namespace shoal::core
