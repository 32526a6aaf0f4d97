// Emitters and lifespans.
#include <fmt/core.h>

#include <cmath>

#include "core/scene/scale_to_agents.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

using ::testing::IsEmpty;

Scene fountain(const std::string& emitter, const std::vector<std::string>& assignments = {}) {
  return scene_of(fmt::format(R"(
    world.boundary = "open"
    time.step = 0.1
    species = [{{ name = "a", count = 0 }}, {{ name = "b", count = 0 }}]
    target = [{{ name = "hand", position = {{ keys = [[0, [0, 0, 0]], [1, [10, 0, 0]]], ease = "linear" }} }}]
    [[emitter]]
    {})",
                              emitter),
                  assignments);
}

Frame at_time(Simulation& simulation, double time) {
  return after_steps(simulation,
                     simulation.model().timing.steps_in(time) - simulation.state().step);
}

Frame at_time(const Scene& scene, double time) { return at_time(*spawned(scene), time); }

/// The 10,000 agents of the first step, each taken back to where it was born.
Frame at_birth(const Scene& scene) {
  Frame frame = at_time(scene, 0.1);
  for (std::size_t i = 0; i < frame.size(); ++i) {
    const double age = 0.1 - 1e-5 * (frame.id[i] + 1);
    frame.position[i] = to_vec3(to_vec3d(frame.position[i]) - age * to_vec3d(frame.velocity[i]));
  }
  return frame;
}

TEST(Emitter, MakesTheSameNumberByAGivenTimeAtAnyStep) {
  const std::vector<std::pair<std::string, std::size_t>> cases = {
      {"rate = 300", 900},
      {"rate = 0.7", 2},
      {"rate = 1234.5", 3703},
      {"rate = 10\nstart = 0.33\nend = 2.08", 17},
      // A triangle 1.7 wide and 100 high, and then nothing.
      {"rate = { keys = [[0.2, 0], [1, 100], [1.9, 0]], ease = 'linear' }", 85},
      {"rate = { keys = [[0, 0], [1.01, 5000], [1.02, 0]], ease = 'step' }", 50}};
  for (const auto& [keys, count] : cases) {
    for (const double step : {1.0, 0.3, 0.1, 1.0 / 60, 1.0 / 144, 0.001}) {
      EXPECT_EQ(at_time(fountain(keys, {fmt::format("time.step={}", step)}), 3).size(), count)
          << keys << " at " << step;
    }
  }
}

TEST(Emitter, RunsThroughTheWarmUpUnlessItStartsLater) {
  EXPECT_EQ(at_time(fountain("rate = 10", {"time.warmup=2"}), 1).size(), 30);
  EXPECT_EQ(at_time(fountain("rate = 10\nstart = 0", {"time.warmup=2"}), 1).size(), 10);
}

TEST(Emitter, SpreadsItsAgentsAlongItsPathAndPassesOnItsVelocity) {
  const Frame frame = at_time(fountain("position = 'hand'\nrate = 50\ninherit = 0.25"), 0.1);
  ASSERT_EQ(frame.size(), 5);
  for (int i = 0; i < 5; ++i) {
    const double birth = 0.02 * (i + 1);
    EXPECT_TRUE(near(frame.position[i], {10 * birth + 2.5 * (0.1 - birth), 0, 0}, 1e-6));
    EXPECT_TRUE(near(frame.velocity[i], {2.5, 0, 0}, 1e-6));
  }
}

TEST(Emitter, LeavesNothingAlongATeleport) {
  const Frame frame =
      at_time(fountain("inherit = 1\n"
                       "position = { keys = [[0, [0, 0, 0]], [0.25, [9, 0, 0]]], ease = 'step' }"),
              0.5);
  ASSERT_EQ(frame.size(), 50);
  for (const Vec3& position : frame.position)
    EXPECT_TRUE(position.x == 0 || position.x == 9) << position.x;
}

TEST(Emitter, FollowsATargetThatAProgramMoves) {
  const auto simulation = spawned(fountain("position = 'hand'\nrate = 20"));
  at_time(*simulation, 0.1);
  simulation->move_target("hand", {1, 4, 0});
  const Frame frame = at_time(*simulation, 0.2);
  EXPECT_TRUE(near(frame.position[2], {1, 2, 0}, 1e-6));
  EXPECT_TRUE(near(frame.position[3], {1, 4, 0}, 1e-6));
}

TEST(Emitter, FillsItsShapeAndAimsWithinItsCone) {
  const Frame frame = at_birth(fountain(R"(
    rate = 1e5
    position = [1, 2, 3]
    radius = 2
    speed = [3, 5]
    direction = [0, 1, 0]
    spread = 120)"));
  double inner = 0;
  Vec3d velocity;
  for (std::size_t i = 0; i < frame.size(); ++i) {
    const double distance = length(to_vec3d(frame.position[i]) - Vec3d(1, 2, 3));
    ASSERT_LT(distance, 2.00001);
    ASSERT_GT(frame.velocity[i].y / length(to_vec3d(frame.velocity[i])), 0.49999);
    inner += distance < 1 ? 1e-4 : 0;
    velocity = velocity + 1e-4 * to_vec3d(frame.velocity[i]);
  }
  EXPECT_NEAR(inner, 1.0 / 8, 0.01);
  // Over a cap of a sphere, the cosine is uniform.
  EXPECT_TRUE(near(to_vec3(velocity), {0, 4 * 0.75, 0}, 0.06));
}

TEST(Emitter, CoversAMeshByAreaAndAimsAlongItsNormals) {
  const ScratchDir folder;
  // Areas of 0.5 facing up, and of 1.5 facing along z.
  const auto mesh = folder.write("two.obj",
                                 "v 0 0 0\nv 0 0 1\nv 1 0 0\nv 0 1 5\nv 3 1 5\nv 0 2 5\n"
                                 "f 1 2 3\nf 4 5 6\n");
  const Frame frame =
      at_birth(fountain(fmt::format("rate = 1e5\nfile = '{}'\ndirection = 'outward'\nspeed = 2\n"
                                    "position = [0, 1, 0]\nscale = 2",
                                    mesh.string())));
  Vec3d on_floor;
  double count = 0;
  for (std::size_t i = 0; i < frame.size(); ++i) {
    const bool is_floor = frame.position[i].z < 9;
    ASSERT_NEAR(is_floor ? frame.position[i].y : frame.position[i].z, is_floor ? 1 : 10, 1e-5);
    ASSERT_TRUE(near(frame.velocity[i], is_floor ? Vec3d(0, 2, 0) : Vec3d(0, 0, 2), 1e-5));
    on_floor = on_floor + (is_floor ? to_vec3d(frame.position[i]) : Vec3d());
    count += is_floor ? 1 : 0;
  }
  EXPECT_NEAR(count, 2500, 150);
  EXPECT_TRUE(near(to_vec3((1 / count) * on_floor), {2.0 / 3, 1, 2.0 / 3}, 0.03));
}

TEST(Emitter, SpeciesAlternateAndIdsContinueAcrossEmitters) {
  const Frame frame = at_time(
      fountain("rate = 30\nspecies = ['b', 'a']\n[[emitter]]\nrate = 10", {"species.b.count=1"}),
      0.2);
  EXPECT_THAT(frame.id, ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8));
  EXPECT_THAT(frame.species, ElementsAre(1, 1, 0, 1, 0, 0, 1, 0, 0));
}

TEST(Emitter, SpawnsNoneInsideAnObstacleAndWarns) {
  const auto simulation = spawned(fountain(R"(
    position = 'hand'
    radius = 0.3
    rate = 1000
    [[obstacle]]
    shape = "box"
    position = [5, 0, 0]
    size = 2)"));
  EXPECT_EQ(at_time(*simulation, 0.3).size(), 300);
  EXPECT_THAT(simulation->warnings(), IsEmpty());
  const Frame frame = at_time(*simulation, 1);
  for (const Vec3& position : frame.position) ASSERT_GT(std::abs(position.x - 5), 1);
  EXPECT_NEAR(frame.size(), 830, 30);
  EXPECT_THAT(simulation->warnings(),
              ElementsAre(HasSubstr(fmt::format("{} agents did not spawn", 1000 - frame.size()))));
  EXPECT_EQ(simulation->new_warnings(), simulation->warnings());
  at_time(*simulation, 1.1);
  EXPECT_THAT(simulation->new_warnings(), IsEmpty());
}

TEST(Emitter, TreatsAMeshAsAContainerOnlyIfAsked) {
  const ScratchDir folder;
  const auto mesh = folder.write("wedge.obj",
                                 "v 4 -1 -1\nv 8 -1 -1\nv 4 3 -1\nv 4 -1 3\n"
                                 "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
  const std::string keys =
      fmt::format("position = 'hand'\n[[obstacle]]\nfile = '{}'", mesh.string());
  // Its path is within the wedge from x = 4 to 6.
  EXPECT_NEAR(at_time(fountain(keys), 1).size(), 80, 3);
  EXPECT_NEAR(at_time(fountain(keys + "\ncontains = true"), 1).size(), 20, 3);
}

TEST(Emitter, OnAFloorLiftsItsAgentsClear) {
  const Frame frame = at_time(fountain("[[obstacle]]\nshape = 'plane'"), 0.1);
  ASSERT_EQ(frame.size(), 10);
  for (const Vec3& position : frame.position) EXPECT_TRUE(near(position, {0, 0.105, 0}, 1e-3));
}

TEST(Emitter, OnAStretchedMeshKeepsToItsAreasAndNormals) {
  const ScratchDir folder;
  // Stretched along x, a face across x keeps its area of 0.5, and the slope's grows to √10/2.
  const auto mesh = folder.write("two.obj",
                                 "v -1 0 0\nv -1 1 0\nv -1 0 1\nv 1 0 0\nv 0 1 0\nv 1 0 1\n"
                                 "f 1 2 3\nf 4 5 6\n");
  const Frame frame =
      at_time(fountain(fmt::format(
                  "rate = 1e5\nfile = '{}'\ndirection = 'outward'\nspeed = 1\nscale = [3, 1, 1]",
                  mesh.string())),
              0.1);
  const double root = std::sqrt(10);
  double on_slope = 0;
  for (std::size_t i = 0; i < frame.size(); ++i) {
    if (frame.position[i].x < -1) continue;
    ASSERT_TRUE(near(frame.velocity[i], {1 / root, 3 / root, 0}, 1e-5));
    on_slope += 1e-4;
  }
  EXPECT_NEAR(on_slope, root / (1 + root), 0.015);
}

TEST(Emitter, MayReverseItsDirection) {
  const Frame frame = at_time(
      fountain("rate = 10\nspeed = 1\ndirection = { keys = [[0, [1, 0, 0]], [1, [-1, 0, 0]]] }"),
      1);
  EXPECT_TRUE(near(frame.velocity[4], {1, 0, 0}, 0));
  EXPECT_TRUE(near(frame.velocity[6], {-1, 0, 0}, 0));
}

TEST(Emitter, GrowsWithTheScene) {
  Scene scene =
      fountain("position = { keys = [[0, [5, 0, 0]], [1, [5, 0, 0]]] }", {"species.a.lifespan=1"});
  scale_to_agents(scene, 800, "test");
  const Frame frame = at_time(scene, 2);
  EXPECT_EQ(frame.size(), 800);
  EXPECT_TRUE(near(frame.position[0], {10, 0, 0}, 1e-5));
}

TEST(Emitter, BadKeysAreRefused) {
  const auto refused = [](const std::string& keys) {
    return refusal([&] { spawned(fountain(keys)); });
  };
  EXPECT_THAT(refused("species = 'c'"), AllOf(HasSubstr("test.toml:7"), HasSubstr("\"c\"")));
  EXPECT_THAT(refused("position = 'foot'"), HasSubstr("\"foot\""));
  EXPECT_THAT(refused("rate = -1"), HasSubstr("rate"));
  EXPECT_THAT(refused("rate = 1e9"), HasSubstr("agents at once"));
  EXPECT_THAT(refused("start = 2\nend = 1"), HasSubstr("end"));
  EXPECT_THAT(refused("shape = 'mesh'"), HasSubstr("file"));
  EXPECT_THAT(refused("file = 'missing.obj'"), HasSubstr("missing.obj"));
}

SHOAL_ON_EACH_BACKEND(Lifespan);

TEST_P(Lifespan, EndsOnTimeAndNoIdComesBack) {
  const auto simulation = spawned(fountain("rate = 10", {"species.a.lifespan=0.3"}), options());
  EXPECT_THAT(at_time(*simulation, 0.3).id, ElementsAre(0, 1, 2));
  EXPECT_THAT(at_time(*simulation, 0.4).id, ElementsAre(1, 2, 3));
  EXPECT_THAT(at_time(*simulation, 5).id, ElementsAre(47, 48, 49));
}

TEST_P(Lifespan, IdsContinueAfterAllHaveDied) {
  const auto simulation = spawned(
      fountain("rate = 10\nstart = 1", {"species.*.lifespan=0.2", "species.b.count=5"}), options());
  EXPECT_THAT(at_time(*simulation, 0.5).id, IsEmpty());
  EXPECT_EQ(simulation->spawn(0, 1, std::nullopt), 5);
  EXPECT_THAT(at_time(*simulation, 0.6).id, ElementsAre(5));
  EXPECT_THAT(at_time(*simulation, 1.1).id, ElementsAre(6));
}

TEST_P(Lifespan, IsUniformOverItsRangeAndSparesOtherSpecies) {
  const auto simulation =
      spawned(fountain("enabled = false", {"species.a.lifespan=[1, 3]", "species.*.count=2000"}),
              options());
  EXPECT_EQ(at_time(*simulation, 0.9).size(), 4000);
  EXPECT_NEAR(at_time(*simulation, 1.5).size(), 3500, 60);
  EXPECT_EQ(at_time(*simulation, 3).size(), 2000);
}

TEST_P(Lifespan, ShrinksTheBodyLinearly) {
  const auto simulation =
      spawned(fountain("rate = 10",
                       {"species.a.lifespan=0.4", "species.a.shrink=true", "species.b.count=1"}),
              options());
  EXPECT_THAT(at_time(*simulation, 1).scale,
              ::testing::Pointwise(::testing::FloatNear(1e-6F), {1.0F, 0.25F, 0.5F, 0.75F, 1.0F}));
}

}  // namespace
}  // namespace shoal::core::test
