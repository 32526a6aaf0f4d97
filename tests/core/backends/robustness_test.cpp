// Degenerate worlds and hidden bias, on every back end.
#include <fmt/core.h>

#include <cmath>
#include <set>

#include "shoal/error.hpp"
#include "support/agreement.hpp"

namespace shoal::core::test {
namespace {

SHOAL_ON_EACH_BACKEND(Robustness);

Scene all_three(const std::vector<std::string>& assignments) {
  return scene_of(R"(
    world.size = 6
    species = [{ name = "a", count = 20, max_speed = 3 }, { name = "b", count = 20, max_speed = 3 }]
    behavior = [{ type = "flock" }, { type = "life" }, { type = "spring" }])",
                  assignments);
}

TEST_P(Robustness, AgentsAtOnePointStayFiniteAndComeApart) {
  const std::vector<std::vector<std::string>> cases = {
      {"behavior.life.enabled=false"},
      {"behavior.flock.enabled=false", "world.dimensions=2"},
      {"behavior.flock.enabled=false", "behavior.life.core_shape=inverse"},
      {"behavior.flock.enabled=false", "behavior.life.core=0", "behavior.life.matrix=zero"}};
  for (const Vec3d position : {Vec3d(), Vec3d(2, 2, 2)}) {
    for (std::vector<std::string> keys : cases) {
      keys.push_back(fmt::format("behavior.spring.point=[{0}, {0}, {0}]", position.x));
      const std::vector<Agent> agents(test_size(100, 500), Agent{position});
      std::set<std::array<float, 3>> positions;
      for (const Vec3 p : run(all_three(keys), agents, 120).position) {
        ASSERT_TRUE(std::isfinite(p.x + p.y + p.z));
        positions.insert({p.x, p.y, p.z});
      }
      EXPECT_EQ(positions.size(), agents.size()) << keys[1];
    }
  }
}

TEST_P(Robustness, JitterOfCoincidentAgentsFollowsTheSeed) {
  const auto separated = [](const char* seed) { return run(all_three({seed}), {{}, {}}).position; };
  EXPECT_EQ(separated("world.seed=1"), separated("world.seed=1"));
  EXPECT_NE(separated("world.seed=1"), separated("world.seed=2"));
}

TEST_P(Robustness, RunsWithNoAgentsOneAgentAndAnEmptySpecies) {
  const auto count = [](const Scene& scene) {
    return after_steps(*spawned(scene, options()), 3).size();
  };
  EXPECT_EQ(count(scene_of("")), 0);
  EXPECT_EQ(count(scene_of("behavior = [{ type = 'life' }, { type = 'flock' }]")), 0);
  EXPECT_EQ(count(all_three({"species.*.count=0"})), 0);
  EXPECT_EQ(count(all_three({"species.a.count=0", "species.b.count=1"})), 1);
  EXPECT_EQ(count(all_three({"species.a.count=0", "behavior.flock.with=a"})), 20);
  EXPECT_EQ(count(all_three({"species.a.count=0", "behavior.life.species=a"})), 20);
}

TEST_P(Robustness, RunsWithHundredsOfSpecies) {
  for (const std::size_t kinds : {std::size_t{255}, test_size(300, kMaxSpecies - 1)}) {
    const auto simulation = spawned(all_three({fmt::format("species.a.kinds={}", kinds),
                                               "species.a.count=1100", "time.step=0.05"}),
                                    options());
    EXPECT_EQ(simulation->model().species.size(), kinds + 1);
    EXPECT_TRUE(step_agrees(*simulation, {.distances = {1, 2.5}}));
  }
}

/// The direction in which a small flock ends up heading.
Vec3d final_heading(const std::vector<std::string>& keys, const Options& options) {
  const Scene scene = scene_of(R"(
    world = { size = 5, boundary = "wrap" }
    time.step = 0.05
    species = [{ count = 16, min_speed = 2, max_speed = 4 }]
    behavior = [{ type = "flock" }, { type = "heading_flock", enabled = false }, { type = "avoid" }]
    obstacle = [{ enabled = false, radius = 0.7 }])",
                               keys);
  Vec3d sum;
  for (const Vec3 v : after_steps(*spawned(scene, options), 60).velocity) sum = sum + to_vec3d(v);
  return (1 / length(sum)) * sum;
}

TEST_P(Robustness, FlocksFavorNoDirection) {
  if (skips_long_runs()) GTEST_SKIP();
  constexpr int kSeeds = 200;
  const std::vector<std::vector<std::string>> rules = {
      {},
      {"behavior.flock.enabled=false", "behavior.heading_flock.enabled=true",
       "world.boundary=open"},
      {"obstacle.sphere.enabled=true", "behavior.avoid.look_ahead=2"}};
  for (const int dimensions : {2, 3}) {
    for (std::vector<std::string> keys : rules) {
      keys.push_back(fmt::format("world.dimensions={}", dimensions));
      keys.emplace_back();
      Vec3d mean;
      Vec3d squares;
      for (int seed = 0; seed < kSeeds; ++seed) {
        keys.back() = fmt::format("world.seed={}", seed);
        const Vec3d direction = final_heading(keys, options());
        mean = mean + (1.0 / kSeeds) * direction;
        squares = squares + (1.0 / kSeeds) * (direction * direction);
      }
      // Rayleigh's test: n·d·|mean|² follows chi-squared, which passes 16.3 once in a thousand.
      EXPECT_LT(kSeeds * dimensions * dot(mean, mean), 16.3) << keys[0];
      for (int axis = 0; axis < dimensions; ++axis)
        EXPECT_NEAR(squares[axis], 1.0 / dimensions, 0.08) << keys[0];
    }
  }
}

TEST_P(Robustness, DivergingStopsTheRunAndKeepsTheLastGoodState) {
  const auto simulation = started(scene_of(R"(
    world.boundary = "open"
    time.step = 1
    species = [{ name = "moth" }]
    [[behavior]]
    type = "life"
    [[behavior]]
    type = "spring"
    stiffness = 1e6)"),
                                  {{}, {{2, 0, 0}}, {{5, 0, 0}}}, options());
  // The distance grows a millionfold at each step.
  const Frame before = after_steps(*simulation, 2);
  EXPECT_THAT([&] { simulation->step(); },
              ::testing::ThrowsMessage<Error>(AllOf(HasSubstr("step 3"),
                                                    HasSubstr("agent 1 of species \"moth\""),
                                                    HasSubstr("test.toml:9: \"stiffness\""))));
  EXPECT_EQ(after_steps(*simulation, 0).position, before.position);
  EXPECT_EQ(simulation->state().step, 2);
}

}  // namespace
}  // namespace shoal::core::test
