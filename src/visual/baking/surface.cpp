#include "visual/baking/surface.hpp"

#include <cmath>

namespace shoal::core {
namespace {

/// A triangle's normal, times twice its area.
Point area_of(std::span<const Vec3> places, std::span<const std::uint32_t> corners) {
  const Point first = to_point(places[corners[0]]);
  return cross(to_point(places[corners[1]]) - first, to_point(places[corners[2]]) - first);
}

/// The R2 sequence (Roberts, 2018), folded from the square into the triangle.
Point nth_shares(std::size_t n) {
  const double a = std::fmod(0.5 + 0.7548776662466927 * n, 1);
  const double b = std::fmod(0.5 + 0.5698402909980532 * n, 1);
  return a + b < 1 ? Point(a, b, 1 - a - b) : Point(1 - a, 1 - b, a + b - 1);
}

}  // namespace

Spot spot_on(std::span<const Vec3> places, std::span<const std::uint32_t> corners,
             const Point& shares) {
  Spot spot{.normal = scalar::Algebra().unit(area_of(places, corners)), .shares = shares};
  for (int k = 0; k < 3; ++k) {
    spot.corners[k] = corners[k];
    spot.place = add_scaled(spot.place, shares[k], to_point(places[corners[k]]));
  }
  return spot;
}

std::vector<Spot> scatter(std::span<const Vec3> places, std::span<const std::uint32_t> triangles,
                          std::size_t count) {
  const auto area = [&](std::size_t k) { return length(area_of(places, triangles.subspan(k))); };
  double whole = 0;
  for (std::size_t k = 0; k < triangles.size(); k += 3) whole += area(k);

  std::vector<Spot> spots;
  double passed = 0;
  for (std::size_t k = 0; k < triangles.size(); k += 3) {
    passed += area(k);
    while ((spots.size() + 0.5) * whole < passed * count) {
      spots.push_back(spot_on(places, triangles.subspan(k), nth_shares(spots.size())));
    }
  }
  return spots;
}

}  // namespace shoal::core
