// No agent's path crosses a surface, as checked by Embree.
#include <fmt/core.h>

#include "core/cpu/simd.hpp"
#include "core/scene/scene_reader.hpp"
#include "io/scene_file.hpp"
#include "support/embree_oracle.hpp"
#include "support/random_obstacles.hpp"

namespace shoal::core::test {
namespace {

SHOAL_ON_EACH_BACKEND(NoTunneling);

TEST_P(NoTunneling, HoldsAmongRandomObstaclesAtRandomSpeeds) {
  const ScratchDir folder;
  for (std::uint32_t seed = 0; seed < test_size(60, 1000, 3); ++seed) {
    const std::string toml = random_obstacle_scene(seed, folder);
    ASSERT_TRUE(stays_clear(*spawned(scene_of(toml), options()), 60)) << "seed " << seed << "\n"
                                                                      << toml;
  }
}

TEST_P(NoTunneling, NoBoidEscapesAThinClosedMeshForAGoalOutside) {
  const bool is_full = GetParam() != "reference" && test_size(0, 1) == 1;
  const ScratchDir folder;
  // The wall is 2 mm thick, and a step is at least 10 cm.
  std::vector<Corners> walls = box_triangles(Vec3d(20));
  for (Corners corners : box_triangles(Vec3d(19.996)))
    walls.push_back({corners[1], corners[0], corners[2]});
  const auto simulation =
      spawned(scene_of(fmt::format(R"(
    world.boundary = "open"
    time.step = 0.02
    species = [{{ count = {}, min_speed = 5, max_speed = 8, radius = 0.01, spawn.shape = "ball" }}]
    obstacle = [{{ file = '{}', rotation = [10, 20, 30] }}]
    [[behavior]]
    type = "flock"
    radius = 0.1
    separation_radius = 0.1
    separation = 6
    [[behavior]]
    type = "seek"
    target = {{ keys = [[0, 90, 0, 0], [9, 0, -90, 40], [18, -90, 50, -90], [27, 90, 0, 0]], loop = true }})",
                                   is_full ? test_size(0, 10000, 10) : 150,
                                   folder.write("room.obj", to_obj(walls)).string())),
              options());
  EXPECT_TRUE(stays_clear(*simulation, is_full ? 10000 : 600));

  const EmbreeOracle oracle(*simulation);
  std::size_t near_wall = 0;
  for (const Vec3 position : after_steps(*simulation, 0).position) {
    ASSERT_FALSE(oracle.crosses({}, position));
    near_wall += oracle.distance(position, 1) < 0.5 ? 1 : 0;
  }
  EXPECT_GT(near_wall, simulation->state().size() / 2);
}

SHOAL_ON_FAST_BACKENDS(SpotMesh);

TEST_P(SpotMesh, NoBirdGetsIn) {
  const std::filesystem::path cow = test_data("common-3d-test-models/spot.obj");
  if (cow.empty()) GTEST_SKIP() << kNoTestData;
  for (const char* avoid : {"true", "false"}) {
    Scene scene = io::read_scene(fixture("spot.toml"));
    scene.set("obstacle.mesh.file", cow.string(), "test");
    scene.set("species.bird.count", static_cast<int>(test_size(500, 5000)), "test");
    set_from_text(scene, "behavior.avoid.enabled", avoid, "test");
    EXPECT_TRUE(stays_clear(*spawned(scene, options()), test_size(200, 1000, 2)))
        << "avoid " << avoid;
  }
}

TEST(TunnelingOracle, CatchesAnAgentThatGoesThrough) {
  const EmbreeOracle oracle(
      *spawned(scene_of("obstacle = [{ shape = 'torus', position = [1, 0, 0] }]")));
  EXPECT_TRUE(oracle.crosses({2, -1, 0}, {2, 1, 0}));
  EXPECT_FALSE(oracle.crosses({1, -1, 0}, {1, 1, 0}));
  EXPECT_NEAR(oracle.distance({1, 0, 0}, 2), 0.75, 0.005);
}

TEST(CollisionDeterminism, HoldsOnEachInstructionSetAndAtAnyThreadCount) {
  const ScratchDir folder;
  for (std::uint32_t seed = 0; seed < test_size(30, 300); ++seed) {
    const Scene scene = scene_of(random_obstacle_scene(seed, folder), {"species.agent.count=600"});
    std::vector<std::uint64_t> hashes;
    for (const std::string& simd : cpu::available_simd()) {
      const auto simulation = spawned(scene, {.threads = hashes.empty() ? 3 : 1, .simd = simd});
      after_steps(*simulation, 15);
      hashes.push_back(simulation->hash());
    }
    ASSERT_THAT(hashes, ::testing::Each(hashes[0])) << "seed " << seed;
  }
}

}  // namespace
}  // namespace shoal::core::test
