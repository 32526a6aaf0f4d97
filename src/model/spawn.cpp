#include "model/spawn.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/math.hpp"
#include "geometry/spiral.hpp"
#include "model/free_space.hpp"
#include "model/motion.hpp"
#include "model/pose.hpp"

namespace shoal::core {
namespace {

using Law = MotionData::Law;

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
      return spawn.radius * spiral_point(spawn.first + k, spawn.total, dimensions);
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

/// Finds places for the agents of one species, within the walls and clear of the obstacles.
class Nursery {
 public:
  Nursery(const Scene& scene, const Model& model, const MotionData& motion, const Set& set,
          SpeciesId species, const std::optional<Point>& center)
      : model_(model),
        motion_(motion),
        species_(species),
        table_(scene.species()[model.species[species].table]),
        spawn_(model.species[species].spawn),
        space_(scene, set) {
    spawn_.center = center.value_or(spawn_.center);
    spawn_.total = std::max<std::int64_t>(spawn_.total, 1);
    Random random({model.world.seed, "sides"}, 0);
    space_.choose_sides([&] { return draw(any_point(random), 0, random); });
  }

  /// Fills in place `i` of the state. `k` is the agent's number within its species.
  void bear(State& state, std::size_t i, std::uint32_t id, std::optional<std::int64_t> k) const {
    const Law::Traits traits = motion_.traits(species_, id);
    Random random(place_key_, id);
    state.id[i] = id;
    state.species[i] = species_;
    state.position.set(i, find_place(k ? *k : any_point(random), traits.radius, random));
    state.velocity.set(i, starting_speed(model_.species[species_], traits, random) *
                              first_heading(model_, heading_key_, species_, id));
  }

 private:
  /// A spiral has a point for each agent, and one that cannot have its own takes any other.
  std::int64_t any_point(Random& random) const {
    return static_cast<std::int64_t>(random.fraction() * static_cast<double>(spawn_.total)) -
           spawn_.first;
  }

  Point draw(std::int64_t k, double body, Random& random) const {
    const std::optional<Point> point = place(spawn_, k, model_.world, body, random);
    if (point) return *point;
    table_.reject(keys_of<SpeciesKeys>().spawn_shape,
                  "lies wholly or almost wholly outside the walls; move or shrink it, or enlarge "
                  "\"world.size\"");
  }

  Point find_place(std::int64_t k, double body, Random& random) const {
    constexpr int kTries = 20000;
    for (int tries = 1;; ++tries, k = any_point(random)) {
      const Point point = draw(k, body, random);
      const bool wraps = model_.world.boundary == Boundary::kWrap;
      const Table* obstacle =
          space_.obstacle_touching(wraps ? Law().wrap(point, motion_.box) : point, body);
      if (obstacle == nullptr) return point;
      if (tries < kTries) continue;
      table_.reject(keys_of<SpeciesKeys>().spawn_shape,
                    fmt::format("has no room for a body, because of {}; move or enlarge the spawn "
                                "shape, or lower \"radius\"",
                                obstacle->label()));
    }
  }

  const Model& model_;
  const MotionData& motion_;
  SpeciesId species_;
  const Table& table_;
  Spawn spawn_;
  FreeSpace space_;
  RandomKey place_key_{model_.world.seed, "spawn"};
  RandomKey heading_key_{model_.world.seed, "heading"};
};

}  // namespace

State spawn(const Scene& scene, const Model& model, const Set& set, const Workers& workers) {
  State state(model.world.dimensions, model.agent_count());
  state.step = model.timing.first_step();
  const MotionData motion(model);
  std::size_t first = 0;
  for (std::size_t index = 0; index < model.species.size(); ++index) {
    const std::size_t count = model.species[index].count;
    if (count == 0) continue;
    const Nursery nursery(scene, model, motion, set, static_cast<SpeciesId>(index), std::nullopt);
    workers.for_each(count, kLightGrain, [&](std::size_t k) {
      nursery.bear(state, first + k, static_cast<std::uint32_t>(first + k), k);
    });
    first += count;
  }
  conform(state, model);
  return state;
}

State spawn_more(const Scene& scene, const Model& model, const Set& set, const Brood& brood) {
  State state(model.world.dimensions, brood.count);
  if (brood.count == 0) return state;
  const MotionData motion(model);
  const Nursery nursery(scene, model, motion, set, brood.species, brood.center);
  for (std::uint32_t i = 0; i < brood.count; ++i) {
    nursery.bear(state, i, brood.first_id + i, std::nullopt);
  }
  conform(state, model);
  return state;
}

void conform(State& state, const Model& model) {
  const bool derive_heading = model.needs_heading() && state.heading.empty();
  state.heading.resize(state.size(), model.needs_heading() ? state.dimensions : 0);
  state.smoothed.resize(state.size(), model.needs_smoothing() ? state.dimensions : 0);
  const bool derive_pose = model.needs_pose() && state.pose[0].empty();
  for (Column<float>& column : state.pose) column.resize(model.needs_pose() ? state.size() : 0);

  const MotionData motion(model);
  const PoseData poses(model);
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
    if (derive_pose) set_pose(state, i, poses.first_pose(state.id[i], state.heading.get(i)));
  }
}

}  // namespace shoal::core
