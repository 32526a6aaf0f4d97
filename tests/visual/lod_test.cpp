#include "visual/baking/lod.hpp"

#include <numbers>

#include "io/assets/sky_file.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

/// A flat-shaded ball of 3,200 triangles that share no vertex, red in front and blue behind.
visual::AnimatedMesh ball() {
  constexpr int kCells = 40;
  visual::AnimatedMesh mesh{.poses = {{}}};
  for (int cell = 0; cell < kCells * kCells; ++cell) {
    const int column = cell % kCells;
    const int row = cell / kCells;
    const auto at = [&](int right, int down) {
      return 0.5 * visual::Panorama::direction(1.0 * ((column + right) % kCells) / kCells,
                                               1.0 * (row + down) / kCells);
    };
    const Vec3d middle = at(0, 0) + at(1, 1);
    for (const Vec3d& corner : {at(0, 0), at(1, 0), at(1, 1), at(0, 0), at(1, 1), at(0, 1)}) {
      mesh.lods[0].push_back(mesh.attributes.size());
      mesh.attributes.push_back({middle.z > 0 ? Color{255, 0, 0} : Color{0, 0, 255}});
      mesh.poses[0].push_back({to_vec3(corner), to_vec3(scalar::Algebra().unit(middle))});
    }
  }
  return mesh;
}

TEST(Lod, SimplifiesAcrossSeamsAndKeepsShapeAndColor) {
  visual::AnimatedMesh mesh = ball();
  visual::generate_lods(mesh);
  EXPECT_EQ(mesh.lods[0].size(), 3 * 3200);
  EXPECT_NEAR(mesh.lods[1].size() / 3.0, 800, 20);
  EXPECT_NEAR(mesh.lods[2].size() / 3.0, 50, 10);
  for (const int lod : {1, 2}) {
    const std::vector<std::uint32_t>& triangles = mesh.lods[lod];
    const auto at = [&](std::size_t k) {
      return to_vec3d(mesh.poses[0].at(triangles[k]).position);
    };
    double volume = 0;
    for (std::size_t k = 0; k < triangles.size(); ++k) {
      if (k % 3 == 0) volume += dot(at(k), cross(at(k + 1), at(k + 2))) / 6;
      if (std::abs(at(k).z) < 0.25) continue;
      EXPECT_GT(mesh.attributes.at(triangles[k]).color[at(k).z > 0 ? 0 : 2], 240) << lod;
    }
    EXPECT_GT(volume / (std::numbers::pi / 6), lod == 1 ? 0.95 : 0.7);
  }
}

}  // namespace
}  // namespace shoal::core::test
