// Isosurfaces, checked by the volumes of balls, by their edges and by winding numbers.
#include "visual/isosurface/isosurface_mesher.hpp"

#include <map>
#include <numbers>
#include <random>

#include "support/support.hpp"
#include "visual/isosurface/dual_contour.hpp"

namespace shoal::core::test {
namespace {

Scene two_species(const std::vector<std::string>& assignments) {
  return scene_of(R"(
      [world]
      size = 4
      boundary = "open"
      [[species]]
      name = "red"
      color = "#ff0000"
      radius = 0.3
      count = 60
      [[species]]
      name = "blue"
      color = "#0000ff"
      radius = 0.3
      count = 60
      [[surface]]
      name = "skin")",
                  assignments);
}

/// A frame with its isosurfaces, and all that they point to.
struct MeshedFrame {
  explicit MeshedFrame(std::unique_ptr<Simulation> source,
                       const std::function<void(Frame&)>& edit = {})
      : simulation(std::move(source)),
        mesher(simulation->scene(), simulation->model(), simulation->workers()),
        frame(after_steps(*simulation, 0)) {
    if (edit) edit(frame);
    surfaces = mesher.mesh(frame);
  }
  MeshedFrame(const std::vector<std::string>& assignments, const std::vector<Agent>& agents)
      : MeshedFrame(started(two_species(assignments), agents)) {}

  std::unique_ptr<Simulation> simulation;
  visual::IsosurfaceMesher mesher;
  Frame frame;
  std::vector<visual::Isosurface> surfaces;
};

double ball_volume(double radius) { return 4 * std::numbers::pi / 3 * radius * radius * radius; }

std::array<Vec3d, 3> corners(const visual::Isosurface& surface,
                             const visual::Isosurface::Face& face, const Vec3d& from = {}) {
  const auto at = [&](int k) { return to_vec3d(surface.vertices[face[k]].position) - from; };
  return {at(0), at(1), at(2)};
}

/// Positive if its faces look outwards.
double volume_of(const visual::Isosurface& surface) {
  double volume = 0;
  for (const visual::Isosurface::Face& face : surface.faces) {
    const auto [a, b, c] = corners(surface, face);
    volume += dot(a, cross(b, c)) / 6;
  }
  return volume;
}

/// Whether each edge is walked once each way: watertight, manifold and consistently oriented.
bool is_closed(const visual::Isosurface& surface) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> walks;
  for (const visual::Isosurface::Face& face : surface.faces) {
    for (int k = 0; k < 3; ++k) ++walks[{face[k], face[(k + 1) % 3]}];
  }
  return std::ranges::all_of(walks, [&](const auto& walk) {
    return walk.second == 1 && walks.contains({walk.first.second, walk.first.first});
  });
}

/// The winding number, by the solid angles of its faces (Van Oosterom and Strackee 1983).
bool encloses(const visual::Isosurface& surface, Vec3 point) {
  double angle = 0;
  for (const visual::Isosurface::Face& face : surface.faces) {
    const auto [a, b, c] = corners(surface, face, to_vec3d(point));
    angle += 2 * std::atan2(dot(a, cross(b, c)), length(a) * length(b) * length(c) +
                                                     dot(a, b) * length(c) + dot(b, c) * length(a) +
                                                     dot(c, a) * length(b));
  }
  return angle > 2 * std::numbers::pi;
}

/// 2 for each component that is shaped like a ball.
std::ptrdiff_t euler_characteristic(const visual::Isosurface& surface) {
  return std::ssize(surface.vertices) - std::ssize(surface.faces) / 2;
}

/// Contours the samples from -8 to 7 on each axis, across the borders of 27 blocks.
visual::Isosurface contoured(const std::function<float(int, int, int)>& sample) {
  using visual::isosurface::kBlockSide;
  visual::isosurface::BlockSet blocks;
  for (int k = 0; k < 27; ++k) {
    blocks.insert({(k % 3 - 2) * visual::isosurface::kBlockSide,
                   (k / 3 % 3 - 2) * visual::isosurface::kBlockSide,
                   (k / 9 - 2) * visual::isosurface::kBlockSide});
  }
  const auto fill = [&](std::size_t block, visual::isosurface::BlockSamples& samples) {
    const auto [x, y, z] = blocks[block];
    samples.fill(visual::isosurface::kFarOutside);
    if (std::min({x, y, z}) < -visual::isosurface::kBlockSide) return;
    for (int k = 0; k < std::ssize(samples); ++k) {
      samples[k] = sample(x + k % visual::isosurface::kBlockSide,
                          y + k / visual::isosurface::kBlockSide % visual::isosurface::kBlockSide,
                          z + k / visual::isosurface::kBlockSide / visual::isosurface::kBlockSide);
    }
  };
  const visual::isosurface::Contour contour =
      visual::isosurface::dual_contour(blocks, fill, ThreadPool(1));
  visual::Isosurface surface;
  for (const Vec3 point : contour.points) surface.vertices.push_back({.position = point});
  for (const auto [a, b, c, d] : contour.quads) {
    surface.faces.insert(surface.faces.end(), {{a, b, c}, {a, c, d}});
  }
  return surface;
}

TEST(DualContour, MakesACubeRoundALoneSample) {
  // The crossings are half a voxel out along each axis, so the means of three are a sixth out.
  const visual::Isosurface cube =
      contoured([](int x, int y, int z) { return x == 0 && y == 0 && z == 0 ? 1 : -1; });
  EXPECT_EQ(cube.vertices.size(), 8);
  EXPECT_EQ(cube.faces.size(), 12);
  EXPECT_NEAR(volume_of(cube), 1.0 / 27, 1e-6);
}

TEST(DualContour, IsManifoldForEveryPairOfCubesAcrossABlockBorder) {
  for (unsigned k = 3; k < 3U << 12U; ++k) {
    const unsigned solid = k / 3;
    const visual::Isosurface surface = contoured([&](int x, int y, int z) {
      std::array at = {x, y, z};
      std::ranges::rotate(at, at.begin() + k % 3);  // the axis of the pair
      const auto [along, u, v] = at;
      if (std::abs(along) > 1 || u < -1 || u > 0 || v < -1 || v > 0) return -1;
      return ((solid >> (4 * (along + 1) - 2 * u - v)) & 1U) != 0 ? 1 : -1;
    });
    ASSERT_TRUE(is_closed(surface)) << solid;
    ASSERT_GT(volume_of(surface), 0) << solid;
  }
}

TEST(DualContour, IsManifoldInNoise) {
  std::mt19937 random;
  for (const float bias : {-0.5F, 0.0F, 0.3F, 0.6F}) {
    const visual::Isosurface surface = contoured([&](int, int, int) {
      return std::uniform_real_distribution<float>(bias - 1, bias + 1)(random);
    });
    EXPECT_GT(surface.faces.size(), 5000);
    EXPECT_TRUE(is_closed(surface)) << bias;
  }
}

TEST(Isosurfaces, MakeALoneAgentABallWhereverItLiesInTheGrid) {
  for (int k = 0; k < 40; ++k) {
    const Vec3d center = k * Vec3d(0.025, 0.0125, 0.00625) + Vec3d(0.05);
    const MeshedFrame meshed({}, {{center, {1, 2, 3}}});
    const visual::Isosurface& surface = meshed.surfaces[0];
    EXPECT_NEAR(volume_of(surface) / ball_volume(0.3), 1, 0.008) << k;
    for (const visual::Isosurface::Vertex& vertex : surface.vertices) {
      const Vec3d offset = to_vec3d(vertex.position) - center;
      ASSERT_NEAR(length(offset), 0.3, 0.006);
      ASSERT_TRUE(near(vertex.normal, (1 / length(offset)) * offset, 1e-3));
      ASSERT_TRUE(near(vertex.velocity, {1, 2, 3}, 1e-5));
    }
  }
}

TEST(Isosurfaces, KeepTheSizeOfALoneBallAtAnyBlendOrVoxelSize) {
  for (const char* change : {"surface.skin.blend=0", "surface.skin.blend=4",
                             "surface.skin.voxel_size=0.33", "surface.skin.voxel_size=0.04"}) {
    const MeshedFrame meshed({change, "surface.skin.radius=0.5"}, {{{0.1, 0.2, 0.3}, {}}});
    EXPECT_NEAR(volume_of(meshed.surfaces[0]) / ball_volume(0.5), 1, 0.05) << change;
  }
}

TEST(Isosurfaces, JoinNearBallsOfOneMeshOnly) {
  const std::vector<Agent> pair = {{{-0.34, 0, 0}, {2, 0, 0}, 0}, {{0.34, 0, 0}, {0, 2, 0}, 1}};
  const MeshedFrame apart({}, pair);
  ASSERT_EQ(apart.surfaces.size(), 2);
  EXPECT_NEAR(volume_of(apart.surfaces[1]) / ball_volume(0.3), 1, 0.05);

  const MeshedFrame merged({"surface.skin.merge=true"}, pair);
  ASSERT_EQ(merged.surfaces.size(), 1);
  EXPECT_EQ(euler_characteristic(merged.surfaces[0]), 2);
  const visual::Isosurface::Vertex waist =
      std::ranges::min(merged.surfaces[0].vertices, {},
                       [](const auto& vertex) { return std::abs(vertex.position.x); });
  EXPECT_TRUE(near(waist.velocity, {1, 1, 0}, 0.6));
  EXPECT_GT(std::min(waist.color[0], waist.color[2]), 60);

  const MeshedFrame hard(
      {"surface.skin.merge=true", "surface.skin.blend=0", "surface.*.voxel_size=0.02"}, pair);
  EXPECT_EQ(euler_characteristic(hard.surfaces[0]), 4);
}

TEST(Isosurfaces, AreClosedRoundEveryAgent) {
  const std::vector<std::vector<std::string>> cases = {
      {},
      {"surface.skin.merge=true", "species.*.radius=[0, 0.4]", "surface.skin.voxel_size=0.1"},
      {"surface.skin.merge=true", "surface.skin.blend=0"},
      {"surface.skin.voxel_size=0.7"},
      {"world.boundary=wrap", "world.size=[4, 2.93, 1.51]"},
      {"world.boundary=wrap", "world.size=[4, 2.93, 3.51]", "surface.skin.voxel_size=0.37"},
      {"world.boundary=wrap", "world.dimensions=2"},
      {"world.center=[3000, 0, -700]"}};
  for (const std::vector<std::string>& assignments : cases) {
    SCOPED_TRACE(::testing::PrintToString(assignments));
    const MeshedFrame meshed(spawned(two_species(assignments)));
    for (const visual::Isosurface& surface : meshed.surfaces) EXPECT_TRUE(is_closed(surface));
    for (std::size_t i = 0; i < meshed.frame.size(); ++i) {
      const visual::Isosurface& own_surface =
          meshed.surfaces[meshed.frame.species[i] % meshed.surfaces.size()];
      EXPECT_TRUE(encloses(own_surface, meshed.frame.position[i])) << i;
    }
  }
}

TEST(Isosurfaces, AreClosedRoundRandomCloudsOfTheSmallestBalls) {
  for (int seed = 1; seed <= 8; ++seed) {
    const MeshedFrame meshed(spawned(
        two_species({"world.seed=" + std::to_string(seed),
                     seed % 2 == 0 ? "world.boundary=wrap" : "world.size=4.2",
                     "species.*.radius=0.15", "species.*.count=600", "surface.skin.voxel_size=0.1",
                     "surface.skin.blend=0", "surface.skin.merge=true"})));
    EXPECT_TRUE(is_closed(meshed.surfaces[0])) << seed;
    for (std::size_t i = 0; i < meshed.frame.size(); i += 40) {
      EXPECT_TRUE(encloses(meshed.surfaces[0], meshed.frame.position[i])) << seed << ", " << i;
    }
  }
}

TEST(Isosurfaces, SplitABallAmongTheCornersOfAWrappingBox) {
  const MeshedFrame meshed({"world.boundary=wrap", "surface.skin.voxel_size=0.047"},
                           {{{1.95, -1.9, 1.99}, {}}});
  const visual::Isosurface& surface = meshed.surfaces[0];
  EXPECT_EQ(euler_characteristic(surface), 8 * 2);
  EXPECT_NEAR(volume_of(surface) / ball_volume(0.3), 1, 0.05);
  for (const visual::Isosurface::Vertex& vertex : surface.vertices) {
    ASSERT_LE(max_component(abs(to_vec3d(vertex.position))), 2);
  }
}

TEST(Isosurfaces, AreWholeBallsInAFlatWorld) {
  const MeshedFrame meshed({"world.dimensions=2", "world.boundary=wrap"}, {{{0.5, 0.5, 0}, {}}});
  EXPECT_NEAR(volume_of(meshed.surfaces[0]) / ball_volume(0.3), 1, 0.05);
}

TEST(Isosurfaces, ShrinkWithTheirAgentsEvenBelowAVoxel) {
  const auto volume_at = [](float scale) {
    const MeshedFrame meshed(started(two_species({}), {{}}),
                             [&](Frame& frame) { frame.scale = {scale}; });
    return volume_of(meshed.surfaces[0]);
  };
  EXPECT_NEAR(volume_at(0.7F) / ball_volume(0.21), 1, 0.05);
  // These keep the few vertices of the smallest ball, and so its greater error.
  for (const float scale : {0.4F, 0.05F}) {
    EXPECT_NEAR(volume_at(scale) / ball_volume(0.3 * scale), 1, 0.06) << scale;
  }
  EXPECT_GT(volume_at(0), 0);
  EXPECT_LT(volume_at(0), ball_volume(0.01));
}

TEST(Isosurfaces, HoldEveryAgentOfAShrinkingCrowd) {
  const MeshedFrame meshed(spawned(two_species({"surface.skin.merge=true", "world.size=2.5"})),
                           [](Frame& frame) {
                             for (const std::uint32_t id : frame.id) {
                               frame.scale.push_back(static_cast<float>(id % 10) / 15);
                             }
                           });
  EXPECT_TRUE(is_closed(meshed.surfaces[0]));
  for (const Vec3 position : meshed.frame.position)
    EXPECT_TRUE(encloses(meshed.surfaces[0], position));
}

TEST(Isosurfaces, AreMadeForEachKindAndMayBeEmpty) {
  const MeshedFrame meshed({"species.blue.kinds=2", "surface.skin.species=blue"},
                           {{{}, {}, 0}, {{1, 0, 0}, {}, 2}});
  ASSERT_EQ(meshed.surfaces.size(), 2);
  EXPECT_EQ(meshed.surfaces[0].config->name, "skin.blue1");
  EXPECT_TRUE(meshed.surfaces[0].vertices.empty());
  EXPECT_TRUE(encloses(meshed.surfaces[1], {1, 0, 0}));
  EXPECT_TRUE(MeshedFrame({"surface.skin.enabled=false"}, {{}}).surfaces.empty());
}

TEST(Surfaces, WarnOfBallsThatTheGridMakesLarger) {
  EXPECT_THAT(spawned(two_species({}))->warnings(), ElementsAre());
  EXPECT_THAT(spawned(two_species({"surface.skin.voxel_size=0.4"}))->warnings(),
              ElementsAre(HasSubstr("radius 0.3 of species \"red\", which is meshed as 0.6")));
}

TEST(Surfaces, RefuseWhatCannotBeMeshed) {
  const auto refusal_of = [](const std::vector<std::string>& assignments, Vec3d position = {}) {
    return refusal([&] { const MeshedFrame meshed(assignments, {{position, {}}}); });
  };
  EXPECT_THAT(refusal_of({"surface.skin.species=bleu"}), HasSubstr("did you mean \"blue\""));
  EXPECT_THAT(refusal_of({"species.blue.radius=0"}), HasSubstr("\"blue\" has no size"));
  EXPECT_THAT(refusal_of({"world.boundary=wrap", "surface.skin.radius=3"}),
              HasSubstr("\"radius\" in surface \"skin\" lets a metaball reach 6 m"));
  EXPECT_THAT(refusal_of({"surface.skin.voxel_size=1e-5"}),
              AllOf(HasSubstr("\"voxel_size\" in surface \"skin\""), HasSubstr("of memory")));
  EXPECT_THAT(refusal_of({}, {0, 1e9, 0}), HasSubstr("agent 0 reaches 1e+09 m out"));
}

}  // namespace
}  // namespace shoal::core::test
