// Isosurfaces, checked by the volumes of balls, by their edges and by winding numbers.
#include "visual/isosurface/mesher.hpp"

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
struct Meshed {
  explicit Meshed(std::unique_ptr<Simulation> given, const std::function<void(Frame&)>& edit = {})
      : simulation(std::move(given)),
        mesher(simulation->scene(), simulation->model(), simulation->workers()),
        frame(after_steps(*simulation, 0)) {
    if (edit) edit(frame);
    skins = mesher.mesh(frame);
  }
  Meshed(const std::vector<std::string>& assignments, const std::vector<Agent>& agents)
      : Meshed(started(two_species(assignments), agents)) {}

  std::unique_ptr<Simulation> simulation;
  Mesher mesher;
  Frame frame;
  std::vector<Skin> skins;
};

double ball(double radius) { return 4 * std::numbers::pi / 3 * radius * radius * radius; }

std::array<Point, 3> corners(const Skin& skin, const Skin::Face& face, const Point& from = {}) {
  const auto at = [&](int k) { return to_point(skin.vertices[face[k]].position) - from; };
  return {at(0), at(1), at(2)};
}

/// Positive if its faces look outwards.
double volume_of(const Skin& skin) {
  double volume = 0;
  for (const Skin::Face& face : skin.faces) {
    const auto [a, b, c] = corners(skin, face);
    volume += dot(a, cross(b, c)) / 6;
  }
  return volume;
}

/// Whether each edge is walked once each way: watertight, manifold and consistently oriented.
bool is_closed(const Skin& skin) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> walks;
  for (const Skin::Face& face : skin.faces) {
    for (int k = 0; k < 3; ++k) ++walks[{face[k], face[(k + 1) % 3]}];
  }
  return std::ranges::all_of(walks, [&](const auto& walk) {
    return walk.second == 1 && walks.contains({walk.first.second, walk.first.first});
  });
}

/// The winding number, by the solid angles of its faces (Van Oosterom and Strackee 1983).
bool holds(const Skin& skin, Vec3 point) {
  double angle = 0;
  for (const Skin::Face& face : skin.faces) {
    const auto [a, b, c] = corners(skin, face, to_point(point));
    angle += 2 * std::atan2(dot(a, cross(b, c)), length(a) * length(b) * length(c) +
                                                     dot(a, b) * length(c) + dot(b, c) * length(a) +
                                                     dot(c, a) * length(b));
  }
  return angle > 2 * std::numbers::pi;
}

/// 2 for each component that is shaped like a ball.
std::ptrdiff_t euler_number(const Skin& skin) {
  return std::ssize(skin.vertices) - std::ssize(skin.faces) / 2;
}

/// Contours the samples from -8 to 7 on each axis, across the borders of 27 blocks.
Skin contoured(const std::function<float(int, int, int)>& sample) {
  using isosurface::kBlockSide;
  isosurface::BlockSet blocks;
  for (int k = 0; k < 27; ++k) {
    blocks.insert(
        {(k % 3 - 2) * kBlockSide, (k / 3 % 3 - 2) * kBlockSide, (k / 9 - 2) * kBlockSide});
  }
  const auto fill = [&](std::size_t block, isosurface::BlockSamples& samples) {
    const auto [x, y, z] = blocks[block];
    samples.fill(isosurface::kFarOutside);
    if (std::min({x, y, z}) < -kBlockSide) return;
    for (int k = 0; k < std::ssize(samples); ++k) {
      samples[k] = sample(x + k % kBlockSide, y + k / kBlockSide % kBlockSide,
                          z + k / kBlockSide / kBlockSide);
    }
  };
  const isosurface::Contour contour = isosurface::dual_contour(blocks, fill, Workers(1));
  Skin skin;
  for (const Vec3 point : contour.points) skin.vertices.push_back({.position = point});
  for (const auto [a, b, c, d] : contour.quads) {
    skin.faces.insert(skin.faces.end(), {{a, b, c}, {a, c, d}});
  }
  return skin;
}

TEST(DualContour, MakesACubeRoundALoneSample) {
  // The crossings are half a voxel out along each axis, so the means of three are a sixth out.
  const Skin cube =
      contoured([](int x, int y, int z) { return x == 0 && y == 0 && z == 0 ? 1 : -1; });
  EXPECT_EQ(cube.vertices.size(), 8);
  EXPECT_EQ(cube.faces.size(), 12);
  EXPECT_NEAR(volume_of(cube), 1.0 / 27, 1e-6);
}

TEST(DualContour, IsManifoldForEveryPairOfCubesAcrossABlockBorder) {
  for (unsigned k = 3; k < 3U << 12U; ++k) {
    const unsigned solid = k / 3;
    const Skin skin = contoured([&](int x, int y, int z) {
      std::array at = {x, y, z};
      std::ranges::rotate(at, at.begin() + k % 3);  // the axis of the pair
      const auto [along, u, v] = at;
      if (std::abs(along) > 1 || u < -1 || u > 0 || v < -1 || v > 0) return -1;
      return ((solid >> (4 * (along + 1) - 2 * u - v)) & 1U) != 0 ? 1 : -1;
    });
    ASSERT_TRUE(is_closed(skin)) << solid;
    ASSERT_GT(volume_of(skin), 0) << solid;
  }
}

TEST(DualContour, IsManifoldInNoise) {
  std::mt19937 random;
  for (const float bias : {-0.5F, 0.0F, 0.3F, 0.6F}) {
    const Skin skin = contoured([&](int, int, int) {
      return std::uniform_real_distribution<float>(bias - 1, bias + 1)(random);
    });
    EXPECT_GT(skin.faces.size(), 5000);
    EXPECT_TRUE(is_closed(skin)) << bias;
  }
}

TEST(Isosurfaces, MakeALoneAgentABallWhereverItLiesInTheGrid) {
  for (int k = 0; k < 40; ++k) {
    const Point center = k * Point(0.025, 0.0125, 0.00625) + Point(0.05);
    const Meshed meshed({}, {{center, {1, 2, 3}}});
    const Skin& skin = meshed.skins[0];
    EXPECT_NEAR(volume_of(skin) / ball(0.3), 1, 0.008) << k;
    for (const Skin::Vertex& vertex : skin.vertices) {
      const Point offset = to_point(vertex.position) - center;
      ASSERT_NEAR(length(offset), 0.3, 0.006);
      ASSERT_TRUE(near(vertex.normal, (1 / length(offset)) * offset, 1e-3));
      ASSERT_TRUE(near(vertex.velocity, {1, 2, 3}, 1e-5));
    }
  }
}

TEST(Isosurfaces, KeepTheSizeOfALoneBallAtAnyBlendOrVoxelSize) {
  for (const char* change : {"surface.skin.blend=0", "surface.skin.blend=4",
                             "surface.skin.voxel_size=0.33", "surface.skin.voxel_size=0.04"}) {
    const Meshed meshed({change, "surface.skin.radius=0.5"}, {{{0.1, 0.2, 0.3}, {}}});
    EXPECT_NEAR(volume_of(meshed.skins[0]) / ball(0.5), 1, 0.05) << change;
  }
}

TEST(Isosurfaces, JoinNearBallsOfOneMeshOnly) {
  const std::vector<Agent> pair = {{{-0.34, 0, 0}, {2, 0, 0}, 0}, {{0.34, 0, 0}, {0, 2, 0}, 1}};
  const Meshed apart({}, pair);
  ASSERT_EQ(apart.skins.size(), 2);
  EXPECT_NEAR(volume_of(apart.skins[1]) / ball(0.3), 1, 0.05);

  const Meshed merged({"surface.skin.merge=true"}, pair);
  ASSERT_EQ(merged.skins.size(), 1);
  EXPECT_EQ(euler_number(merged.skins[0]), 2);
  const Skin::Vertex waist = std::ranges::min(
      merged.skins[0].vertices, {}, [](const auto& vertex) { return std::abs(vertex.position.x); });
  EXPECT_TRUE(near(waist.velocity, {1, 1, 0}, 0.6));
  EXPECT_GT(std::min(waist.color[0], waist.color[2]), 60);

  const Meshed hard(
      {"surface.skin.merge=true", "surface.skin.blend=0", "surface.*.voxel_size=0.02"}, pair);
  EXPECT_EQ(euler_number(hard.skins[0]), 4);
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
    const Meshed meshed(spawned(two_species(assignments)));
    for (const Skin& skin : meshed.skins) EXPECT_TRUE(is_closed(skin));
    for (std::size_t i = 0; i < meshed.frame.size(); ++i) {
      const Skin& own = meshed.skins[meshed.frame.species[i] % meshed.skins.size()];
      EXPECT_TRUE(holds(own, meshed.frame.position[i])) << i;
    }
  }
}

TEST(Isosurfaces, AreClosedRoundRandomCloudsOfTheSmallestBalls) {
  for (int seed = 1; seed <= 8; ++seed) {
    const Meshed meshed(spawned(
        two_species({"world.seed=" + std::to_string(seed),
                     seed % 2 == 0 ? "world.boundary=wrap" : "world.size=4.2",
                     "species.*.radius=0.15", "species.*.count=600", "surface.skin.voxel_size=0.1",
                     "surface.skin.blend=0", "surface.skin.merge=true"})));
    EXPECT_TRUE(is_closed(meshed.skins[0])) << seed;
    for (std::size_t i = 0; i < meshed.frame.size(); i += 40) {
      EXPECT_TRUE(holds(meshed.skins[0], meshed.frame.position[i])) << seed << ", " << i;
    }
  }
}

TEST(Isosurfaces, SplitABallAmongTheCornersOfAWrappingBox) {
  const Meshed meshed({"world.boundary=wrap", "surface.skin.voxel_size=0.047"},
                      {{{1.95, -1.9, 1.99}, {}}});
  const Skin& skin = meshed.skins[0];
  EXPECT_EQ(euler_number(skin), 8 * 2);
  EXPECT_NEAR(volume_of(skin) / ball(0.3), 1, 0.05);
  for (const Skin::Vertex& vertex : skin.vertices) {
    ASSERT_LE(greatest_part(abs(to_point(vertex.position))), 2);
  }
}

TEST(Isosurfaces, AreWholeBallsInAFlatWorld) {
  const Meshed meshed({"world.dimensions=2", "world.boundary=wrap"}, {{{0.5, 0.5, 0}, {}}});
  EXPECT_NEAR(volume_of(meshed.skins[0]) / ball(0.3), 1, 0.05);
}

TEST(Isosurfaces, ShrinkWithTheirAgentsEvenBelowAVoxel) {
  const auto volume_at = [](float scale) {
    const Meshed meshed(started(two_species({}), {{}}),
                        [&](Frame& frame) { frame.scale = {scale}; });
    return volume_of(meshed.skins[0]);
  };
  EXPECT_NEAR(volume_at(0.7F) / ball(0.21), 1, 0.05);
  // These keep the few vertices of the smallest ball, and so its greater error.
  for (const float scale : {0.4F, 0.05F}) {
    EXPECT_NEAR(volume_at(scale) / ball(0.3 * scale), 1, 0.06) << scale;
  }
  EXPECT_GT(volume_at(0), 0);
  EXPECT_LT(volume_at(0), ball(0.01));
}

TEST(Isosurfaces, HoldEveryAgentOfAShrinkingCrowd) {
  const Meshed meshed(spawned(two_species({"surface.skin.merge=true", "world.size=2.5"})),
                      [](Frame& frame) {
                        for (const std::uint32_t id : frame.id) {
                          frame.scale.push_back(static_cast<float>(id % 10) / 15);
                        }
                      });
  EXPECT_TRUE(is_closed(meshed.skins[0]));
  for (const Vec3 position : meshed.frame.position) EXPECT_TRUE(holds(meshed.skins[0], position));
}

TEST(Isosurfaces, AreMadeForEachKindAndMayBeEmpty) {
  const Meshed meshed({"species.blue.kinds=2", "surface.skin.species=blue"},
                      {{{}, {}, 0}, {{1, 0, 0}, {}, 2}});
  ASSERT_EQ(meshed.skins.size(), 2);
  EXPECT_EQ(meshed.skins[0].plan->name, "skin.blue1");
  EXPECT_TRUE(meshed.skins[0].vertices.empty());
  EXPECT_TRUE(holds(meshed.skins[1], {1, 0, 0}));
  EXPECT_TRUE(Meshed({"surface.skin.enabled=false"}, {{}}).skins.empty());
}

TEST(Surfaces, WarnOfBallsThatTheGridMakesLarger) {
  EXPECT_THAT(spawned(two_species({}))->warnings(), ElementsAre());
  EXPECT_THAT(spawned(two_species({"surface.skin.voxel_size=0.4"}))->warnings(),
              ElementsAre(HasSubstr("radius 0.3 of species \"red\", which is meshed as 0.6")));
}

TEST(Surfaces, RefuseWhatCannotBeMeshed) {
  const auto refusal_of = [](const std::vector<std::string>& assignments, Point place = {}) {
    return refusal([&] { const Meshed meshed(assignments, {{place, {}}}); });
  };
  EXPECT_THAT(refusal_of({"surface.skin.species=bleu"}), HasSubstr("did you mean \"blue\""));
  EXPECT_THAT(refusal_of({"species.blue.radius=0"}), HasSubstr("\"blue\" has no size"));
  EXPECT_THAT(refusal_of({"world.boundary=wrap", "surface.skin.radius=3"}),
              HasSubstr("\"radius\" in surface \"skin\" lets a ball reach 6 m"));
  EXPECT_THAT(refusal_of({"surface.skin.voxel_size=1e-5"}),
              AllOf(HasSubstr("\"voxel_size\" in surface \"skin\""), HasSubstr("of memory")));
  EXPECT_THAT(refusal_of({}, {0, 1e9, 0}), HasSubstr("agent 0 reaches 1e+09 m out"));
}

}  // namespace
}  // namespace shoal::core::test
