#include <algorithm>
#include <cmath>

#include "core/sim/measure/nearest_distance.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

Frame spawn_with(const std::string& keys, const std::string& world = "boundary = 'open'") {
  const Scene scene =
      scene_of("world = { " + world + " }\nspecies = [{ count = 4000, " + keys + " }]");
  return after_steps(*spawned(scene), 0);
}

struct Spread {
  double min = HUGE_VAL;
  double max = -HUGE_VAL;
  double mean = 0;
};

template <class Function>
Spread spread_of(const std::vector<Vec3>& vectors, const Function& measure) {
  Spread spread;
  for (const Vec3 v : vectors) {
    const double x = measure(to_vec3d(v));
    spread = {std::min(spread.min, x), std::max(spread.max, x),
              spread.mean + x / static_cast<double>(vectors.size())};
  }
  return spread;
}

/// The values reach both ends of the range, and exceed neither.
void expect_spread(Spread spread, double low, double high, double mean) {
  const double slack = 0.1 * (high - low) + 1e-5;
  EXPECT_GE(spread.min, low - 1e-5);
  EXPECT_LE(spread.min, low + slack);
  EXPECT_LE(spread.max, high + 1e-5);
  EXPECT_GE(spread.max, high - slack);
  EXPECT_NEAR(spread.mean, mean, slack / 5);
}

double size_of(Vec3d p) { return length(p); }

TEST(SpawnConfig, FillsTheBoxByDefaultAndLeavesRoomForTheBody) {
  const Frame frame = spawn_with("radius = 0.5", "size = [4, 10, 6], center = [10, 0, 0]");
  expect_spread(spread_of(frame.position, [](Vec3d p) { return p.x; }), 8.5, 11.5, 10);
  expect_spread(spread_of(frame.position, [](Vec3d p) { return p.y; }), -4.5, 4.5, 0);
}

TEST(SpawnConfig, FillsABallAndADiscEvenly) {
  const std::string ball = "spawn = { shape = 'ball', radius = 2 }";
  expect_spread(spread_of(spawn_with(ball).position, size_of), 0, 2, 1.5);
  expect_spread(spread_of(spawn_with(ball, "dimensions = 2").position, size_of), 0, 2, 4.0 / 3);
}

TEST(SpawnConfig, FillsAShell) {
  const auto shell = [](const std::string& more) {
    return spread_of(spawn_with("spawn = { shape = 'shell', radius = 2" + more + " }").position,
                     size_of);
  };
  expect_spread(shell(""), 2, 2, 2);
  expect_spread(shell(", thickness = 2"), 1, 3, 0.75 * 80 / 26);
}

TEST(SpawnConfig, PutsARingAroundItsAxis) {
  const Frame ring = spawn_with("spawn = { shape = 'ring', radius = 3, axis = [2, 0, 0] }");
  expect_spread(spread_of(ring.position, [](Vec3d p) { return p.x; }), 0, 0, 0);
  expect_spread(spread_of(ring.position, [](Vec3d p) { return p.y; }), -3, 3, 0);
  expect_spread(spread_of(ring.position, size_of), 3, 3, 3);
  const Frame flat =
      spawn_with("spawn = { shape = 'ring', radius = 3, thickness = 1 }", "dimensions = 2");
  expect_spread(spread_of(flat.position, size_of), 2.5, 3.5, 3.01);
}

TEST(SpawnConfig, PutsALineAlongItsAxis) {
  const Frame line = spawn_with("spawn = { shape = 'line', length = 10, axis = [3, 4, 0] }");
  expect_spread(spread_of(line.position, [](Vec3d p) { return p.x; }), -3, 3, 0);
  expect_spread(spread_of(line.position, [](Vec3d p) { return 4 * p.x - 3 * p.y; }), 0, 0, 0);
}

TEST(SpawnConfig, SpacesASpiralEvenlyAcrossKinds) {
  // The nearest-neighbor distance would be half of `side` at random, and `side` on a square grid.
  const Frame frame = spawn_with("kinds = 4, spawn = { shape = 'spiral', radius = 2 }");
  expect_spread(spread_of(frame.position, size_of), 2, 2, 2);
  const double side = std::sqrt(4 * 3.14159 * 4 / 4000);
  EXPECT_GT(mean_nearest_distance({frame.position, 3, ThreadPool()}, {}, ThreadPool()), 0.9 * side);
}

TEST(SpawnConfig, StartsMidwayBetweenTheSpeedLimitsOrAtRest) {
  const Frame flying = spawn_with("min_speed = 5, max_speed = 8");
  expect_spread(spread_of(flying.velocity, size_of), 6.5, 6.5, 6.5);
  expect_spread(spread_of(flying.velocity, [](Vec3d v) { return v.z; }), -6.5, 6.5, 0);
  expect_spread(spread_of(spawn_with("drag = 1").velocity, size_of), 0, 0, 0);
  const Frame aimed = spawn_with("spawn = { speed = [1, 3], direction = [0, -5, 0] }");
  expect_spread(spread_of(aimed.velocity, [](Vec3d v) { return v.y; }), -3, -1, -2);
}

TEST(SpawnConfig, KeepsAShapeInsideTheWorld) {
  const std::string ball = "radius = 0, spawn = { shape = 'ball', radius = 3, center = [5, 0, 0] }";
  const auto x = [](Vec3d p) { return p.x; };
  expect_spread(spread_of(spawn_with(ball, "size = 10").position, x), 2, 5, 5 - 9.0 / 8);
  EXPECT_LT(spread_of(spawn_with(ball, "size = 10, boundary = 'wrap'").position, x).max, 5);
  EXPECT_THAT(refusal([&] { spawn_with(ball, "size = 2"); }),
              AllOf(HasSubstr("test.toml:2"), HasSubstr("outside the walls")));
}

}  // namespace
}  // namespace shoal::core::test
