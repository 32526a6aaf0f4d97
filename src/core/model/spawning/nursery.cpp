#include "core/model/spawning/nursery.hpp"

#include <algorithm>

#include "core/model/spawning/spawn_shape.hpp"

namespace shoal::core {
namespace {

using Law = MotionData::Law;

/// The nearest position at which a body of this radius is inside the walls.
Point pressed_in(Point point, const World& world, double body) {
  for (int axis = 0; axis < world.dimensions; ++axis) {
    const double margin = std::min(body, world.size[axis] / 2);
    point[axis] =
        scalar::max(world.low[axis] + margin, scalar::min(point[axis], world.high[axis] - margin));
  }
  return point;
}

}  // namespace

Nursery::Nursery(const Scene& scene, const Model& model, const Set& set, const Spawn& spawn,
                 const Scatter* scatter, Parent parent)
    : model_(model),
      motion_(model),
      spawn_(spawn),
      scatter_(scatter),
      parent_(parent),
      space_(scene, set) {
  spawn_.total = std::max<std::int64_t>(spawn_.total, 1);
  if (parent == Parent::kEmitter) space_.keep_outside();
  Random random({model.world.seed, "sides"}, 0);
  space_.choose_sides([&] {
    return within_walls(spawn.center, any_point(random), 0, random)
        .value_or(Spot{spawn.center})
        .place;
  });
}

std::optional<Nursery::Hindrance> Nursery::bear(const Birth& birth, State& state,
                                                std::size_t i) const {
  const double body = motion_.traits(birth.species, birth.id).radius;
  Random random(place_key_, birth.id);
  std::int64_t k = birth.point ? *birth.point : any_point(random);
  Hindrance obstacle = nullptr;
  for (int attempt = 0; attempt < tries_; ++attempt, k = any_point(random)) {
    std::optional<Spot> spot = within_walls(birth.center, k, body, random);
    if (!spot) break;
    obstacle = obstacle_at(spot->place, body);
    if (const auto way = obstacle != nullptr ? way_clear(*spot, attempt, random) : std::nullopt) {
      const double lift = 1.05 * body + 1e-4 * (length(spot->place) + length(spot->outward));
      const Point lifted = spot->place + lift * *way;
      const bool has_walls = model_.world.boundary == Boundary::kWalls;
      spot->place = has_walls ? pressed_in(lifted, model_.world, body) : lifted;
      obstacle = obstacle_at(spot->place, body);
    }
    if (obstacle != nullptr) continue;
    state.id[i] = birth.id;
    state.species[i] = birth.species;
    state.position.set(i, spot->place);
    state.velocity.set(i, birth.drift + velocity_of(birth, *spot, random));
    return std::nullopt;
  }
  return obstacle;
}

/// The direction in which to lift a blocked body off a surface: the spawn mesh may also be an
/// obstacle, and an emitter may sit on a floor.
std::optional<Point> Nursery::way_clear(const Spot& spot, int attempt, Random& random) const {
  if (scatter_ != nullptr) return Law().unit(spot.outward);
  if (parent_ != Parent::kEmitter || space_.obstacle_around(spot.place) != nullptr) return {};
  if (attempt == 0) return spawn_.direction.value_or(Point(0, 1, 0));
  return attempt == 1 ? Point(0, 1, 0) : 2.0 * random.direction(model_.world.dimensions);
}

/// A spiral has one point per agent. An agent whose own point is blocked takes a random one.
std::int64_t Nursery::any_point(Random& random) const {
  return static_cast<std::int64_t>(random.fraction() * static_cast<double>(spawn_.total)) -
         spawn_.first;
}

std::optional<Spot> Nursery::within_walls(const Point& center, std::int64_t k, double body,
                                          Random& random) const {
  // If the shape is inside the box but leaves no room for the body, clamp the body to the walls.
  constexpr int kTriesBeforePressing = 20;
  const World& world = model_.world;
  std::optional<Spot> pressed;
  for (int attempt = 0; attempt < tries_; ++attempt) {
    Spot spot = spot_in(spawn_, scatter_, k, world.dimensions, random);
    spot.place = center + spot.place;
    if (world.boundary != Boundary::kWalls) return spot;
    const Point free = pressed_in(spot.place, world, body);
    if (dot(free - spot.place, free - spot.place) == 0) return spot;
    if (world.contains(spot.place)) pressed = {free, spot.outward};
    if (pressed && attempt >= kTriesBeforePressing) break;
  }
  return pressed;
}

Nursery::Hindrance Nursery::obstacle_at(const Point& place, double body) const {
  const bool wraps = model_.world.boundary == Boundary::kWrap;
  return space_.obstacle_touching(wraps ? Law().wrap(place, motion_.box) : place, body);
}

Point Nursery::velocity_of(const Birth& birth, const Spot& spot, Random& random) const {
  double speed = 0;
  if (spawn_.speed) {
    speed = spawn_.speed->low + random.fraction() * (spawn_.speed->high - spawn_.speed->low);
  } else if (model_.species[birth.species].has_max_speed()) {
    const Law::Traits traits = motion_.traits(birth.species, birth.id);
    speed = (traits.min_speed + traits.max_speed) / 2;
  }
  const int dimensions = model_.world.dimensions;
  const Point aim =
      spawn_.heads_outward ? Law().unit(spot.outward) : spawn_.direction.value_or(Point());
  if (Law().is_zero(aim)) return speed * Random(heading_key_, birth.id).direction(dimensions);
  return speed * in_cone(aim, spawn_.spread, dimensions, random);
}

}  // namespace shoal::core
