// The fast back ends against the reference, in random worlds and in known hard cases.
#include <fmt/core.h>

#include "api/native_host.hpp"
#include "core/cpu/search_plan.hpp"
#include "core/scene/scale_to_agents.hpp"
#include "core/scene/scene_reader.hpp"
#include "io/scene_file.hpp"
#include "support/random_world.hpp"

namespace shoal::core::test {
namespace {

/// A scene in which `behavior` has this radius and applies to all agents.
Scene with_radius(const std::string& behavior, double radius, std::vector<std::string> more) {
  more.push_back(fmt::format("behavior.*.radius={}", radius));
  if (behavior == "flock")
    more.push_back(fmt::format("behavior.*.separation_radius={}", radius / 2));
  return scene_of(fmt::format(R"(
    world.boundary = "wrap"
    time.step = 0.05
    species = [{{ kinds = 3, spawn.speed = 0.1 }}]
    behavior = [{{ type = "{}" {} }}])",
                              behavior, behavior == "flock" ? ", speed = 1" : ""),
                  more);
}

SHOAL_ON_FAST_BACKENDS(Agreement);
SHOAL_ON_FAST_BACKENDS(Search);

TEST_P(Agreement, HoldsInRandomWorlds) {
  for (std::uint32_t seed = 0; seed < test_size(300, 3000, 2); ++seed) {
    const RandomWorld world(seed);
    const auto simulation = started(scene_of(world.toml), world.agents, options());
    ASSERT_TRUE(step_agrees(*simulation, world.cut_offs)) << "seed " << seed << "\n" << world.toml;
  }
}

TEST_P(Agreement, HoldsInTheBenchmarksOnceTheyHaveClumped) {
  for (const char* name : {"bench-life-2d", "bench-life-3d", "bench-flock-3d"}) {
    Scene scene = api::load_scene(name);
    scale_to_agents(scene, static_cast<std::int64_t>(test_size(3000, 30000, 3)), "test");
    const auto simulation = spawned(scene, options());
    after_steps(*simulation, 200);
    EXPECT_TRUE(step_agrees(*simulation, {.distances = {0.4, 1}})) << name;
  }
}

class HardCase : public ::testing::TestWithParam<std::tuple<std::string, int, std::string>> {
 protected:
  static Options options() { return {.backend = std::get<2>(GetParam())}; }
  static Scene scene(double radius, std::vector<std::string> assignments) {
    assignments.push_back(fmt::format("world.dimensions={}", std::get<1>(GetParam())));
    return with_radius(std::get<0>(GetParam()), radius, assignments);
  }
  static ::testing::AssertionResult agrees(double radius, const std::vector<std::string>& keys) {
    return step_agrees(*spawned(scene(radius, keys), options()),
                       {.distances = {radius / 2, radius}});
  }
};
INSTANTIATE_TEST_SUITE_P(, HardCase,
                         ::testing::Combine(::testing::Values("flock", "life"),
                                            ::testing::Values(2, 3), fast_backends()));

TEST_P(HardCase, NoNeighborIsDroppedFromACrowdedCell) {
  // On a software driver, the largest cases take minutes each.
  const bool is_slow = std::get<2>(GetParam()) == "gpu" && std::get<1>(GetParam()) == 2;
  const std::string count =
      fmt::format("species.*.count={}", is_slow ? 5000 : test_size(5000, 80000));
  EXPECT_TRUE(agrees(1, {count, "species.*.spawn={ size = 0.28, center = [0.5, 0.5, 0.5] }"}));
}

TEST_P(HardCase, ARadiusNeedNotDivideTheBox) {
  EXPECT_TRUE(agrees(10, {"world.size=105", "species.*.count=4000"}));
  EXPECT_TRUE(agrees(0.05, {"world.size=1", "species.*.count=8000"}));
}

TEST_P(HardCase, ANeighborCountsOnceInASmallWrappingBox) {
  for (const char* size : {"0.3", "1.5", "2", "2.02", "2.5", "[1.5, 9, 2.5]", "[9, 1.5, 0.1]"}) {
    EXPECT_TRUE(agrees(1, {fmt::format("world.size={}", size), "species.*.count=300"})) << size;
  }
}

TEST_P(HardCase, ClumpsMayBeScatteredOverAHugeWorld) {
  // So many rows are in use that they have to share buckets.
  std::vector<Agent> agents;
  for (std::uint32_t i = 0; i < 4000; ++i) {
    const Vec3d clump = 3000 * Random({1, "clump"}, i / 4).in_cube(3);
    agents.push_back({clump + 0.5 * Random({1, "agent"}, i).in_cube(3), {0.1, 0, 0}});
  }
  const auto simulation = started(scene(1, {"world.boundary=open"}), agents, options());
  EXPECT_TRUE(step_agrees(*simulation, {.distances = {0.5, 1}}, 1000));
}

TEST_P(HardCase, OneFarAgentAddsLittleWork) {
  const Scene open = scene(1, {"world.boundary=open", "world.size=12", "species.*.count=6000"});
  const auto baseline = spawned(open, options());
  const Frame start = after_steps(*baseline, 0);
  baseline->step();

  for (const Vec3d far : {Vec3d(1e6, 0, 0), Vec3d(0, -1e6, 0), Vec3d(1e6, 1e6, 1e6)}) {
    std::vector<Agent> agents;
    for (std::size_t i = 0; i < start.size(); ++i) {
      agents.push_back(
          {to_vec3d(start.position[i]), to_vec3d(start.velocity[i]), start.species[i]});
    }
    agents.push_back({far});
    const auto simulation = started(open, agents, options());
    EXPECT_TRUE(step_agrees(*simulation, {.distances = {0.5, 1}}));
    EXPECT_LT(simulation->backend().pairs_examined(), baseline->backend().pairs_examined() * 6 / 5);
  }
}

TEST_P(Search, AFewLongRadiiDoNotWidenItForTheRest) {
  const auto pairs = [](const std::string& radius) {
    const auto simulation = spawned(scene_of(R"(
      world = { dimensions = 2, size = 50, boundary = "wrap" }
      species = [{ count = 40000 }, { count = 10 }]
      behavior = [{ type = "life" }])",
                                             {"behavior.life.radius=" + radius}),
                                    options());
    EXPECT_TRUE(step_agrees(*simulation, {}));
    return simulation->backend().pairs_examined();
  };
  // At most, each of the ten meets every other agent, from both sides.
  EXPECT_LT(pairs("[[1, 20], [20, 20]]"), pairs("1") + 2 * 10 * 40010);
}

TEST(CpuSearch, EvaluatesEachPairOfACentralForceOnce) {
  const auto pairs = [](const char* behavior) {
    const auto simulation = spawned(
        with_radius(behavior, 1, {"world.size=12", "species.*.count=20000"}), {.simd = "scalar"});
    simulation->step();
    return static_cast<double>(simulation->backend().pairs_examined());
  };
  // With one lane, an agent's candidates are just its neighbors and itself.
  const double neighbors = 20000 * (20000 * 4.18879 / 1728);
  EXPECT_NEAR((pairs("flock") - 20000) / neighbors, 1, 0.02);
  EXPECT_NEAR((pairs("life") - 20000) / neighbors, 0.5, 0.01);
  EXPECT_NEAR((pairs("repel") - 20000) / neighbors, 0.5, 0.01);
}

TEST(CpuSearch, WidensRowsUntilTheyFillVectorsButNotRoundAClump) {
  const auto typical_row_length = [](const char* spawn) {
    const auto simulation = spawned(scene_of(fmt::format(R"(
      world = {{ size = 10000, boundary = "open" }}
      species = [{{ count = 20000 }}, {{ count = 20000, spawn.size = {} }}])",
                                                         spawn)));
    cpu::CellList list;
    list.assign({1, 1}, {simulation->model().world, 1, 40000});
    list.sort_copy(simulation->state(), simulation->workers());
    std::size_t sum = 0;
    for (std::size_t i = 0; i < list.size(); ++i) sum += list.find(list.row_of(i)).size();
    return static_cast<double>(sum) / 40000;
  };
  EXPECT_THAT(typical_row_length("10000"), ::testing::AllOf(::testing::Gt(8), ::testing::Lt(64)));
  // Half the agents are alone, and half lie in the clump's 100 rows of 200.
  EXPECT_NEAR(typical_row_length("10"), 101, 5);
}

TEST_P(Search, ManySpeciesWithALongRadiusEachNeedOnlyAFewPasses) {
  Matrix radii(64, 64, 1);
  for (std::size_t s = 0; s < 64; ++s) radii(s, s) = 3;
  Scene scene = with_radius("life", 1, {"species.*.kinds=64", "species.*.count=6400"});
  scene.set("behavior.life.radius", Value(radii), "test");
  const auto simulation = spawned(scene, options());
  EXPECT_LE(cpu::make_plan(simulation->model().world, activate_all(simulation->model()),
                           count_by_species(simulation->state(), 64))
                .passes.size(),
            5);
  EXPECT_TRUE(step_agrees(*simulation, {}));
}

TEST_P(Agreement, HoldsForEachSteeringBehaviorAndForObstacleContact) {
  const std::vector<std::string> behaviors = {"flock",  "heading_flock", "avoid", "orbit",
                                              "follow", "flee",          "seek"};
  for (const int dimensions : {2, 3}) {
    for (const std::string& baseline : behaviors) {
      Scene scene = io::read_scene(fixture("scene-v1-set.toml"));
      scene.set("world.dimensions", dimensions, "test");
      scene.set("behavior.follow.start", 0, "test");
      scene.set("species.*.smoothing", 0, "test");
      const auto simulation = spawned(scene, options());
      after_steps(*simulation, 40);
      scene.set("behavior.*.enabled", false, "test");
      scene.set("behavior." + baseline + ".enabled", true, "test");
      simulation->edit(scene);
      for (int step = 0; step < 5; ++step) {
        EXPECT_TRUE(step_agrees(*simulation, {.distances = {1, 1.2, 1.5}}))
            << baseline << " in " << dimensions << "D";
      }
    }
  }
}

TEST_P(Agreement, HoldsForOrientationAndPhase) {
  const auto simulate = [](const std::string& backend) {
    return after_steps(
        *spawned(
            scene_of(
                "species = [{ model = 'bird', max_speed = 9 }]\nbehavior = [{ type = 'spring' }]",
                {"world.boundary=open"}),
            {.backend = backend}),
        30);
  };
  const Frame fast = simulate(GetParam());
  const Frame exact = simulate("reference");
  for (std::size_t i = 0; i < fast.size(); ++i) {
    ASSERT_TRUE(near(to_vec3(Vec3d(fast.orientation[i])), Vec3d(exact.orientation[i]), 1e-4));
    ASSERT_NEAR(std::remainder(fast.phase[i] - exact.phase[i], 1), 0, 1e-4);
  }
}

}  // namespace
}  // namespace shoal::core::test
