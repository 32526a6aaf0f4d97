// murmuration, against analytic values.
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

SHOAL_ON_EACH_BACKEND(Murmuration);

/// Birds that only fly, until a key is given a weight.
Scene gliding(std::vector<std::string> keys = {}) {
  for (std::string& key : keys) key.insert(0, "behavior.murmuration.");
  return scene_of(R"(
    world.boundary = "open"
    time.step = 0.01
    species = [{}]
    [[behavior]]
    type = "murmuration"
    separation = 0
    cohesion = 0
    alignment = 0
    whim = 0
    speed_tolerance = 0
    speed_matching = 0
    homing = 0
    leveling = 0
    roost_drift = 0
    roll_time = 1e-6)",
                  keys);
}

Agent cruising(const Vec3d& position = {}) { return {position, {0, 0, 10}}; }

TEST_P(Murmuration, LiftGoesAsTheSquareOfTheSpeedWhichRelaxes) {
  EXPECT_TRUE(near(accelerations(gliding(), {cruising()})[0], {}, 1e-3));
  // 5·(1 - exp(-0.01))/0.01 = 4.975
  EXPECT_TRUE(near(accelerations(gliding(), {{{}, {0, 0, 5}}})[0], {0, -0.75 * 9.81, 4.975}, 1e-3));
}

TEST_P(Murmuration, WithinItsToleranceThePullOnItsSpeedIsCubic) {
  const auto pull = [&](double speed) {
    return accelerations(gliding({"speed_tolerance=0.4"}), {{{}, {0, 0, speed}}})[0].z;
  };
  EXPECT_NEAR(pull(9), 0.995 / 16, 1e-3);
  EXPECT_NEAR(pull(12), -0.995 * 8 / 16, 1e-3);
  EXPECT_NEAR(pull(15), -0.995 * 5, 1e-3);
}

TEST_P(Murmuration, ItMatchesItsNeighborsSpeed) {
  // 2·(1 - exp(-0.1))/0.01 = 19.03
  const std::vector<Agent> pair = {cruising(), {{0, 0, 3}, {0, 0, 12}}};
  EXPECT_NEAR(accelerations(gliding({"speed_matching=10"}), pair)[0].z, 19.03, 0.01);
}

TEST_P(Murmuration, ItTurnsByRollingAndSoSinks) {
  // It wants 1 g sideways, which needs a bank of 45°, and 1 g backwards.
  const std::vector<Agent> pair = {cruising(), {{0, 0, 3}, {10, 0, 0}}};
  const auto push = [&](const std::string& key) {
    return accelerations(gliding({"alignment=9.81", key}), pair)[0];
  };
  EXPECT_TRUE(near(push("max_bank=80"), 9.81 * Vec3d(0.70711, -0.29289, -1), 1e-3));
  EXPECT_TRUE(near(push("max_bank=30"), 9.81 * Vec3d(0.5, -0.13397, -1), 1e-3));
  // The tangent gets 1 - exp(-0.1) = 0.09516 of the way.
  EXPECT_TRUE(near(push("roll_time=0.1"), 9.81 * Vec3d(0.09473, -0.00450, -1), 1e-3));
}

TEST_P(Murmuration, ItStaysBankedForAWhile) {
  const auto simulation = started(gliding({"alignment=9.81", "roll_time=0.1"}),
                                  {cruising(), {{0, 0, 3}, {10, 0, 0}}}, options());
  const Vec3 before = after_steps(*simulation, 1).velocity[0];
  simulation->edit(gliding({"roll_time=0.1"}));
  // The tangent is now 0.09516·exp(-0.1) = 0.0861, and the lift has fallen by 2% with the speed.
  EXPECT_NEAR((after_steps(*simulation, 1).velocity[0].x - before.x) / 0.01, 0.825, 0.002);
}

TEST_P(Murmuration, CohesionActsAtTheEdgeAndSeparationUpClose) {
  const auto push = [&](const std::vector<Vec3d>& positions, const std::string& key) {
    std::vector<Agent> agents = {cruising()};
    for (const Vec3d& position : positions) agents.push_back(cruising(position));
    return accelerations(gliding({key, "separation_radius=2"}), agents)[0];
  };
  EXPECT_TRUE(near(push({{0, 3, 0}, {0, 0, 9}}, "cohesion=8"), {0, 2, 2}, 1e-3));
  EXPECT_TRUE(near(push({{0, 3, 0}, {0, -9, 0}}, "cohesion=8"), {}, 1e-3));
  EXPECT_TRUE(near(push({{0, 1, 0}, {0, 0, 9}}, "separation=8"), {0, -1, 0}, 1e-3));
  // It is blind straight behind, and ignores an eighth neighbor.
  EXPECT_TRUE(near(push({{0, 0, -1}}, "cohesion=8"), {}, 1e-3));
  std::vector<Vec3d> crowd = {{0, 0, 8}};
  for (int k = 1; k <= 7; ++k) crowd.emplace_back(0, k, 0);
  EXPECT_TRUE(near(push(crowd, "cohesion=8"), {0, 8, 0}, 1e-3));
}

TEST(MurmurationRoost, IsAtTheCenterOfTheWorldAndNeedsRoom) {
  Scene scene = gliding({"leveling=2"});
  scene.set("world.center", Value(Vec3d(0, 30, 0), 3), "test");
  EXPECT_NEAR(after_steps(*started(scene, {cruising()}), 1).velocity[0].y, 0.01 * 2 * 30, 1e-4);
  scene.set("world.boundary", std::string("walls"), "test");
  EXPECT_THAT(spawned(scene)->warnings(), ElementsAre(HasSubstr("need 100 m")));
}

TEST_P(Murmuration, ItKeepsToItsRoost) {
  const auto pushes =
      accelerations(gliding({"homing=19.62", "roost_radius=200", "leveling=0.5"}),
                    {cruising({199, 0, 0}), cruising({-400, 0, 0}), cruising({0, 4, 0})});
  EXPECT_TRUE(near(pushes[0], {}, 1e-3));
  EXPECT_TRUE(near(pushes[1], 9.81 * Vec3d(0.70711, -0.29289, 0), 1e-3));
  EXPECT_TRUE(near(pushes[2], {0, -2, 0}, 1e-3));
}

}  // namespace
}  // namespace shoal::core::test
