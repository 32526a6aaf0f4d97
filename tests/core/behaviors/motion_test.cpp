#include <cmath>

#include "support/support.hpp"

namespace shoal::core::test {
namespace {

SHOAL_ON_EACH_BACKEND(Motion);

Scene box(const std::vector<std::string>& assignments) {
  return scene_of("world.size = 10\ntime.step = 0.1\nspecies = [{ radius = 0.5 }]", assignments);
}

constexpr double kMotionTolerance = 2e-6;

TEST_P(Motion, DragKeepsAFractionOfTheSpeed) {
  for (const double drag : {0.0, 0.01, 5.0, 40.0}) {
    const Frame frame = run(box({"species.agent.drag=" + std::to_string(drag)}), {{{}, {2, 0, 0}}});
    EXPECT_NEAR(frame.velocity[0].x / (2 * std::exp(-0.1 * drag)), 1, kMotionTolerance);
    EXPECT_NEAR(frame.position[0].x, 0.2 * std::exp(-0.1 * drag), kMotionTolerance);
  }
}

TEST_P(Motion, DragEndsAtRestAndNotInSlowDenormals) {
  EXPECT_EQ(run(box({"species.agent.drag=100"}), {{{}, {2, 0, 0}}}, 9).velocity[0], Vec3{});
}

TEST_P(Motion, TheSpeedIsClamped) {
  const Frame frame = run(box({"species.agent.min_speed=1", "species.agent.max_speed=2"}),
                          {{{}, {3, 4, 0}}, {{1, 0, 0}, {0, 0, -0.1}}, {{2, 0, 0}, {1.5, 0, 0}}});
  EXPECT_TRUE(near(frame.velocity[0], {1.2, 1.6, 0}, kMotionTolerance));
  EXPECT_TRUE(near(frame.velocity[1], {0, 0, -1}, kMotionTolerance));
  EXPECT_EQ(frame.velocity[2], (Vec3{1.5, 0, 0}));
}

TEST_P(Motion, AnAgentAtRestSetsOffAlongItsLastHeading) {
  const Scene scene = box({"species.agent.min_speed=2", "species.agent.drag=1e6"});
  EXPECT_TRUE(near(run(scene, {{{}, {0, 3, 4}}}, 3).velocity[0], {0, 1.2, 1.6}, kMotionTolerance));
}

TEST_P(Motion, SmoothingAveragesTheAcceleration) {
  // The spring is so far away that its pull is a constant 1.
  const Scene scene = scene_of(R"(
    time.step = 0.1
    species = [{ smoothing = 0.2 }]
    behavior = [{ type = "spring", stiffness = 1e-8, point = [1e8, 0, 0] }])");
  const double expected = 0.1 * ((1 - std::exp(-0.5)) + (1 - std::exp(-1.0)));
  EXPECT_NEAR(run(scene, {{}}, 2).velocity[0].x, expected, 1e-7);
}

TEST_P(Motion, ASpringSwingsWithTheTextbookPeriod) {
  const Scene scene = scene_of(R"(
    time.step = 0.001
    species = [{}]
    behavior = [{ type = "spring", stiffness = 9.8696044 }])");  // half a period is 1 s
  EXPECT_TRUE(near(run(scene, {{{1, -2, 3}}}, 1000).position[0], {-1, 2, -3}, 1e-3));
}

TEST_P(Motion, ABodySlidesAlongAWall) {
  const Frame frame = run(box({}), {{{4.4, 0, 0}, {3, 1, 0}}});
  EXPECT_TRUE(near(frame.position[0], {4.5, 0.1, 0}, kMotionTolerance));
  EXPECT_EQ(frame.velocity[0], (Vec3{0, 1, 0}));
}

TEST_P(Motion, BounceGivesBackPartOfTheNormalSpeed) {
  const Frame frame = run(box({"species.agent.bounce=0.5"}), {{{0, 0, -4.4}, {1, 0, -3}}});
  EXPECT_TRUE(near(frame.position[0], {0.1, 0, -4.4}, kMotionTolerance));
  EXPECT_EQ(frame.velocity[0], (Vec3{1, 0, 1.5}));
}

TEST_P(Motion, WallsHoldAtAnySpeed) {
  const Scene scene = box({"species.agent.bounce=1", "species.agent.spawn.speed=[1, 1e8]",
                           "species.agent.count=100", "world.center=[100, 0, 0]"});
  const auto simulation = spawned(scene, options());
  for (int step = 0; step < 20; ++step) {
    for (const Vec3 p : after_steps(*simulation, 1).position) {
      ASSERT_LE(std::max({std::abs(p.x - 100), std::abs(p.y), std::abs(p.z)}), 4.5);
    }
  }
}

TEST_P(Motion, AWrapCarriesAnAgentAroundAnyNumberOfTimes) {
  const Frame frame =
      run(box({"world.boundary=wrap"}), {{{4.9, 0, 0}, {2, -310, 0}}, {{4, 0, 0}, {10, 0, 0}}});
  EXPECT_TRUE(near(frame.position[0], {-4.9, -1, 0}, kMotionTolerance));
  EXPECT_EQ(frame.position[1].x, -5);
}

TEST_P(Motion, AnOpenWorldHasNoEdge) {
  EXPECT_EQ(run(box({"world.boundary=open"}), {{{}, {1000, 0, 0}}}).position[0].x, 100);
}

TEST_P(Motion, RangesAreDrawnOnceForEachAgentAndUniformly) {
  const Scene scene = box({"world.boundary=open", "species.agent.max_speed=[2, 4]",
                           "species.agent.min_speed=[1, 3]", "species.agent.spawn.speed=10"});
  const auto simulation = spawned(scene, options());
  const Frame first = after_steps(*simulation, 1);
  const Frame later = after_steps(*simulation, 5);
  std::vector<int> quarters(4);
  for (std::size_t i = 0; i < first.size(); ++i) {
    const double speed = length(to_vec3d(first.velocity[i]));
    EXPECT_NEAR(length(to_vec3d(later.velocity[i])), speed, kMotionTolerance);
    ++quarters.at(static_cast<std::size_t>(std::floor(2 * (speed - 2))));
  }
  for (const int count : quarters) EXPECT_NEAR(count, 250, 50);
}

}  // namespace
}  // namespace shoal::core::test
