#include "core/model/spawning/spawn_shape.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/math/portable_math.hpp"
#include "core/geometry/spiral.hpp"
#include "core/model/compile/obstacle_config.hpp"

namespace shoal::core {
namespace {

using enum SpawnShape;

/// A random unit vector at right angles to `axis`.
Vec3d random_perpendicular(const Vec3d& axis, int dimensions, Random& random) {
  while (true) {
    const Vec3d direction = random.direction(dimensions);
    const Vec3d across = direction - dot(direction, axis) * axis;
    if (length(across) > 1e-3) return (1 / length(across)) * across;
  }
}

/// A radius that is uniformly distributed over the shell's volume.
double sample_shell_radius(const SpawnConfig& spawn, int dimensions, Random& random) {
  const auto volume = [&](double r) { return dimensions == 2 ? r * r : r * r * r; };
  const double inner = volume(std::max(0.0, spawn.radius - spawn.thickness / 2));
  const double outer = volume(spawn.radius + spawn.thickness / 2);
  return portable::root(inner + random.uniform() * (outer - inner), dimensions);
}

/// In the shape's local space, before scale and rotation.
SurfacePoint sample_primitive(const SpawnConfig& spawn, std::int64_t k, int dimensions,
                              Random& random) {
  const auto radial = [](const Vec3d& position) { return SurfacePoint{position, position}; };
  const auto jitter = [&] { return (spawn.thickness / 2) * random.in_ball(dimensions); };
  Vec3d point;
  switch (spawn.shape) {
    case kBox:
      point = random.in_cube(dimensions);
      for (int axis = 0; axis < dimensions; ++axis) point[axis] *= spawn.size[axis] / 2;
      return radial(point);
    case kBall:
      return radial(spawn.radius * random.in_ball(dimensions));
    case kShell:
      point = random.direction(dimensions);
      return radial(sample_shell_radius(spawn, dimensions, random) * point);
    case kSpiral:
      return radial(spawn.radius *
                    spiral_point(spawn.spiral_offset + k, spawn.spiral_size, dimensions));
    case kRing:
      point = spawn.radius * random_perpendicular(spawn.axis, dimensions, random);
      return radial(point + jitter());
    case kLine:
      point = (spawn.length * (random.uniform() - 0.5)) * spawn.axis;
      point = point + jitter();
      return {point,
              spawn.heads_outward ? random_perpendicular(spawn.axis, dimensions, random) : Vec3d()};
    case kMesh:
    case kPoint:
      break;
  }
  return {};
}

/// Only the normal is returned in world space. Nonuniform scale stretches some faces more than
/// others, so rejection sampling by each face's area ratio keeps the density uniform.
SurfacePoint sample_mesh(const SpawnConfig& spawn, const SurfaceSampler& mesh_sampler,
                         int dimensions, Random& random) {
  const auto [x, y, z] = spawn.transform.axes;
  const double side = spawn.transform.determinant() < 0 ? -1 : 1;
  const Affine cofactor{{side * cross(y, z), side * cross(z, x), side * cross(x, y)}};
  const double max_stretch =
      std::max({length(cofactor.axes[0]), length(cofactor.axes[1]), length(cofactor.axes[2])});
  constexpr int kMaxAttempts = 1000;
  for (int attempt = 0;; ++attempt) {
    const SurfacePoint point_sample = mesh_sampler.sample(random);
    const Vec3d normal = cofactor.transform_vector(point_sample.outward);
    if (attempt < kMaxAttempts &&
        length(normal) < random.uniform() * max_stretch * length(point_sample.outward))
      continue;
    return {point_sample.position + (spawn.thickness / 2) * random.in_ball(dimensions),
            (1 / max_stretch) * normal};
  }
}

SpawnShape read_shape(const Table& table, const SpawnKeys& keys, SpawnShape default_shape) {
  if (!table.is_set(keys.shape)) return table.is_set(keys.file) ? kMesh : default_shape;
  const auto shape = table.choice<SpawnShape>(keys.shape);
  if (shape == kMesh && !table.is_set(keys.file)) {
    table.reject(keys.file, "is missing; name a model, such as \"statue.glb\"");
  }
  return shape;
}

}  // namespace

SpawnConfig compile_spawn(const Table& table, const SpawnKeys& keys, const World& world,
                          SpawnShape default_shape) {
  const int dimensions = world.dimensions;
  const double side = world.shortest_side();
  Vec3d scale = table.point(keys.scale, dimensions);
  if (dimensions == 2) scale.z = max_component(abs(scale));

  SpawnConfig spawn{
      .shape = read_shape(table, keys, default_shape),
      .size = table.is_set(keys.size) ? table.point(keys.size, dimensions) : world.size,
      .radius = table.number_or(keys.radius, side / 4),
      .thickness = table.number(keys.thickness),
      .length = table.number_or(keys.length, side / 2),
      .transform = Affine::from({}, rotation_of(table, keys.rotation, dimensions), scale),
      .spread = table.number(keys.spread) / 360};
  // A file stands where its coordinates say, as it does as an obstacle.
  spawn.center = spawn.shape == kMesh ? Vec3d() - world.origin : world.center();
  if (spawn.shape == kRing && dimensions == 2) {
    spawn.axis = {0, 0, 1};
  } else if (table.is_set(keys.axis)) {
    spawn.axis = table.direction(keys.axis, dimensions);
  } else {
    spawn.axis = spawn.shape == kLine ? Vec3d(1, 0, 0) : Vec3d(0, 1, 0);
  }
  if (table.is_set(keys.speed)) spawn.speed = table.range(keys.speed);
  if (table.value(keys.direction).is<std::string>()) {
    spawn.heads_outward = table.text(keys.direction) == "outward";
  } else {
    spawn.direction = table.direction(keys.direction, dimensions);
  }
  return spawn;
}

void warn_unused_keys(const Table& table, const SpawnKeys& keys, const SpawnConfig& spawn,
                      std::vector<std::string>& warnings) {
  const Parameter& shapes = table.schema()[keys.shape];
  const auto check = [&](Key key, std::initializer_list<SpawnShape> readers) {
    if (!table.is_set(key) || std::ranges::count(readers, spawn.shape) > 0) return;
    warnings.push_back(table.message(
        key, fmt::format("has no effect on a {}; remove it, or choose another \"{}\"",
                         shapes.choices[static_cast<std::size_t>(spawn.shape)], shapes.name)));
  };
  check(keys.size, {kBox});
  check(keys.radius, {kBall, kShell, kRing, kSpiral});
  check(keys.thickness, {kShell, kRing, kLine, kMesh});
  check(keys.length, {kLine});
  check(keys.axis, {kRing, kLine});
  for (const Key key : {keys.file, keys.units, keys.up}) check(key, {kMesh});
  if (table.is_set(keys.spread) && !spawn.direction && !spawn.heads_outward) {
    warnings.push_back(
        table.message(keys.spread, "has no effect on a random direction; give it one"));
  }
}

SurfacePoint sample_shape(const SpawnConfig& spawn, const SurfaceSampler* mesh_sampler,
                          std::int64_t k, int dimensions, Random& random) {
  SurfacePoint point_sample = spawn.shape == kMesh
                                  ? sample_mesh(spawn, *mesh_sampler, dimensions, random)
                                  : sample_primitive(spawn, k, dimensions, random);
  point_sample.position = spawn.transform.transform_vector(point_sample.position);
  if (spawn.shape != kMesh)
    point_sample.outward = spawn.transform.transform_vector(point_sample.outward);
  if (dimensions == 2) point_sample.position.z = point_sample.outward.z = 0;
  return point_sample;
}

Vec3d sample_cone(const Vec3d& axis, double spread, int dimensions, Random& random) {
  if (spread == 0) return axis;
  const double fraction = random.uniform();
  const double along = dimensions == 2 ? portable::cos_turns(fraction * spread / 2)
                                       : 1 - fraction * (1 - portable::cos_turns(spread / 2));
  return along * axis + std::sqrt(std::max(0.0, 1 - along * along)) *
                            random_perpendicular(axis, dimensions, random);
}

}  // namespace shoal::core
