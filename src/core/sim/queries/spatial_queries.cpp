#include "core/sim/queries/spatial_queries.hpp"

#include "core/base/error.hpp"
#include "core/geometry/queries.hpp"
#include "core/geometry/surface_queries.hpp"
#include "core/sim/set_state.hpp"

namespace shoal::core {
namespace {

constexpr double kMaxRayWraps = 8;
constexpr double kMaxRayLength = 1e10;

}  // namespace

Vec3d SpatialQueries::local(Vec3 point, std::string_view where) const {
  const World& world = simulation_.model().world;
  Vec3d position = checked_vector(point, where) - world.origin;
  if (world.dimensions == 2) position.z = 0;
  return position;
}

const AgentIndex& SpatialQueries::index_of(std::string_view species, std::string_view where) {
  const Frame& frame = simulation_.clock().frame();
  const std::uint64_t revision = simulation_.clock().frame_revision();
  if (std::exchange(frame_revision_, revision) != revision) indexes_.clear();
  if (const auto found = indexes_.find(species); found != indexes_.end()) return *found->second;

  const std::vector<bool> is_member = simulation_.species_named(species, where);
  AgentIndex::Agents agents;
  if (species.empty()) agents = {frame.id, frame.species, frame.position};
  for (std::size_t i = 0; i < frame.size() && !species.empty(); ++i) {
    if (!is_member[frame.species[i]]) continue;
    agents.ids.push_back(frame.id[i]);
    agents.species.push_back(frame.species[i]);
    agents.positions.push_back(frame.position[i]);
  }
  auto index = std::make_unique<AgentIndex>(std::move(agents), simulation_.model().world,
                                            simulation_.workers());
  return *indexes_.emplace(species, std::move(index)).first->second;
}

std::vector<Neighbor> SpatialQueries::ball(Vec3 center, double radius, std::string_view species) {
  if (!(radius >= 0)) refuse("query_ball", "the radius cannot be {}; use 0 or more", radius);
  return index_of(species, "query_ball").within(local(center, "query_ball"), radius);
}

std::vector<Neighbor> SpatialQueries::nearest(Vec3 point, std::size_t k, std::string_view species) {
  return index_of(species, "query_nearest").nearest(local(point, "query_nearest"), k);
}

std::optional<RayHit> SpatialQueries::hit_obstacle(const Vec3d& from, const Vec3d& direction,
                                                   double distance) const {
  const CollisionWorld& obstacles = simulation_.animator().collision_world();
  scalar::Queries queries{obstacles.view()};
  if (queries.world.boundary == BOUNDARY_WALLS) queries.world.boundary = BOUNDARY_OPEN;
  const auto hit = queries.sweep(queries.path_between(from, from + distance * direction, 0.0), true,
                                 SWEEP_FROZEN);
  if (!hit.found) return std::nullopt;
  const Vec3d point = simulation_.model().world.wrapped(from + hit.time * distance * direction);
  const std::optional<NearestSurface> surface = nearest_surface(queries.world, point, FAR);
  if (!surface) return std::nullopt;
  return RayHit{.obstacle = simulation_.scene().obstacles()[surface->obstacle].name(),
                .distance = static_cast<float>(hit.time * distance),
                .normal = to_vec3(hit.normal)};
}

/// It goes segment by segment, as a sweep loses precision with its length, and so that a segment
/// meets only the nearest periodic images.
std::optional<RayHit> SpatialQueries::raycast(const Ray& ray) {
  const World& world = simulation_.model().world;
  const Vec3d start = local(ray.from, "raycast");
  Vec3d direction = checked_vector(ray.direction, "raycast");
  if (world.dimensions == 2) direction.z = 0;
  if (length(direction) == 0) refuse("raycast", "the direction is zero; give it a length");
  if (!(ray.distance >= 0))
    refuse("raycast", "the distance cannot be {}; use 0 or more", ray.distance);
  direction = (1 / length(direction)) * direction;
  const AgentIndex* agents = ray.hits_agents ? &index_of(ray.species, "raycast") : nullptr;
  const MotionData motion(simulation_.model());

  const bool wraps = world.boundary == Boundary::kWrap;
  const double end =
      std::min(ray.distance, wraps ? kMaxRayWraps * max_component(world.size) : kMaxRayLength);
  double covered = 0;
  do {
    const double span =
        std::min(end - covered, std::max(0.5 * world.shortest_side(), wraps ? 0 : covered));
    const Vec3d from =
        wraps ? world.wrapped(start + covered * direction) : start + covered * direction;
    std::optional<RayHit> hit;
    if (ray.hits_obstacles) hit = hit_obstacle(from, direction, span);
    if (agents != nullptr) {
      if (const auto sphere =
              agents->first_hit(from, direction, hit ? hit->distance : span, motion))
        hit = {sphere->id, "", static_cast<float>(sphere->distance), {}, to_vec3(sphere->normal)};
    }
    if (hit) {
      hit->point = to_vec3(world.origin + world.wrapped(from + double{hit->distance} * direction));
      hit->distance = static_cast<float>(covered + hit->distance);
      return hit;
    }
    covered += span;
  } while (covered < end * (1 - 1e-12));
  return std::nullopt;
}

}  // namespace shoal::core
