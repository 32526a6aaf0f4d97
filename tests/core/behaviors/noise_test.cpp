// force, and the properties that define each style of noise.
#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "api/native_host.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

SHOAL_ON_EACH_BACKEND(Force);

TEST_P(Force, IsGravityByDefaultAndTheSameAtAnyMass) {
  const Scene scene = scene_of("species = [{ mass = 5 }]\nbehavior = [{ type = 'force' }]");
  EXPECT_TRUE(near(accelerations(scene, {{}})[0], {0, -9.81, 0}, 1e-5));
}

TEST_P(Force, WithDragIsAWind) {
  const Scene scene = scene_of(R"(
    world = { dimensions = 2, boundary = "open" }
    time.step = 0.001
    species = [{ drag = 4 }]
    behavior = [{ type = "force", acceleration = [12, -2] }])");
  EXPECT_TRUE(near(run(scene, {{}}, 3000).velocity[0], {3, -0.5, 0}, 0.01));
}

SHOAL_ON_EACH_BACKEND(Noise);

Scene windy(int dimensions, const std::string& keys,
            const std::vector<std::string>& assignments = {}) {
  return scene_of(fmt::format(R"(
    world = {{ dimensions = {}, boundary = "open" }}
    time.step = 0.01
    species = [{{ name = "a" }}]
    behavior = [{{ type = "noise", {} }}])",
                              dimensions, keys),
                  assignments);
}

/// Agents along a line that is not aligned with the noise lattice.
std::vector<Agent> row(int count, double spacing) {
  std::vector<Agent> agents(count);
  for (int i = 0; i < count; ++i) {
    agents[i].position = spacing * (i - count / 2.0) * Vec3d(0.7193, 0.5377, 0.4398);
  }
  return agents;
}

double rms_difference(const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    sum += std::pow(length(to_vec3d(a[i]) - to_vec3d(b[i])), 2);
  }
  return std::sqrt(sum / static_cast<double>(a.size()));
}

double rms(const std::vector<Vec3>& a) { return rms_difference(a, std::vector<Vec3>(a.size())); }

TEST_P(Noise, AnAngleIsFifteenTimesHalfOfPerlinsNoise) {
  const Scene scene = windy(2, "style = 'angle', strength = 3, scale = 1, octaves = 1");
  const std::vector<Vec3> pushes = accelerations(scene, row(20000, 0.05));
  std::vector<double> angles = {0};
  for (const Vec3& push : pushes) {
    ASSERT_NEAR(length(to_vec3d(push)), 3, 1e-4);
    const double turn = std::atan2(push.y, push.x) - angles.back();
    angles.push_back(angles.back() + std::remainder(turn, 2 * std::numbers::pi));
  }
  double mean = 0;
  double mean_square = 0;
  for (const double angle : angles) {
    mean += angle / static_cast<double>(angles.size());
    mean_square += angle * angle / static_cast<double>(angles.size());
  }
  // A plane of Perlin's lattice has a deviation of 0.249, by integration over a cell.
  EXPECT_NEAR(std::sqrt(mean_square - mean * mean), 15 * 0.5 * 0.249, 0.15);
  EXPECT_NEAR(std::remainder(mean, 2 * std::numbers::pi), 0, 0.2);
}

TEST_P(Noise, CurlHasNoDivergence) {
  for (const int dimensions : {2, 3}) {
    const Scene scene = windy(dimensions, "scale = 0.5, octaves = 3");
    const auto shifted = [&](int axis, double by) {
      std::vector<Agent> agents = row(200, 0.1);
      for (Agent& agent : agents) agent.position[axis] += by;
      return accelerations(scene, agents);
    };
    std::vector<Vec3> divergence(200);
    double min_term = 1e9;
    for (int axis = 0; axis < dimensions; ++axis) {
      const std::vector<Vec3> ahead = shifted(axis, 0.004);
      const std::vector<Vec3> behind = shifted(axis, -0.004);
      std::vector<Vec3> term(200);
      for (std::size_t i = 0; i < term.size(); ++i) {
        term[i].x = static_cast<float>((to_vec3d(ahead[i]) - to_vec3d(behind[i]))[axis]);
        divergence[i].x += term[i].x;
      }
      min_term = std::min(min_term, rms(term));
    }
    EXPECT_LT(rms(divergence), 0.005 * min_term) << dimensions;
  }
}

TEST_P(Noise, CurlIsAboutAsStrongAsItsStrength) {
  for (const int dimensions : {2, 3}) {
    EXPECT_NEAR(rms(accelerations(windy(dimensions, "strength = 10"), row(2000, 1))), 8, 3.5);
  }
}

TEST_P(Noise, EachOctaveIsHalfAsStrongAsTheLast) {
  const auto pushes = [&](int octaves) {
    return accelerations(windy(3, fmt::format("octaves = {}", octaves)), row(4000, 1));
  };
  EXPECT_NEAR(rms_difference(pushes(2), pushes(1)) / rms(pushes(1)), 0.5, 0.04);
  EXPECT_NEAR(rms_difference(pushes(3), pushes(2)) / rms(pushes(1)), 0.25, 0.02);
}

TEST_P(Noise, ChangesSmoothlyAtItsSpeedAndWithTheSeed) {
  const auto at = [&](const std::string& keys, std::int64_t step, int seed = 1) {
    Simulation simulation(windy(3, keys, {fmt::format("world.seed={}", seed)}), options(),
                          api::native_host());
    State state = state_of(row(100, 1), 3);
    state.step = step;
    simulation.start(std::move(state));
    return after_steps(simulation, 1).velocity;
  };
  EXPECT_EQ(at("speed = 0", 500), at("speed = 0", 0));
  EXPECT_EQ(at("speed = 2", 100), at("speed = 1", 200));
  EXPECT_EQ(at("speed = { keys = [[0, 1], [2, 0]], ease = 'step' }", 300), at("speed = 1", 200));
  const double size = rms(at("speed = 1", 0));
  EXPECT_GT(rms_difference(at("speed = 1", 200), at("speed = 1", 0)), size);
  EXPECT_GT(rms_difference(at("speed = 1", 0, 2), at("speed = 1", 0)), size);
  for (std::int64_t step = -60; step < 110; ++step) {
    ASSERT_LT(rms_difference(at("speed = 1", step + 1), at("speed = 1", step)), 0.1 * size) << step;
  }
}

TEST_P(Noise, GrowsOverALifespan) {
  const auto simulation =
      started(windy(2, "style = 'angle', strength = 8, scale = 0, speed = 0, grow_with_age = true",
                    {"species.a.lifespan=2"}),
              {{}}, options());
  EXPECT_TRUE(near(after_steps(*simulation, 1).velocity[0], {}, 0));
  const Vec3d before = to_vec3d(after_steps(*simulation, 49).velocity[0]);
  const Vec3d change = to_vec3d(after_steps(*simulation, 1).velocity[0]) - before;
  EXPECT_NEAR(length(change) / 0.01, 8 * 0.5 / 2, 1e-3);
}

TEST(NoiseKeys, MistakesAreReported) {
  EXPECT_THAT(refusal([] { spawned(windy(3, "style = 'angle'")); }), HasSubstr("only a 2D world"));
  EXPECT_THAT(spawned(windy(3, "grow_with_age = true"))->warnings(),
              ElementsAre(HasSubstr("give it a \"lifespan\"")));
}

}  // namespace
}  // namespace shoal::core::test
