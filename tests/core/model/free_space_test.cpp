// Spawning among obstacles.
#include <fmt/core.h>

#include "support/embree_oracle.hpp"

namespace shoal::core::test {
namespace {

class SpawnAmongObstacles : public ::testing::Test {
 protected:
  /// `{}` in `keys` stands for a closed mesh: a cube with sides of 10.
  [[nodiscard]] Scene scene_with(const std::string& keys,
                                 const std::vector<std::string>& assignments = {}) const {
    return scene_of("species = [{ radius = 0.5 }]\n[[obstacle]]\nname = 'rock'\n" +
                        fmt::format(fmt::runtime(keys), cube_),
                    assignments);
  }

  /// The range of the agents' largest absolute coordinates.
  static Range spread_of(const Scene& scene) {
    Range range{HUGE_VAL, 0};
    for (const Vec3 p : after_steps(*spawned(scene), 0).position) {
      const double furthest = std::max({std::abs(p.x), std::abs(p.y), std::abs(p.z)});
      range = {std::min(range.low, furthest), std::max(range.high, furthest)};
    }
    return range;
  }

 private:
  ScratchDir folder_;
  std::string cube_ =
      "file = '" + folder_.write("cube.obj", to_obj(box_triangles(Vec3d(10)))).string() + "'";
};

TEST_F(SpawnAmongObstacles, KeepsOutOfSolidsAndClosedMeshes) {
  for (const char* keys : {"shape = 'box'\nsize = 10", "{}", "{}\nscale = [-1, 1, 1]"}) {
    const Scene scene = scene_with(keys);
    EXPECT_GT(spread_of(scene).low, 5) << keys;
    const EmbreeOracle oracle(*spawned(scene));
    for (const Vec3 p : after_steps(*spawned(scene), 0).position)
      ASSERT_GE(oracle.distance(p, 1), 0.5);
  }
}

TEST_F(SpawnAmongObstacles, KeepsWithinAContainerAndWithinAMeshAroundTheShape) {
  for (const Scene& scene :
       {scene_with("shape = 'box'\nsize = 10\ncontains = true"), scene_with("{}\ncontains = true"),
        scene_with("{}", {"species.agent.spawn.size=10.1"})}) {
    EXPECT_NEAR(spread_of(scene).high, 4.49, 0.01);
  }
}

TEST_F(SpawnAmongObstacles, KeepsOutOfTerrainEvenWhereItIsNearlyAllRock) {
  const auto simulation = spawned(
      scene_with("shape = 'terrain'\nlevel = 0.93\nrelief = 0\ncaves = 0\nresolution = 40"));
  for (const Vec3 p : after_steps(*simulation, 0).position) ASSERT_GT(p.y, 9.09);
}

TEST_F(SpawnAmongObstacles, ASpiralUsesOtherPointsWhereItsOwnAreBlocked) {
  const Scene scene = scene_with("shape = 'plane'", {"species.agent.spawn.shape=spiral"});
  for (const Vec3 p : after_steps(*spawned(scene), 0).position) {
    ASSERT_GT(p.y, 0.5);
    ASSERT_NEAR(length(to_vec3d(p)), 5, 1e-5);
  }
}

TEST_F(SpawnAmongObstacles, WithNoRoomIsRefusedByName) {
  for (const char* keys : {"radius = 5", "{}\ncontains = false", "radius = 0.4\ncontains = true"}) {
    EXPECT_THAT(refusal([&] { spawned(scene_with(keys, {"species.agent.spawn.size=2"})); }),
                AllOf(HasSubstr("species \"agent\" has no room"), HasSubstr("obstacle \"rock\"")))
        << keys;
  }
}

TEST_F(SpawnAmongObstacles, UsesTheObstaclesAsTheyAreWhenTheWarmUpStarts) {
  const Scene scene =
      scene_with("shape = 'box'\nsize.keys = [[-2, 14], [0, 1]]", {"time.warmup=2"});
  EXPECT_GT(spread_of(scene).low, 7);
}

}  // namespace
}  // namespace shoal::core::test
