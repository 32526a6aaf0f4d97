#include "core/sim/sites/site_sampler.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/math/portable_math.hpp"
#include "core/geometry/queries.hpp"
#include "core/geometry/surface_queries.hpp"
#include "core/geometry/tessellate.hpp"
#include "core/model/compile/compile_behaviors.hpp"
#include "core/model/spawning/spawn_sampler.hpp"

namespace shoal::core {
namespace {

/// The part of an endless plane that can lie in the world's box.
std::vector<Triangle> plane_patch(const Affine& transform, const World& world) {
  const Affine to_local = transform.inverse();
  const Aabb box = Aabb{world.low, world.high}.transformed(to_local);
  const auto at = [&](unsigned corner) { return to_vec3(Vec3d(1, 0, 1) * box.corner(corner)); };
  return {{at(0), at(4), at(5)}, {at(0), at(5), at(1)}};
}

/// A mesh is a room or a solid as it is for the first species that the behavior acts on.
FreeSpace space_for(const SiteContext& context, const Behavior& behavior,
                    const CollisionWorld& obstacles) {
  const Species& species = context.model.species[behavior.actors.front()];
  return SpawnSampler(context.scene, context.model, obstacles, species.spawn,
                      context.spawn_meshes[species.table].get(), SpawnSampler::Source::kEmitter)
      .space();
}

}  // namespace

SiteSampler::SiteSampler(const SiteContext& context, const Behavior& behavior, double min_up)
    : world_(context.model.world),
      min_up_(min_up),
      obstacles_(obstacle_indices(context.scene, behavior)),
      collision_world_(context.animator.at_rest()),
      space_(space_for(context, behavior, collision_world_)),
      surfaces_(obstacles_.size()) {
  for (int place = 0; place < std::ssize(obstacles_); ++place) {
    const KinematicBody* body = context.animator.find_body(obstacles_[place]);
    if (body == nullptr) continue;
    Surface& surface =
        surfaces_[place] = {body->shape, DecomposedTransform(body->after).composed()};
    if (body->shape.kind == SHAPE_PLANE) {
      surface.tessellation = plane_patch(surface.transform, world_);
    } else {
      surface.size = body->shape.bounds().transformed(surface.transform).size();
      if (!body->shape.mesh) surface.tessellation = tessellate(body->shape);
    }
    add_faces(place);
  }
}

void SiteSampler::add_faces(int place) {
  const Surface& surface = surfaces_[place];
  const double outward =
      (surface.transform.determinant() < 0) != surface.shape.is_container ? -1 : 1;
  for (std::uint32_t k = 0; k < surface.triangles().size(); ++k) {
    const Triangle& triangle = surface.triangles()[k];
    const auto edge = [&](Vec3 end) {
      return surface.transform.transform_vector(to_vec3d(end) - to_vec3d(triangle.a));
    };
    const Vec3d across = cross(edge(triangle.b), edge(triangle.c));
    if (length(across) == 0) continue;
    for (const double side : {outward, -outward}) {
      const Vec3d normal = (side / length(across)) * across;
      highest_up_ = std::max(highest_up_, normal.y);
      if (normal.y >= min_up_) {
        faces_.push_back({k, place, to_vec3(normal)});
        areas_.push_back(area() + length(across) / 2);
      }
      if (!surface.shape.mesh) break;
    }
  }
}

std::optional<double> SiteSampler::gentlest_slope() const {
  if (highest_up_ < -2) return std::nullopt;
  return 360 * portable::acos_turns(std::clamp(highest_up_, -1.0, 1.0));
}

std::optional<Site> SiteSampler::sample(Random& random) const {
  const Face& face =
      faces_[std::upper_bound(areas_.begin(), areas_.end() - 1, random.uniform() * area()) -
             areas_.begin()];
  const Surface& surface = surfaces_[face.place];
  Site site{surface.transform(sample_triangle(surface.triangles()[face.triangle], random)),
            to_vec3d(face.normal), face.place};
  const int kind = surface.shape.kind;
  if (kind != SHAPE_MESH && kind != SHAPE_BOX && kind != SHAPE_PLANE) {
    // From the facet onto the curved shape itself.
    const auto exact = nearest_surface(collision_world_.view(), site.point, FAR,
                                       std::span(obstacles_).subspan(face.place, 1));
    if (!exact || exact->normal.y < min_up_) return std::nullopt;
    site = {site.point - exact->distance * exact->normal, exact->normal, face.place};
  }
  if (world_.boundary == Boundary::kOpen && kind != SHAPE_PLANE) return site;
  Vec3d probe = site.point + 1e-4 * length(world_.size) * site.normal;
  for (int axis = 0; axis < 3; ++axis) {
    const bool repeats = world_.boundary == Boundary::kWrap && kind != SHAPE_PLANE &&
                         surface.size[axis] < world_.size[axis];
    if (repeats) probe[axis] = world_.center()[axis];
  }
  return world_.contains(probe) ? std::optional(site) : std::nullopt;
}

std::optional<Site> SiteSampler::nearest_to(const Vec3d& point) const {
  const auto surface = nearest_surface(collision_world_.view(), point, 1e15, obstacles_);
  if (!surface || surface->normal.y < min_up_) return std::nullopt;
  return Site{point - surface->distance * surface->normal, surface->normal, surface->place};
}

bool SiteSampler::has_room(const Vec3d& center, double radius) const {
  const bool is_within =
      world_.boundary != Boundary::kWalls ||
      (world_.contains(center - Vec3d(radius)) && world_.contains(center + Vec3d(radius)));
  return is_within && space_.obstacle_touching(world_.wrapped(center), radius) == nullptr;
}

bool SiteSampler::has_headroom(const Vec3d& center, double radius, double height) const {
  scalar::Queries queries{collision_world_.view()};
  const Vec3d from = world_.wrapped(center);
  return has_room(center, radius) &&
         !queries
              .sweep(queries.path_between(from, from + Vec3d(0, height, 0), radius), true,
                     SWEEP_ANY)
              .found;
}

void require_area(const SiteSampler& sampler, const Table& table) {
  if (sampler.area() > 0) return;
  const std::optional<double> slope = sampler.gentlest_slope();
  if (!slope)
    table.reject(table.schema().key("on"),
                 "lists no enabled obstacle that has a surface; enable one");
  const Key max_slope = table.schema().key("max_slope");
  table.reject(
      max_slope,
      fmt::format("is {:g}, and all of {} is too steep: its gentlest face has a slope of "
                  "{:.1f} degrees; raise it, or name another obstacle",
                  table.number(max_slope), table.value(table.schema().key("on")).brief(), *slope));
}

}  // namespace shoal::core
