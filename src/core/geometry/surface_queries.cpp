#include "core/geometry/surface_queries.hpp"

#include "core/geometry/queries.hpp"

namespace shoal::core {
namespace scalar {
namespace {

struct NearestQueries : Queries {
#include "core/geometry/query/nearest.inl"
};

}  // namespace
}  // namespace scalar

namespace {

std::optional<NearestSurface> nearest_of(const CollisionWorldView& world, const Vec3d& point,
                                         double reach,
                                         scalar::NearestQueries::ObstacleFilter filter) {
  scalar::NearestQueries queries{{world}};
  const auto contact = queries.nearest_contact(point, reach, filter);
  if (contact.collider < 0) return std::nullopt;
  return NearestSurface{contact.distance, contact.normal,
                        queries.surface_velocity(contact, point, 1), contact.place,
                        world.colliders.at[contact.collider].obstacle};
}

}  // namespace

std::optional<NearestSurface> nearest_surface(const CollisionWorldView& world, const Vec3d& point,
                                              double reach, std::span<const int> obstacles) {
  return nearest_of(world, point, reach,
                    {{obstacles.data()}, 0, static_cast<int>(obstacles.size()), false});
}

std::optional<NearestSurface> nearest_surface(const CollisionWorldView& world, const Vec3d& point,
                                              double reach) {
  return nearest_of(world, point, reach, {.is_inverted = true});
}

std::vector<NearestSurface> surfaces_within(const CollisionWorldView& world, const Vec3d& point,
                                            double reach) {
  std::vector<NearestSurface> surfaces;
  std::vector<int> found;
  while (const auto next = nearest_of(world, point, reach,
                                      {{found.data()}, 0, static_cast<int>(found.size()), true})) {
    surfaces.push_back(*next);
    found.push_back(next->obstacle);
  }
  return surfaces;
}

}  // namespace shoal::core
