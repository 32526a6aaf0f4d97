#include "model/spawn.hpp"

#include <cmath>
#include <numbers>

#include "base/math.hpp"
#include "model/motion.hpp"

namespace shoal::core {
namespace {

using Law = MotionData::Law;

/// Point `k` of `n` on a golden spiral over the unit disc or sphere.
Point on_spiral(std::int64_t k, std::int64_t n, int dimensions) {
  const double share = (static_cast<double>(k) + 0.5) / static_cast<double>(n);
  const double turns = static_cast<double>(k) * std::numbers::phi;
  const double across = portable::cos_turns(turns);
  const double along = portable::sin_turns(turns);
  if (dimensions == 2) return std::sqrt(share) * Point(across, along, 0);
  const double height = 1 - 2 * share;
  const double width = std::sqrt(1 - height * height);
  return {width * across, height, width * along};
}

/// A random unit vector at right angles to `axis`.
Point across_axis(const Point& axis, int dimensions, Random& random) {
  while (true) {
    const Point way = random.direction(dimensions);
    const Point across = way - dot(way, axis) * axis;
    if (length(across) > 1e-3) return (1 / length(across)) * across;
  }
}

/// A distance from the centre that fills a shell evenly.
double in_shell(const Spawn& spawn, int dimensions, Random& random) {
  const auto volume = [&](double r) { return dimensions == 2 ? r * r : r * r * r; };
  const double inner = volume(std::max(0.0, spawn.radius - spawn.thickness / 2));
  const double outer = volume(spawn.radius + spawn.thickness / 2);
  return portable::root(inner + random.fraction() * (outer - inner), dimensions);
}

/// A place in the shape, relative to its centre, for the `k`-th agent of the species.
Point in_shape(const Spawn& spawn, std::int64_t k, int dimensions, Random& random) {
  Point point;
  switch (spawn.shape) {
    case SpawnShape::kBox:
      point = random.in_cube(dimensions);
      for (int axis = 0; axis < dimensions; ++axis) point[axis] *= spawn.size[axis] / 2;
      return point;
    case SpawnShape::kBall:
      return spawn.radius * random.in_ball(dimensions);
    case SpawnShape::kShell:
      point = random.direction(dimensions);
      return in_shell(spawn, dimensions, random) * point;
    case SpawnShape::kSpiral:
      return spawn.radius * on_spiral(spawn.first + k, spawn.total, dimensions);
    case SpawnShape::kRing:
      point = spawn.radius * across_axis(spawn.axis, dimensions, random);
      break;
    case SpawnShape::kLine:
      point = (spawn.length * (random.fraction() - 0.5)) * spawn.axis;
      break;
  }
  return point + (spawn.thickness / 2) * random.in_ball(dimensions);
}

/// Draws places until one lies within the walls, if there are any.
std::optional<Point> place(const Spawn& spawn, std::int64_t k, const World& world, double body,
                           Random& random) {
  Point low = world.low;
  Point high = world.high;
  for (int axis = 0; axis < world.dimensions; ++axis) {
    const double margin = std::min(body, world.size[axis] / 2);
    low[axis] += margin;
    high[axis] -= margin;
  }
  // A shape that fits the box but leaves no room for the body is pressed in from the walls.
  std::optional<Point> pressed;
  constexpr int kTries = 10000;
  constexpr int kTriesBeforePressing = 20;
  for (int attempt = 0; attempt < kTries; ++attempt) {
    const Point point = spawn.center + in_shape(spawn, k, world.dimensions, random);
    if (world.boundary != Boundary::kWalls) return point;
    Point free = point;
    for (int axis = 0; axis < world.dimensions; ++axis) {
      free[axis] = scalar::max(low[axis], scalar::min(point[axis], high[axis]));
    }
    if (dot(free - point, free - point) == 0) return point;
    if (world.contains(point)) pressed = free;
    if (pressed && attempt >= kTriesBeforePressing) break;
  }
  return pressed;
}

double starting_speed(const Species& species, const Law::Traits& traits, Random& random) {
  if (const std::optional<Range>& speed = species.spawn.speed) {
    return speed->low + random.fraction() * (speed->high - speed->low);
  }
  return species.has_max_speed() ? (traits.min_speed + traits.max_speed) / 2 : 0;
}

/// The heading of an agent that has never moved.
Point first_heading(const Model& model, RandomKey key, SpeciesId species, std::uint32_t id) {
  if (const std::optional<Point>& given = model.species[species].spawn.direction) return *given;
  return Random(key, id).direction(model.world.dimensions);
}

}  // namespace

State spawn(const Scene& scene, const Model& model, const Workers& workers) {
  const MotionData motion(model);
  const RandomKey place_key(model.world.seed, "spawn");
  const RandomKey heading_key(model.world.seed, "heading");
  State state(model.world.dimensions, model.agent_count());
  state.step = -model.timing.steps_in(model.timing.warmup);

  std::size_t first = 0;
  for (std::size_t index = 0; index < model.species.size(); ++index) {
    const Species& species = model.species[index];
    workers.for_each(species.count, kLightGrain, [&](std::size_t k) {
      const auto id = static_cast<std::uint32_t>(first + k);
      state.id[id] = id;
      state.species[id] = static_cast<SpeciesId>(index);
      const Law::Traits traits = motion.traits(state.species[id], id);
      Random random(place_key, id);
      const std::optional<Point> position =
          place(species.spawn, static_cast<std::int64_t>(k), model.world, traits.radius, random);
      if (!position) {
        scene.species()[species.table].reject(keys_of<SpeciesKeys>().spawn_shape,
                                              "lies wholly or almost wholly outside the walls; "
                                              "move or shrink it, or enlarge \"world.size\"");
      }
      state.position.set(id, *position);
      state.velocity.set(id, starting_speed(species, traits, random) *
                                 first_heading(model, heading_key, state.species[id], id));
    });
    first += species.count;
  }
  conform(state, model);
  return state;
}

void conform(State& state, const Model& model) {
  const bool derive_heading = model.needs_heading() && state.heading.empty();
  state.heading.resize(state.size(), model.needs_heading() ? state.dimensions : 0);
  state.smoothed.resize(state.size(), model.needs_smoothing() ? state.dimensions : 0);

  const MotionData motion(model);
  const RandomKey heading_key(model.world.seed, "heading");
  Law law;
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (model.world.boundary == Boundary::kWrap) {
      state.position.set(i, law.wrap(state.position.get(i), motion.box));
    }
    if (derive_heading) {
      const Point velocity = state.velocity.get(i);
      state.heading.set(i, law.is_zero(velocity)
                               ? first_heading(model, heading_key, state.species[i], state.id[i])
                               : law.unit(velocity));
    }
  }
}

}  // namespace shoal::core
