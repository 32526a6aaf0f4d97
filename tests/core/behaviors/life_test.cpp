#include "api/native_host.hpp"
#include "core/behaviors/life/generators.hpp"
#include "core/model/compile/compile.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

Scene life(std::vector<std::string> keys = {}) {
  for (std::string& key : keys) key.insert(0, "behavior.life.");
  return scene_of(R"(
    world = { dimensions = 2, boundary = "open" }
    time.step = 1
    species = [{ kinds = 2 }]
    behavior = [{ type = "life", matrix = [[0, 0.8], [-0.5, 0.2]] }])",
                  keys);
}

class LifeForce : public OnEachBackend {
 protected:
  /// The pull on an agent of the first species from one of the second, for which A is 0.8.
  static double force(double distance, const std::vector<std::string>& keys = {}) {
    return accelerations(life(keys), {{}, {{distance, 0, 0}, {}, 1}})[0].x;
  }
};
INSTANTIATE_TEST_SUITE_P(, LifeForce, every_backend(), backend_name);

constexpr double kLifeTolerance = 1e-5;

TEST_P(LifeForce, GivesTheCheckValues) {
  EXPECT_NEAR(force(0.15), -0.5, kLifeTolerance);
  EXPECT_NEAR(force(0.3), 0, kLifeTolerance);
  EXPECT_NEAR(force(0.475), 0.4, kLifeTolerance);
  EXPECT_NEAR(force(0.65), 0.8, kLifeTolerance);
  EXPECT_EQ(force(1.001), 0);
  EXPECT_NEAR(force(0.1, {"core_shape=inverse"}), -2, kLifeTolerance);
  EXPECT_NEAR(force(0.01, {"core_shape=inverse"}), -9, kLifeTolerance);
  EXPECT_NEAR(force(0.475, {"core_shape=inverse"}), 0.4, kLifeTolerance);
}

TEST_P(LifeForce, ReadsTheMatrixByRowForTheSpeciesThatReacts) {
  const auto a = accelerations(life(), {{}, {{0.65, 0, 0}, {}, 1}, {{0, 0.15, 0}, {}, 1}});
  EXPECT_TRUE(near(a[0], {0.8, -0.5, 0}, kLifeTolerance));
  EXPECT_TRUE(near(a[1], {0.31463, 0.04278, 0}, kLifeTolerance));
  EXPECT_TRUE(near(a[2], {0.18537, 0.45722, 0}, kLifeTolerance));
}

TEST_P(LifeForce, FollowsTheOrderOfItsSpeciesList) {
  EXPECT_NEAR(force(0.65, {R"(species=["agent2", "agent1"])"}), -0.5, kLifeTolerance);
  EXPECT_NEAR(force(0.65, {"species=agent1", "with=agent2", "matrix=[[0.3]]"}), 0.3,
              kLifeTolerance);
}

TEST_P(LifeForce, ScalesWithRadiusAndStrength) {
  EXPECT_NEAR(force(6.5, {"radius=10", "strength=3"}), 2.4, kLifeTolerance);
  EXPECT_NEAR(force(1.5, {"radius=10"}), -0.5, kLifeTolerance);
  EXPECT_NEAR(force(1, {"radius=10", "core_shape=inverse"}), -2, kLifeTolerance);
}

TEST_P(LifeForce, PeaksWhereItIsTold) {
  EXPECT_NEAR(force(0.35, {"peak=0.35"}), 0.8, 3 * kLifeTolerance);
  EXPECT_NEAR(force(0.675, {"peak=0.35"}), 0.4, kLifeTolerance);
}

TEST_P(LifeForce, CanBeFlatAndHaveNoCore) {
  EXPECT_NEAR(force(0.31, {"profile=flat"}), 0.8, kLifeTolerance);
  EXPECT_NEAR(force(0.99, {"profile=flat"}), 0.8, kLifeTolerance);
  EXPECT_EQ(force(1, {"profile=flat"}), 0);
  EXPECT_NEAR(force(0.15, {"profile=flat"}), -0.5, kLifeTolerance);
  EXPECT_NEAR(force(0.1, {"profile=flat", "core_shape=inverse"}), -2, kLifeTolerance);
  EXPECT_NEAR(force(0.01, {"profile=flat", "core=0"}), 0.8, kLifeTolerance);
  EXPECT_NEAR(force(0.25, {"core=0"}), 0.4, kLifeTolerance);
}

TEST_P(LifeForce, TakesARadiusAndACoreForEachPair) {
  const Scene scene = life({"radius=[[1, 2], [4, 1]]", "core=[[0.3, 0.3], [0.5, 0.3]]"});
  const auto a = accelerations(scene, {{}, {{1.3, 0, 0}, {}, 1}});
  EXPECT_NEAR(a[0].x, 0.8, kLifeTolerance);
  EXPECT_NEAR(a[1].x, 0.35, kLifeTolerance);  // 1.3/4/0.5 - 1, towards -x
  EXPECT_EQ(force(0.1, {"radius=[[1, 0], [1, 1]]"}), 0);
}

TEST_P(LifeForce, ComesFromOneSpeciesAtATimeInTurn) {
  // The neighbors lie along the three axes, too far away for their directions to change.
  const auto pushes = [](const std::vector<std::string>& keys, std::size_t steps) {
    const Scene scene = scene_of(R"(
      world.boundary = "open"
      time.step = 0.1
      species = [{ name = "self" }, { name = "other", kinds = 3 }]
      [[behavior]]
      type = "life"
      species = "self"
      with = "other"
      radius = 1e6
      core = 0
      profile = "flat"
      matrix = [[10, 20, 30]]
      in_turn = true)",
                                 keys);
    const std::vector<Agent> agents = {
        {}, {{9e5, 0, 0}, {}, 1}, {{0, 9e5, 0}, {}, 2}, {{0, 0, 9e5}, {}, 3}};
    return run(scene, agents, steps).velocity[0];
  };
  EXPECT_TRUE(near(pushes({}, 1), {1, 0, 0}, 1e-3));
  EXPECT_TRUE(near(pushes({}, 2), {1, 2, 0}, 1e-3));
  EXPECT_TRUE(near(pushes({}, 7), {3, 4, 6}, 1e-3));
  EXPECT_TRUE(near(pushes({"behavior.life.radius=[[1e6, 1, 2e6]]"}, 3), {1, 0, 3}, 1e-3));
}

TEST_P(LifeForce, TakesItsTurnsThroughTheWarmUpToo) {
  Simulation simulation(life({"in_turn=true"}), options(), api::native_host());
  State state = state_of({{}, {{0.65, 0, 0}, {}, 1}}, 2);
  state.step = -3;  // the second species' turn
  simulation.start(std::move(state));
  const Frame frame = after_steps(simulation, 1);
  EXPECT_NEAR(frame.velocity[0].x, 0.8, kLifeTolerance);
  EXPECT_EQ(frame.velocity[1].x, 0);
}

TEST_P(LifeForce, StacksWithASpring) {
  const Scene scene = scene_of(R"(
    time.step = 0.5
    species = [{}]
    behavior = [{ type = "life", matrix = [[0.8]] },
                { type = "spring", stiffness = 2, point = [1, 2, 3] },
                { type = "spring", enabled = false }])");
  EXPECT_TRUE(
      near(accelerations(scene, {{{0, 1, 0}}, {{0.65, 1, 0}}})[0], {2.8, 2, 6}, kLifeTolerance));
}

TEST(LifeMatrix, PatternsFollowTheCycleOfSpecies) {
  EXPECT_THAT(generate_matrix(MatrixGenerator::kChains, 1, 4, 4).cells(),
              ElementsAre(1, 1, -1, 1, 1, 1, 1, -1, -1, 1, 1, 1, 1, -1, 1, 1));
  EXPECT_THAT(generate_matrix(MatrixGenerator::kSnakes, 1, 3, 3).cells(),
              ElementsAre(1, 0.2, 0, 0, 1, 0.2, 0.2, 0, 1));
  EXPECT_THAT(generate_matrix(MatrixGenerator::kZero, 1, 2, 2).cells(), ElementsAre(0, 0, 0, 0));
}

TEST(LifeMatrix, RandomOnesAreUniformFromMinusOneToOne) {
  const Matrix random = generate_matrix(MatrixGenerator::kRandom, 5, 100, 100);
  const Matrix symmetric = generate_matrix(MatrixGenerator::kSymmetric, 5, 100, 100);
  double sum = 0;
  double squares = 0;
  for (const double cell : random.cells()) {
    EXPECT_LE(std::abs(cell), 1);
    sum += cell;
    squares += cell * cell;
  }
  EXPECT_NEAR(sum / 1e4, 0, 0.02);
  EXPECT_NEAR(squares / 1e4, 1.0 / 3, 0.01);
  EXPECT_NE(random(3, 70), random(70, 3));
  EXPECT_EQ(symmetric(3, 70), symmetric(70, 3));
}

TEST(LifeMatrix, FollowsItsOwnSeedAndNotTheWorlds) {
  const auto cells = [](const std::string& assignment) {
    const Scene scene = scene_of(R"(species = [{ kinds = 3 }]
                                    behavior = [{ type = "life" }])",
                                 {assignment});
    return compile(scene).behaviors[0].law.pair_fields[0].cells();
  };
  EXPECT_EQ(cells("world.seed=1"), cells("world.seed=2"));
  EXPECT_NE(cells("world.seed=1"), cells("behavior.life.matrix_seed=2"));
}

}  // namespace
}  // namespace shoal::core::test
