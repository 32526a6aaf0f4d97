#include "core/model/spawning/spawn_shape.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/math/math.hpp"
#include "core/geometry/spiral.hpp"
#include "core/model/obstacle.hpp"

namespace shoal::core {
namespace {

using enum SpawnShape;

/// A random unit vector at right angles to `axis`.
Point across_axis(const Point& axis, int dimensions, Random& random) {
  while (true) {
    const Point way = random.direction(dimensions);
    const Point across = way - dot(way, axis) * axis;
    if (length(across) > 1e-3) return (1 / length(across)) * across;
  }
}

/// A radius that is uniformly distributed over the shell's volume.
double in_shell(const Spawn& spawn, int dimensions, Random& random) {
  const auto volume = [&](double r) { return dimensions == 2 ? r * r : r * r * r; };
  const double inner = volume(std::max(0.0, spawn.radius - spawn.thickness / 2));
  const double outer = volume(spawn.radius + spawn.thickness / 2);
  return portable::root(inner + random.fraction() * (outer - inner), dimensions);
}

/// In the shape's local space, before scale and rotation.
Spot plain_spot(const Spawn& spawn, std::int64_t k, int dimensions, Random& random) {
  const auto radial = [](const Point& place) { return Spot{place, place}; };
  const auto blur = [&] { return (spawn.thickness / 2) * random.in_ball(dimensions); };
  Point point;
  switch (spawn.shape) {
    case kBox:
      point = random.in_cube(dimensions);
      for (int axis = 0; axis < dimensions; ++axis) point[axis] *= spawn.size[axis] / 2;
      return radial(point);
    case kBall:
      return radial(spawn.radius * random.in_ball(dimensions));
    case kShell:
      point = random.direction(dimensions);
      return radial(in_shell(spawn, dimensions, random) * point);
    case kSpiral:
      return radial(spawn.radius * spiral_point(spawn.first + k, spawn.total, dimensions));
    case kRing:
      point = spawn.radius * across_axis(spawn.axis, dimensions, random);
      return radial(point + blur());
    case kLine:
      point = (spawn.length * (random.fraction() - 0.5)) * spawn.axis;
      point = point + blur();
      return {point, spawn.heads_outward ? across_axis(spawn.axis, dimensions, random) : Point()};
    case kMesh:
    case kPoint:
      break;
  }
  return {};
}

/// Only the normal is returned in world space. Nonuniform scale stretches some faces more than
/// others, so rejection sampling by each face's area ratio keeps the density uniform.
Spot spot_on_mesh(const Spawn& spawn, const Scatter& scatter, int dimensions, Random& random) {
  const auto [x, y, z] = spawn.turn.axes;
  const double side = spawn.turn.determinant() < 0 ? -1 : 1;
  const Affine of_areas{{side * cross(y, z), side * cross(z, x), side * cross(x, y)}};
  const double most =
      std::max({length(of_areas.axes[0]), length(of_areas.axes[1]), length(of_areas.axes[2])});
  constexpr int kTries = 1000;
  for (int attempt = 0;; ++attempt) {
    const Spot spot = scatter.draw(random);
    const Point normal = of_areas.along(spot.outward);
    if (attempt < kTries && length(normal) < random.fraction() * most * length(spot.outward))
      continue;
    return {spot.place + (spawn.thickness / 2) * random.in_ball(dimensions), (1 / most) * normal};
  }
}

SpawnShape shape_in(const Table& table, const SpawnKeys& keys, SpawnShape usual) {
  if (!table.is_set(keys.shape)) return table.is_set(keys.file) ? kMesh : usual;
  const auto shape = table.word<SpawnShape>(keys.shape);
  if (shape == kMesh && !table.is_set(keys.file)) {
    table.reject(keys.file, "is missing; name a model, such as \"statue.glb\"");
  }
  return shape;
}

}  // namespace

Spawn compile_spawn(const Table& table, const SpawnKeys& keys, const World& world,
                    SpawnShape usual) {
  const int dimensions = world.dimensions;
  const double side = world.shortest_side();
  Point scale = table.point(keys.scale, dimensions);
  if (dimensions == 2) scale.z = greatest_part(abs(scale));

  Spawn spawn{.shape = shape_in(table, keys, usual),
              .size = table.is_set(keys.size) ? table.point(keys.size, dimensions) : world.size,
              .radius = table.number_or(keys.radius, side / 4),
              .thickness = table.number(keys.thickness),
              .length = table.number_or(keys.length, side / 2),
              .turn = Affine::from({}, rotation_of(table, keys.rotation, dimensions), scale),
              .spread = table.number(keys.spread) / 360};
  if (spawn.shape == kRing && dimensions == 2) {
    spawn.axis = {0, 0, 1};
  } else if (table.is_set(keys.axis)) {
    spawn.axis = table.direction(keys.axis, dimensions);
  } else {
    spawn.axis = spawn.shape == kLine ? Point(1, 0, 0) : Point(0, 1, 0);
  }
  if (table.is_set(keys.speed)) spawn.speed = table.range(keys.speed);
  if (table.value(keys.direction).is<std::string>()) {
    spawn.heads_outward = table.text(keys.direction) == "outward";
  } else {
    spawn.direction = table.direction(keys.direction, dimensions);
  }
  return spawn;
}

void warn_of_idle_keys(const Table& table, const SpawnKeys& keys, const Spawn& spawn,
                       std::vector<std::string>& warnings) {
  const Parameter& shapes = table.schema()[keys.shape];
  const auto check = [&](Key key, std::initializer_list<SpawnShape> readers) {
    if (!table.is_set(key) || std::ranges::count(readers, spawn.shape) > 0) return;
    warnings.push_back(table.remark(
        key, fmt::format("has no effect on a {}; remove it, or choose another \"{}\"",
                         shapes.words[static_cast<std::size_t>(spawn.shape)], shapes.name)));
  };
  check(keys.size, {kBox});
  check(keys.radius, {kBall, kShell, kRing, kSpiral});
  check(keys.thickness, {kShell, kRing, kLine, kMesh});
  check(keys.length, {kLine});
  check(keys.axis, {kRing, kLine});
  for (const Key key : {keys.file, keys.units, keys.up}) check(key, {kMesh});
  if (table.is_set(keys.spread) && !spawn.direction && !spawn.heads_outward) {
    warnings.push_back(
        table.remark(keys.spread, "has no effect on a random direction; give it one"));
  }
}

Spot spot_in(const Spawn& spawn, const Scatter* scatter, std::int64_t k, int dimensions,
             Random& random) {
  Spot spot = spawn.shape == kMesh ? spot_on_mesh(spawn, *scatter, dimensions, random)
                                   : plain_spot(spawn, k, dimensions, random);
  spot.place = spawn.turn.along(spot.place);
  if (spawn.shape != kMesh) spot.outward = spawn.turn.along(spot.outward);
  if (dimensions == 2) spot.place.z = spot.outward.z = 0;
  return spot;
}

Point in_cone(const Point& axis, double spread, int dimensions, Random& random) {
  if (spread == 0) return axis;
  const double share = random.fraction();
  const double along = dimensions == 2 ? portable::cos_turns(share * spread / 2)
                                       : 1 - share * (1 - portable::cos_turns(spread / 2));
  return along * axis +
         std::sqrt(std::max(0.0, 1 - along * along)) * across_axis(axis, dimensions, random);
}

}  // namespace shoal::core
