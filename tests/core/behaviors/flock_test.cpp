#include "support/support.hpp"

namespace shoal::core::test {
namespace {

SHOAL_ON_EACH_BACKEND(Flock);

Scene flock(const std::vector<std::string>& assignments = {}) {
  return scene_of(R"(
    world.boundary = "open"
    time.step = 1
    species = [{ name = "a" }, { name = "b" }]
    behavior = [{ type = "flock", speed = 8 }])",
                  assignments);
}

/// The first is at the origin. Both fly along z.
std::vector<Agent> pair_at(Vec3d other) { return {{{}, {0, 0, 6.5}}, {other, {0, 0, 6.5}, 1}}; }

constexpr double kTolerance = 2e-5;

TEST_P(Flock, GivesTheCheckValues) {
  EXPECT_TRUE(
      near(accelerations(flock(), pair_at({2, 0, 0}))[0], {6.20891, 0, -2.04474}, kTolerance));
  EXPECT_TRUE(near(accelerations(flock({"behavior.flock.brake=true"}), pair_at({2, 0, 0}))[0],
                   {6.20891, 0, -18.29474}, kTolerance));
  EXPECT_TRUE(
      near(accelerations(flock(), pair_at({0.5, 0, 0}))[0], {-9.31337, 0, -14.65659}, kTolerance));
}

TEST_P(Flock, SteersTowardsTheSpeciesMaxSpeedByDefault) {
  const Scene scene = scene_of(R"(
    time.step = 0.1
    species = [{ max_speed = 8 }, { max_speed = 20 }]
    behavior = [{ type = "flock" }])");
  EXPECT_TRUE(
      near(accelerations(scene, pair_at({2, 0, 0}))[0], {6.20891, 0, -2.04474}, kTolerance));
}

TEST_P(Flock, DoesNothingWithNoNeighborsEvenWithTheBrake) {
  const Scene scene = flock({"behavior.flock.brake=true"});
  EXPECT_EQ(accelerations(scene, pair_at({2.5, 0, 0}))[0], Vec3{});
}

TEST_P(Flock, AWeightOfZeroTurnsARuleOff) {
  // Alignment alone: 2·((0, 0, 8) - (0, 0, 6.5)).
  const Scene scene = flock({"behavior.flock.cohesion=0", "behavior.flock.separation=0"});
  EXPECT_TRUE(near(accelerations(scene, pair_at({0.5, 0, 0}))[0], {0, 0, 3}, kTolerance));
}

TEST_P(Flock, SeesOnlyWithinHalfTheViewAngle) {
  const auto sees = [](const std::string& angle, Vec3d other) {
    return accelerations(flock({"behavior.flock.view_angle=" + angle}), pair_at(other))[0] !=
           Vec3{};
  };
  EXPECT_TRUE(sees("90", {0.99, 0, 1}));
  EXPECT_FALSE(sees("90", {1.01, 0, 1}));
  EXPECT_FALSE(sees("90", {0, 0, -1}));
  EXPECT_TRUE(sees("270", {0, 1.01, -1}));
  EXPECT_FALSE(sees("270", {0, 0.99, -1}));
  EXPECT_TRUE(sees("360", {0, 0, -1}));
}

TEST_P(Flock, MovesOnlyItsSpeciesAndReactsOnlyToItsWithSpecies) {
  const auto agents = pair_at({2, 0, 0});
  EXPECT_THAT(accelerations(flock({"behavior.flock.species=a"}), agents),
              ElementsAre(Vec3{}, Vec3{}));
  const auto one_way =
      accelerations(flock({"behavior.flock.species=a", "behavior.flock.with=b"}), agents);
  EXPECT_TRUE(near(one_way[0], {6.20891, 0, -2.04474}, kTolerance));
  EXPECT_EQ(one_way[1], Vec3{});
}

TEST_P(Flock, AlignsWithANeighborThatItCoincidesWith) {
  const Scene scene = flock({"behavior.flock.alignment=1", "behavior.flock.max_steer=100"});
  EXPECT_TRUE(
      near(accelerations(scene, {{{}, {0, 0, 1}}, {{}, {3, 0, 0}}})[0], {8, 0, -1}, kTolerance));
}

}  // namespace
}  // namespace shoal::core::test
