#include "core/model/spawning/spawn_sampler.hpp"

#include <algorithm>

#include "core/model/spawning/spawn_shape.hpp"

namespace shoal::core {
namespace {

using Law = MotionData::Law;

/// The nearest position at which a body of this radius is inside the walls.
Vec3d clamp_to_walls(Vec3d point, const World& world, double body_radius) {
  for (int axis = 0; axis < world.dimensions; ++axis) {
    const double margin = std::min(body_radius, world.size[axis] / 2);
    point[axis] =
        scalar::max(world.low[axis] + margin, scalar::min(point[axis], world.high[axis] - margin));
  }
  return point;
}

}  // namespace

SpawnSampler::SpawnSampler(const Scene& scene, const Model& model,
                           const CollisionWorld& collision_world, const SpawnConfig& spawn,
                           const SurfaceSampler* mesh_sampler, Source source, FreeSides* sides)
    : model_(model),
      motion_(model),
      spawn_(spawn),
      mesh_sampler_(mesh_sampler),
      source_(source),
      space_(scene, collision_world) {
  spawn_.spiral_size = std::max<std::int64_t>(spawn_.spiral_size, 1);
  Random random({model.world.seed, "sides"}, 0);
  const auto sample_point = [&] {
    const SurfacePoint sample =
        sample_within_walls(spawn.center, random_spiral_index(random), 0, random)
            .value_or(SurfacePoint{spawn.center});
    // A spawn mesh may also be an obstacle, whose surface is on neither side of it.
    const Vec3d point =
        sample.position + (mesh_sampler != nullptr ? 1e-4 * (1 + length(sample.position)) : 0) *
                              Law().unit(sample.outward);
    return model.world.boundary == Boundary::kWrap ? Law().wrap(point, motion_.box) : point;
  };
  FreeSides unused;

  space_.choose_sides(sample_point, sides != nullptr ? *sides : unused);
}

std::optional<SpawnSampler::Blocker> SpawnSampler::place(const SpawnRequest& request, State& state,
                                                         std::size_t i) const {
  const double body_radius = motion_.agent_params(request.species, request.id).radius;
  Random random(position_key_, request.id);
  std::int64_t k = request.spiral_index ? *request.spiral_index : random_spiral_index(random);
  Blocker obstacle = nullptr;
  for (int attempt = 0; attempt < max_attempts_; ++attempt, k = random_spiral_index(random)) {
    std::optional<SurfacePoint> point_sample =
        sample_within_walls(request.center, k, body_radius, random);
    if (!point_sample) break;
    obstacle = obstacle_at(point_sample->position, body_radius);
    if (const auto direction =
            obstacle != nullptr ? escape_direction(*point_sample, attempt, random) : std::nullopt) {
      const double lift = 1.05 * body_radius +
                          1e-4 * (length(point_sample->position) + length(point_sample->outward));
      const Vec3d lifted = point_sample->position + lift * *direction;
      const bool has_walls = model_.world.boundary == Boundary::kWalls;
      point_sample->position =
          has_walls ? clamp_to_walls(lifted, model_.world, body_radius) : lifted;
      obstacle = obstacle_at(point_sample->position, body_radius);
    }
    if (obstacle != nullptr) continue;
    state.id[i] = request.id;
    state.species[i] = request.species;
    state.position.set(i, point_sample->position);
    state.velocity.set(
        i, request.inherited_velocity + initial_velocity(request, *point_sample, random));
    return std::nullopt;
  }
  return obstacle;
}

/// The direction in which to lift a blocked body off a surface: the spawn mesh may also be an
/// obstacle, and an emitter may sit on a floor.
std::optional<Vec3d> SpawnSampler::escape_direction(const SurfacePoint& point_sample, int attempt,
                                                    Random& random) const {
  if (mesh_sampler_ != nullptr) return Law().unit(point_sample.outward);
  if (source_ != Source::kEmitter || space_.obstacle_containing(point_sample.position) != nullptr)
    return {};
  if (attempt == 0) return spawn_.direction.value_or(Vec3d(0, 1, 0));
  return attempt == 1 ? Vec3d(0, 1, 0) : 2.0 * random.direction(model_.world.dimensions);
}

/// A spiral has one point per agent. An agent whose own point is blocked takes a random one.
std::int64_t SpawnSampler::random_spiral_index(Random& random) const {
  return static_cast<std::int64_t>(random.uniform() * static_cast<double>(spawn_.spiral_size)) -
         spawn_.spiral_offset;
}

std::optional<SurfacePoint> SpawnSampler::sample_within_walls(const Vec3d& center, std::int64_t k,
                                                              double body_radius,
                                                              Random& random) const {
  // If the shape is inside the box but leaves no room for the body, clamp the body to the walls.
  constexpr int kAttemptsBeforeClamping = 20;
  const World& world = model_.world;
  std::optional<SurfacePoint> clamped;
  for (int attempt = 0; attempt < max_attempts_; ++attempt) {
    SurfacePoint point_sample = sample_shape(spawn_, mesh_sampler_, k, world.dimensions, random);
    point_sample.position = center + point_sample.position;
    if (world.boundary != Boundary::kWalls) return point_sample;
    const Vec3d inside = clamp_to_walls(point_sample.position, world, body_radius);
    if (dot(inside - point_sample.position, inside - point_sample.position) == 0)
      return point_sample;
    if (world.contains(point_sample.position)) clamped = {inside, point_sample.outward};
    if (clamped && attempt >= kAttemptsBeforeClamping) break;
  }
  return clamped;
}

SpawnSampler::Blocker SpawnSampler::obstacle_at(const Vec3d& position, double body_radius) const {
  const bool wraps = model_.world.boundary == Boundary::kWrap;
  return space_.obstacle_touching(wraps ? Law().wrap(position, motion_.box) : position,
                                  body_radius);
}

Vec3d SpawnSampler::initial_velocity(const SpawnRequest& request, const SurfacePoint& point_sample,
                                     Random& random) const {
  double speed = 0;
  if (spawn_.speed) {
    speed = spawn_.speed->low + random.uniform() * (spawn_.speed->high - spawn_.speed->low);
  } else if (model_.species[request.species].has_max_speed()) {
    const Law::AgentParams params = motion_.agent_params(request.species, request.id);
    speed = (params.min_speed + params.max_speed) / 2;
  }
  const int dimensions = model_.world.dimensions;
  const Vec3d axis =
      spawn_.heads_outward ? Law().unit(point_sample.outward) : spawn_.direction.value_or(Vec3d());
  if (Law().is_zero(axis)) return speed * Random(heading_key_, request.id).direction(dimensions);
  return speed * sample_cone(axis, spawn_.spread, dimensions, random);
}

}  // namespace shoal::core
