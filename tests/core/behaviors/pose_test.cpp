// Orientation and the animation phase.
#include <cmath>
#include <numbers>

#include "support/support.hpp"

namespace shoal::core::test {
namespace {

SHOAL_ON_EACH_BACKEND(Pose);

constexpr double kDegrees = 180 / std::numbers::pi;

Scene fish(const std::vector<std::string>& assignments = {}) {
  return scene_of(R"(
    world.boundary = "open"
    time.step = 0.01
    species = [{ name = "fish", model = "fish", max_speed = 20 }]
    behavior = [{ type = "spring", stiffness = 0 }, { type = "seek", enabled = false }])",
                  assignments);
}

/// The last two columns of a quaternion's matrix.
Vec3d up_of(Quat q) {
  return {2 * (q.x * q.y - q.z * q.w), 1 - 2 * (q.x * q.x + q.z * q.z),
          2 * (q.y * q.z + q.x * q.w)};
}
Vec3d forward_of(Quat q) {
  return {2 * (q.x * q.z + q.y * q.w), 2 * (q.y * q.z - q.x * q.w),
          1 - 2 * (q.x * q.x + q.y * q.y)};
}

/// More than 180 if the signs flip.
double degrees_between(Quat a, Quat b) {
  return 2 * kDegrees *
         std::acos(std::clamp(add_dot(double{a.w} * b.w, Vec3d(a), Vec3d(b)), -1.0, 1.0));
}

TEST_P(Pose, StartsLevelAlongTheHeading) {
  const Frame frame = run(fish(), {{{}, {3, 4, 0}}, {{}, {0, 0, -1}}, {{}, {0, 2, 0}}}, 0);
  EXPECT_TRUE(near(to_vec3(forward_of(frame.orientation[0])), {0.6, 0.8, 0}, 1e-6));
  EXPECT_TRUE(near(to_vec3(up_of(frame.orientation[0])), {-0.8, 0.6, 0}, 1e-6));
  EXPECT_TRUE(near(to_vec3(forward_of(frame.orientation[1])), {0, 0, -1}, 1e-6));
  EXPECT_TRUE(near(to_vec3(up_of(frame.orientation[1])), {0, 1, 0}, 1e-6));
  EXPECT_TRUE(near(to_vec3(forward_of(frame.orientation[2])), {0, 1, 0}, 1e-6));
}

TEST_P(Pose, BanksIntoALevelTurn) {
  // 10 m/s on a radius of 20 m is 5 m/s² sideways, and atan(5/9.81) is 27°.
  for (const auto& [banking, angle] : {std::pair{"1", 27.0}, {"0", 0.0}, {"2", 45.55}}) {
    const Scene scene =
        fish({"behavior.spring.stiffness=0.25", std::string("species.fish.banking=") + banking});
    const Frame frame = run(scene, {{{20, 0, 0}, {0, 0, 10}}}, 314);
    const Vec3d up = up_of(frame.orientation[0]);
    EXPECT_NEAR(kDegrees * std::atan2(-dot(up, to_vec3d(frame.position[0])) / 20, up.y), angle,
                0.15);
    // The nose lags by 0.08 s, in a turn of half a radian a second.
    EXPECT_NEAR(length(to_vec3d(frame.heading[0]) - forward_of(frame.orientation[0])), 0.04, 0.004);
  }
}

TEST_P(Pose, In2DTheUpAxisFacesTheViewer) {
  const Frame frame = run(fish({"world.dimensions=2", "behavior.spring.stiffness=1"}),
                          {{{5, 0, 0}, {0, 5, 0}}}, 200);
  EXPECT_TRUE(near(to_vec3(up_of(frame.orientation[0])), {0, 0, 1}, 1e-5));
  EXPECT_NEAR(length(to_vec3d(frame.heading[0]) - forward_of(frame.orientation[0])), 0.08, 0.008);
}

TEST_P(Pose, TurnsSmoothlyAndRightsItselfThroughAClimbAStopAndAReversal) {
  const std::vector<std::vector<std::string>> flights = {
      // Over the top.
      {"behavior.seek.target={ keys = [[0, 0, 1e6, 0], [3, -1e6, 0, 0]], ease = 'step' }"},
      {"behavior.seek.target=[-1e6, 0, 0]"},  // straight back
      {"behavior.seek.target=[-1e6, 0, 0]", "behavior.seek.start=3", "species.fish.drag=30"},
      {"behavior.seek.enabled=false", "world.boundary=walls", "world.size=40",
       "species.fish.bounce=1"}};
  for (std::vector<std::string> keys : flights) {
    keys.insert(keys.begin(), {"behavior.seek.enabled=true", "behavior.seek.speed=5"});
    const auto simulation = started(fish(keys), {{{}, {5, 0, 0}}}, options());
    Frame frame = at_frame(*simulation, 0);
    while (frame.time < 8) {
      const Quat before = frame.orientation[0];
      frame = at_frame(*simulation, frame.number + 1);
      // Two turns a second, and one of roll, at 30 frames a second.
      ASSERT_LT(degrees_between(before, frame.orientation[0]), 27) << keys[2];
    }
    EXPECT_TRUE(near(to_vec3(forward_of(frame.orientation[0])), {-1, 0, 0}, 0.01)) << keys[2];
    EXPECT_TRUE(near(to_vec3(up_of(frame.orientation[0])), {0, 1, 0}, 0.01)) << keys[2];
  }
}

TEST_P(Pose, ThePhaseAdvancesByDistanceOverStride) {
  const std::vector<Agent> agents = {{{}, {1, 0, 0}}, {{}, {0, 4, 0}}, {}};
  const auto beats = [&](const Scene& scene, std::size_t i) {
    return std::fmod(1 + run(scene, agents, 70).phase[i] - run(scene, agents, 0).phase[i], 1);
  };
  EXPECT_NEAR(beats(fish({"species.fish.stride=2"}), 0), 0.35, 1e-5);
  EXPECT_NEAR(beats(fish({"species.fish.stride=2"}), 1), 0.4, 1e-5);
  EXPECT_NEAR(beats(fish({"species.fish.stride=2"}), 2), 0, 1e-6);
  EXPECT_NEAR(beats(fish({"species.fish.radius=0.5"}), 1), 2.8 / 3, 1e-5);
}

TEST_P(Pose, ThePhaseStartsAtRandomAndIsInterpolatedForwards) {
  const auto simulation =
      spawned(fish({"species.fish.stride=0.4", "species.fish.spawn.speed=10"}), options());
  const Frame start = after_steps(*simulation, 0);
  EXPECT_NEAR(std::ranges::count_if(start.phase, [](float phase) { return phase < 0.25; }), 250,
              50);
  Frame frame = after_steps(*simulation, 1);
  interpolate(frame, start, 0.6, simulation->model(), simulation->workers());
  for (std::size_t i = 0; i < frame.size(); ++i) {
    ASSERT_THAT(frame.phase[i], AllOf(::testing::Ge(0), ::testing::Lt(1)));
    ASSERT_NEAR(std::fmod(1 + frame.phase[i] - start.phase[i], 1), 0.1, 1e-5);
  }
}

TEST_P(Pose, DotsHaveNoneAndItNeverChangesTheMotion) {
  const auto flown = [](const char* model) {
    return after_steps(*spawned(fish({model, "behavior.seek.enabled=true"}), options()), 50);
  };
  EXPECT_TRUE(flown("species.fish.model=dot").orientation.empty());
  EXPECT_EQ(flown("species.fish.model=dot").position, flown("species.fish.model=bird").position);
}

}  // namespace
}  // namespace shoal::core::test
