#include <cmath>

#include "support/support.hpp"

namespace shoal::core::test {
namespace {

SHOAL_ON_EACH_BACKEND(HeadingFlock);

Scene lever(const std::vector<std::string>& assignments = {}) {
  return scene_of(R"(
    world.boundary = "open"
    time.step = 0.02
    species = [{ name = "bird" }]
    [[behavior]]
    type = "heading_flock"
    name = "rule"
    radius = 2
    response = 4
    speed = 1
    speed_variation = 0
    target = [0, 0, 10]
    [[behavior]]
    type = "spring"
    enabled = false
    point = [0, 50, 0])",
                  assignments);
}

std::vector<Agent> pair() { return {{{}, {0, 0, 3}}, {{1, 0, 0}, {0, 3, 0}}}; }

TEST_P(HeadingFlock, GivesTheCheckValue) {
  EXPECT_TRUE(near(run(lever(), pair()).velocity[0], {-0.03079, 0.03844, 0.99962}, 1e-5));
}

TEST_P(HeadingFlock, AloneTurnsToTheTargetOrIsTetheredToTheOrigin) {
  const double turned = 1 - std::exp(-0.08);
  const std::vector<Agent> one = {{{0, 0, 4}, {1, 0, 0}}};
  EXPECT_TRUE(near(run(lever(), one).velocity[0], {1 - turned, 0, turned}, 1e-6));
  EXPECT_TRUE(near(run(lever({"behavior.rule.tether=true"}), one).velocity[0],
                   {1 - turned, 0, -3 * turned}, 1e-6));
}

TEST_P(HeadingFlock, ReplacesDragAndIsNotSmoothedWhileOtherBehaviorsAre) {
  const Scene scene = lever(
      {"species.bird.drag=20", "species.bird.smoothing=0.02", "behavior.spring.enabled=true"});
  const double smoothed = 50 * (1 - std::exp(-1));
  const double gain = smoothed * (1 - std::exp(-20 * 0.02)) / 20;
  EXPECT_TRUE(near(run(scene, pair()).velocity[0], {-0.03079, 0.03844 + gain, 0.99962}, 1e-5));
}

TEST_P(HeadingFlock, EachSpeedWandersSmoothlyAndOnItsOwn) {
  const auto simulation = started(
      lever({"behavior.rule.response=0", "behavior.rule.speed_variation=1"}), pair(), options());
  std::array<std::vector<double>, 2> speeds;
  for (int step = 0; step < 2000; ++step) {
    const Frame frame = after_steps(*simulation, 1);
    for (int i = 0; i < 2; ++i) speeds[i].push_back(length(to_vec3d(frame.velocity[i])));
  }
  for (const std::vector<double>& series : speeds) {
    EXPECT_THAT(std::ranges::min(series), AllOf(::testing::Ge(0.9999), ::testing::Lt(1.2)));
    EXPECT_THAT(std::ranges::max(series), AllOf(::testing::Le(2.0001), ::testing::Gt(1.8)));
    // The ease is at most 1.5 times as steep as a straight line.
    for (std::size_t k = 1; k < series.size(); ++k) ASSERT_NEAR(series[k], series[k - 1], 0.0301);
  }
  EXPECT_NE(speeds[0], speeds[1]);
}

TEST(HeadingRules, CannotOverlapOnOneSpecies) {
  const auto refused = [](const std::vector<std::string>& keys) {
    return refusal([&] {
      spawned(
          scene_of("species = [{ name = 'a' }, { name = 'b' }]\n"
                   "behavior = [{ type = 'heading_flock', name = 'x' }, { type = 'heading_flock', "
                   "name = 'y' }]",
                   keys));
    });
  };
  EXPECT_THAT(refused({"behavior.y.species=b"}),
              AllOf(HasSubstr("\"y\""), HasSubstr("\"x\""), HasSubstr("species \"b\"")));
  EXPECT_EQ(refused({"behavior.x.species=a", "behavior.y.species=b"}), "");
  EXPECT_EQ(refused({"behavior.x.end=4", "behavior.y.start=4"}), "");
}

}  // namespace
}  // namespace shoal::core::test
