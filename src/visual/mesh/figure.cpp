#include "visual/mesh/figure.hpp"

#include <cmath>
#include <numbers>

namespace shoal::core {

void smooth_normals(std::span<Figure::Vertex> pose, std::span<const std::uint32_t> triangles) {
  std::vector<Point> sums(pose.size());
  for (std::size_t k = 0; k < triangles.size(); k += 3) {
    const auto corner = [&](std::size_t c) { return to_point(pose[triangles[k + c]].position); };
    const Point area = cross(corner(1) - corner(0), corner(2) - corner(0));
    for (const std::uint32_t index : triangles.subspan(k, 3)) sums[index] = sums[index] + area;
  }
  for (const std::uint32_t index : triangles) {
    const double size = length(sums[index]);
    pose[index].normal = size > 0 ? to_vec3((1 / size) * sums[index]) : Vec3{0, 1, 0};
  }
}

/// The wavelength is one body length. The amplitude follows the quadratic that Videler and Hess
/// (1984) found for saithe: a fifth of the tail's at the nose, and smallest a quarter of the way
/// back.
void add_wiggle(Figure& figure, double sweep) {
  constexpr std::size_t kPoses = 16;
  constexpr double kTurn = 2 * std::numbers::pi;
  if (figure.poses.size() == 1) figure.poses.assign(kPoses, std::vector(figure.poses[0]));
  for (std::size_t k = 0; k < figure.poses.size(); ++k) {
    const double phase = static_cast<double>(k) / static_cast<double>(figure.poses.size());
    for (auto& [position, normal] : figure.poses[k]) {
      const double back = 0.5 - position.z;
      const double height = sweep * (0.2 - 0.8 * back + 1.6 * back * back);
      const double angle = kTurn * (back - phase);
      const double slope =
          sweep * (3.2 * back - 0.8) * std::sin(angle) + height * kTurn * std::cos(angle);
      position.x += static_cast<float>(height * std::sin(angle));
      normal = to_vec3(scalar::Algebra().unit(to_point(normal) + Point(0, 0, slope * normal.x)));
    }
  }
}

}  // namespace shoal::core
