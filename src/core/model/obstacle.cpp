#include "core/model/obstacle.hpp"

#include <algorithm>
#include <array>

#include "core/scene/look_keys.hpp"

namespace shoal::core {
namespace {

const ObstacleKeys& keys() { return keys_of<ObstacleKeys>(); }

/// In 2D, the box is extruded far enough along z that its ends never matter.
Shape box_of(Point size, int dimensions) {
  if (dimensions == 2) size.z = 2 * greatest_part(size);
  return {.kind = SHAPE_BOX, .size = size};
}

Shape make_sphere(const Table& table, int /*dimensions*/) {
  return {.kind = SHAPE_SPHERE, .radius = table.number(keys_of<SphereKeys>().radius)};
}

Shape make_box(const Table& table, int dimensions) {
  return box_of(table.point(keys_of<BoxKeys>().size, dimensions), dimensions);
}

Shape make_capsule(const Table& table, int /*dimensions*/) {
  const auto& own = keys_of<CapsuleKeys>();
  return {.kind = SHAPE_CAPSULE,
          .radius = table.number(own.radius),
          .core = table.number(own.length) / 2};
}

Shape make_torus(const Table& table, int /*dimensions*/) {
  const auto& own = keys_of<TorusKeys>();
  return {.kind = SHAPE_TORUS,
          .radius = table.number(own.thickness) / 2,
          .core = table.number(own.radius)};
}

Shape make_plane(const Table& table, int dimensions) {
  const Key size = keys_of<PlaneKeys>().size;
  if (!table.is_set(size)) return {.kind = SHAPE_PLANE};
  if (table.is_set(keys().contains) && table.flag(keys().contains)) {
    table.reject(keys().contains, "leaves no room, as a sheet has no inside; use a box");
  }
  const Value& sides = table.value(size);
  const Value::List list = sides.is_number() ? Value::List{sides} : sides.as<Value::List>();
  return box_of({list.front().number(), 0, list.back().number()}, dimensions);
}

Shape make_mesh(const Table& /*table*/, int /*dimensions*/) { return {.kind = SHAPE_MESH}; }

std::size_t parts_in(const Value& value) {
  return value.is_number() ? 1 : value.as<Value::List>().size();
}

Point scale_of(const Table& table, int dimensions) {
  if (dimensions == 3 || (is_a<MeshKeys>(table) && parts_in(table.value(keys().scale)) != 2)) {
    return table.point(keys().scale, 3);
  }
  Point scale = table.point(keys().scale, 2);
  scale.z = greatest_part(abs(scale));
  return scale;
}

void check_prop(const Table& prop, const Scene& scene, const World& world) {
  check_units(prop, scene.folder());
  std::vector<double> times = prop.key_times();
  times.push_back(0);
  for (const double time : times) {
    const Table still = prop.at(time);
    placement_of(still, world);
    if (!is_a<PropKeys>(prop)) shape_of(still, world.dimensions);
  }
  if (is_a<TerrainKeys>(prop)) terrain_of(prop, world);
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
  shape.contains = obstacle.is_set(keys().contains) && obstacle.flag(keys().contains);
  shape.is_filled = shape.kind == SHAPE_MESH && !shape.contains &&
                    (obstacle.is_set(keys().contains) || is_a<TerrainKeys>(obstacle));
  return shape;
}

Quaternion rotation_of(const Table& table, Key key, int dimensions) {
  const Value& value = table.value(key);
  if (value.is_number()) {
    return Quaternion::from_degrees(value.number() * scalar::Algebra().sky_of(dimensions));
  }
  if (parts_in(value) == 2) {
    table.reject(key, "has two numbers; use one angle, or three for x, y and z");
  }
  const Point parts = table.point(key, 3);
  if (parts_in(value) == 3) return Quaternion::from_degrees(parts);
  return Quaternion{parts, value.as<Value::List>()[3].number()}.normalized();
}

Affine placement_of(const Table& prop, const World& world) {
  Point position = is_a<TerrainKeys>(prop) ? world.center() : Point();
  if (prop.is_set(keys().position)) position = prop.point(keys().position, world.dimensions);
  if (is_a<PropKeys>(prop)) return {.origin = position};
  return Affine::from(position, rotation_of(prop, keys().rotation, world.dimensions),
                      scale_of(prop, world.dimensions));
}

Affine conversion_of(const Table& table, Key units, Key up, FileSpace space) {
  if (table.is_set(units)) {
    constexpr std::array kMeters = {1.0, 0.01, 0.001, 1000.0, 0.0254, 0.3048, 0.9144};
    space.meters_per_unit = table.value(units).is_number()
                                ? table.number(units)
                                : kMeters[table.word<std::size_t>(units)];
  }
  if (table.is_set(up)) space.up = Affine().axes[table.word<std::size_t>(up)];

  // The smallest rotation that takes the file's up axis to +y. For z-up, it matches Blender's
  // exporters.
  const Point x = space.up.x == 0 ? Point(1, 0, 0) : Point(0, -space.up.x, 0);
  return Affine::scaling(Point(space.meters_per_unit)) *
         Affine{{x, space.up, cross(x, space.up)}}.inverse();
}

Affine conversion_of(const Table& prop, FileSpace space) {
  return conversion_of(prop, keys().units, keys().up, space);
}

std::optional<MotionSource> motion_source_of(const Table& prop,
                                             const std::filesystem::path& folder) {
  const auto is_set = [&](Key key) { return prop.is_set(key); };
  if (std::ranges::none_of(std::array{keys().motion_file, keys().motion_node, keys().motion_clip},
                           is_set)) {
    return std::nullopt;
  }
  const Key file = !is_set(keys().motion_file) && is_a<MeshKeys>(prop) ? keys_of<MeshKeys>().file
                                                                       : keys().motion_file;
  for (const Key key : {file, keys().motion_node}) {
    if (is_set(key)) continue;
    prop.reject(key, "is missing; write motion = { file = \"shot.glb\", node = \"Name\" }");
  }
  return MotionSource{folder / prop.text(file), prop.text(keys().motion_node),
                      is_set(keys().motion_clip) ? prop.text(keys().motion_clip) : ""};
}

std::shared_ptr<const NodeMotion> motion_of(const Table& prop, const std::filesystem::path& folder,
                                            Assets& assets) {
  const std::optional<MotionSource> source = motion_source_of(prop, folder);
  if (!source) return nullptr;
  return loaded_for(prop,
                    prop.is_set(keys().motion_file) ? keys().motion_file : keys_of<MeshKeys>().file,
                    [&] { return assets.motion(*source); });
}

MeshSource mesh_source_of(const Table& mesh, const std::filesystem::path& folder) {
  const auto& own = keys_of<MeshKeys>();
  if (!mesh.is_set(own.file))
    mesh.reject(own.file, "is missing; name a model, such as \"arch.glb\"");
  MeshSource source{.file = folder / mesh.text(own.file)};
  if (mesh.is_set(own.node)) source.nodes = mesh.names(own.node);
  const std::optional<MotionSource> motion = motion_source_of(mesh, folder);
  std::error_code missing;
  if (motion && std::filesystem::equivalent(motion->file, source.file, missing) &&
      (source.nodes.empty() || source.nodes == std::vector{motion->node})) {
    source.moved_node = motion->node;
  }
  return source;
}

Terrain terrain_of(const Table& terrain, const World& world) {
  const auto& own = keys_of<TerrainKeys>();
  Point size = terrain.is_set(own.size) ? terrain.point(own.size, world.dimensions) : world.size;
  // The terrain's side faces must lie inside a periodic world, to block agents that wrap around.
  if (world.boundary == Boundary::kWrap && !terrain.is_set(own.size)) size = 0.998 * size;
  if (world.dimensions == 2) size.z = std::min(size.x, size.y);
  return {.size = size,
          .seed = static_cast<std::uint64_t>(terrain.integer(own.seed)),
          .level = terrain.number(own.level),
          .relief = terrain.number(own.relief),
          .feature_size = terrain.number_or(own.feature_size, greatest_part(size) / 4),
          .caves = terrain.number(own.caves),
          .resolution = static_cast<int>(terrain.integer(own.resolution)),
          .is_flat = world.dimensions == 2};
}

Surroundings surroundings_of(const World& world) {
  Surroundings surroundings{.box = {world.low, world.high}, .dimensions = world.dimensions};
  if (world.boundary == Boundary::kWalls) surroundings.edges = EDGES_WALLS;
  if (world.boundary == Boundary::kWrap) surroundings.edges = EDGES_WRAP;
  return surroundings;
}

void check_units(const Table& prop, const std::filesystem::path& folder) {
  if (motion_source_of(prop, folder) || is_a<MeshKeys>(prop)) return;
  for (const Key key : {keys().units, keys().up}) {
    if (!prop.is_set(key)) continue;
    prop.reject(key, is_a<CameraKeys>(prop) ? "applies only to a motion; remove it"
                                            : "applies only to a mesh or a motion; remove it, or "
                                              "use \"scale\" and \"rotation\"");
  }
}

void check_props(const Scene& scene, const World& world) {
  for (const Table& obstacle : scene.obstacles()) check_prop(obstacle, scene, world);
  for (const Table& target : scene.targets()) check_prop(target, scene, world);
}

}  // namespace shoal::core
