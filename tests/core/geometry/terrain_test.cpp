#include "core/geometry/terrain.hpp"

#include <map>
#include <numbers>
#include <numeric>
#include <random>

#include "core/geometry/marching_cubes.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

/// Whether each edge is walked as often one way as the other.
bool is_closed(const TriangleSoup& soup) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> balance;
  for (const auto& face : soup.faces) {
    for (int k = 0; k < 3; ++k)
      balance[std::minmax(face[k], face[(k + 1) % 3])] += face[k] < face[(k + 1) % 3] ? 1 : -1;
  }
  return std::ranges::all_of(balance, [](const auto& edge) { return edge.second == 0; });
}

double volume_of(const TriangleSoup& soup) {
  double volume = 0;
  for (const auto& [a, b, c] : soup.faces) {
    volume += dot(to_vec3d(soup.vertices[a]),
                  cross(to_vec3d(soup.vertices[b]), to_vec3d(soup.vertices[c]))) /
              6;
  }
  return volume;
}

int component_count(const TriangleSoup& soup) {
  std::vector<std::uint32_t> parent(soup.vertices.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](std::uint32_t k) {
    while (parent[k] != k) k = parent[k] = parent[parent[k]];
    return k;
  };
  auto pieces = static_cast<int>(parent.size());
  for (const auto& [a, b, c] : soup.faces) {
    for (const std::uint32_t other : {b, c}) {
      const std::uint32_t first = root(a);
      const std::uint32_t second = root(other);
      pieces -= first != second ? 1 : 0;
      parent[first] = second;
    }
  }
  return pieces;
}

/// For a closed, connected surface, by Euler's formula. Each handle is an arch or a tunnel.
std::ptrdiff_t genus(const TriangleSoup& soup) {
  return 1 - (std::ssize(soup.vertices) - std::ssize(soup.faces) / 2) / 2;
}

template <class Field>
Volume sampled(const Field& field) {
  Volume volume{.counts = {31, 33, 35}, .origin = Vec3d(-1.5), .spacing = Vec3d(0.1)};
  for (std::size_t i = 0; i < std::size_t{31} * 33 * 35; ++i) {
    const Vec3d at = volume.position(i);
    volume.samples.push_back(max_component(abs(at)) > 1.45 ? -1 : static_cast<float>(field(at)));
  }
  return volume;
}

TEST(MarchingCubes, MeshesABall) {
  const TriangleSoup ball = march_cubes(sampled([](const Vec3d& at) { return 1.03 - length(at); }));
  EXPECT_NEAR(volume_of(ball), 4.0 / 3 * std::numbers::pi * std::pow(1.03, 3), 0.04);
  EXPECT_EQ(genus(ball), 0);
  for (const Vec3 vertex : ball.vertices) ASSERT_NEAR(length(to_vec3d(vertex)), 1.03, 0.002);
}

TEST(MarchingCubes, LeavesNoCrackInAnyOfItsCases) {
  std::mt19937 random;
  const TriangleSoup soup =
      march_cubes(sampled([&](const Vec3d&) { return std::normal_distribution()(random); }));
  EXPECT_GT(soup.faces.size(), 50000);
  EXPECT_TRUE(is_closed(soup));
}

Terrain reef(std::uint64_t seed) {
  return {.size = {40, 16, 40},
          .seed = seed,
          .level = 0.3,
          .relief = 0.3,
          .feature_size = 10,
          .caves = 0.5,
          .resolution = 48};
}

TEST(Terrain, IsOneClosedPieceWithArchesAndCaves) {
  for (const std::uint64_t seed : {1, 2, 3}) {
    const TriangleSoup soup = make_terrain(reef(seed), ThreadPool());
    EXPECT_TRUE(is_closed(soup));
    EXPECT_EQ(component_count(soup), 1);
    EXPECT_GE(genus(soup), 3);
  }
}

TEST(Terrain, StandsAtItsLevel) {
  Terrain flat = reef(1);
  flat.relief = flat.caves = 0;
  const TriangleSoup soup = make_terrain(flat, ThreadPool());
  EXPECT_NEAR(std::ranges::max(soup.vertices, {}, &Vec3::y).y, -8 + 0.3 * 16, 1e-4);
  EXPECT_EQ(genus(soup), 0);
}

TEST(Terrain, DependsOnlyOnItsSeed) {
  EXPECT_EQ(make_terrain(reef(1), ThreadPool(1)).vertices,
            make_terrain(reef(1), ThreadPool(3)).vertices);
  EXPECT_NE(make_terrain(reef(1), ThreadPool(1)).vertices,
            make_terrain(reef(2), ThreadPool(1)).vertices);
}

}  // namespace
}  // namespace shoal::core::test
