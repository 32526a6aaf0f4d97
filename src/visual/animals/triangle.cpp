#include "visual/animals/animals.hpp"

namespace shoal::core {

Figure make_triangle(int dimensions) {
  const Vec3 nose{0, 0, 0.5};
  const Vec3 ridge{0, 0.1, -0.36};
  std::vector<Vec3> corners = {nose, {0.3, 0, -0.5}, ridge, nose, ridge, {-0.3, 0, -0.5}};
  if (dimensions == 3) corners.insert(corners.end(), {nose, ridge, {0, -0.2, -0.44}});

  Figure figure{
      .paints = std::vector(corners.size(), Figure::Paint{.tint = 255}), .poses = {{}}, .gloss = 0};
  for (const Vec3 corner : corners) {
    for (std::vector<std::uint32_t>& level : figure.levels) level.push_back(level.size());
    figure.poses[0].push_back({corner});
  }
  smooth_normals(figure.poses[0], figure.levels[0]);
  return figure;
}

}  // namespace shoal::core
