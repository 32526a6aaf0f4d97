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

std::optional<Point> light_at(const Figure& figure, const Spot& spot) {
  Point light;
  Point uv;
  for (int k = 0; k < 3; ++k) {
    const Figure::Paint& paint = figure.paints[spot.corners[k]];
    light = add_scaled(light, spot.shares[k], to_light(paint.color));
    uv = add_scaled(uv, spot.shares[k], Point(paint.u, paint.v, 0));
  }
  const int texture = figure.paints[spot.corners[0]].texture;
  if (texture < 0) return light;

  const auto& [side, height, rgba] = figure.textures[texture];
  const auto index = [side = side](double x) {
    return static_cast<int>((x - std::floor(x)) * side) % side;
  };
  const std::uint8_t* texel = &rgba[4 * (index(uv.y) * side + index(uv.x))];
  if (texel[3] < 128) return std::nullopt;
  return light * to_light(Color{texel[0], texel[1], texel[2]});
}

}  // namespace shoal::core
