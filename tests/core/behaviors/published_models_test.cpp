// vicsek and couzin: single steps against analytic values, and their papers' published results.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/scene/scene_reader.hpp"
#include "core/sim/measure/measure.hpp"
#include "io/scene_file.hpp"
#include "support/agreement.hpp"

namespace shoal::core::test {
namespace {

constexpr double kDegree = std::numbers::pi / 180;

Scene scene_with(const std::string& keys, int dimensions = 3) {
  return scene_of(fmt::format(R"(
    world = {{ dimensions = {}, boundary = "open" }}
    time.step = 0.5
    species = [{{ drag = 3 }}]
    behavior = [{{ {} }}])",
                              dimensions, keys));
}

/// Agents that head along x, too far apart to meet.
std::vector<Agent> isolated_agents() {
  std::vector<Agent> agents(20000);
  for (std::size_t i = 0; i < agents.size(); ++i)
    agents[i] = {{20.0 * static_cast<double>(i), 0, 0}, {1, 0, 0}};
  return agents;
}

template <class Function>
double mean_of(const Frame& frame, const Function& value) {
  double sum = 0;
  for (const Vec3 velocity : frame.velocity) sum += value(to_vec3d(velocity));
  return sum / static_cast<double>(frame.size());
}

/// Its polarization and its rotation, over the steps after its warm-up.
std::pair<double, double> mean_order(const Scene& scene, const std::string& backend) {
  const auto simulation = spawned(scene, {.backend = backend, .threads = 1});
  const Model& model = simulation->model();
  after_steps(*simulation, -simulation->state().step);
  constexpr std::int64_t kStride = 5;
  const std::int64_t count = model.timing.steps_in(model.timing.duration) / kStride;
  std::pair<double, double> mean;
  for (std::int64_t n = 0; n < count; ++n) {
    const Measurements found =
        measure(after_steps(*simulation, kStride), model, simulation->workers());
    mean.first += found.polarization / static_cast<double>(count);
    mean.second += found.rotation / static_cast<double>(count);
  }
  return mean;
}

SHOAL_ON_EACH_BACKEND(Vicsek);

TEST_P(Vicsek, TakesTheMeanHeadingOfItselfAndItsNeighbors) {
  const std::vector<Agent> agents = {{{0, 0, 0}, {5, 0, 0}},
                                     {{0.9, 0, 0}, {0, 1, 0}},
                                     {{0, 0.9, 0}, {0, 7, 0}},
                                     {{-1.1, 0, 0}, {0, -1, 0}}};
  for (const int dimensions : {2, 3}) {
    const Frame frame = run(scene_with("type = 'vicsek', speed = 2", dimensions), agents);
    EXPECT_TRUE(near(frame.velocity[0], (2 / std::sqrt(5)) * Vec3d(1, 2, 0), 1e-5));
    EXPECT_TRUE(near(frame.velocity[3], {0, -2, 0}, 1e-5));
  }
}

TEST(VicsekNoise, IsUniformOverAnAngleOrACone) {
  const auto turned = [](int dimensions) {
    return after_steps(
        *started(scene_with("type = 'vicsek', speed = 1, eta = 2", dimensions), isolated_agents()),
        1);
  };
  const auto ahead = [](const Vec3d& v) { return v.x; };
  EXPECT_NEAR(mean_of(turned(2), ahead), std::sin(1), 0.004);
  EXPECT_NEAR(mean_of(turned(3), ahead), (1 + std::cos(1)) / 2, 0.004);
  for (const int dimensions : {2, 3}) {
    const Frame frame = turned(dimensions);
    EXPECT_NEAR(std::ranges::min(frame.velocity, {}, &Vec3::x).x, std::cos(1), 1e-3);
    EXPECT_NEAR(mean_of(frame, [](const Vec3d& v) { return v.y + v.z; }), 0, 0.015);
  }
}

SHOAL_ON_FAST_BACKENDS(VicsekOrder);

TEST_P(VicsekOrder, FallsWithNoiseAsInTwoOtherReplications) {
  if (skips_long_runs()) GTEST_SKIP();
  struct Row {
    double eta;
    double polarization;
    double tolerance;
  };
  for (const Row row : {Row{1, 0.952, 0.01},
                        {2, 0.817, 0.02},
                        {3, 0.615, 0.04},
                        {4, 0.343, 0.04},
                        {2 * std::numbers::pi, 0.0886, 0.003}}) {
    Scene scene = io::read_scene(fixture("vicsek.toml"));
    scene.set("behavior.vicsek.eta", row.eta, "test");
    EXPECT_NEAR(mean_order(scene, GetParam()).first, row.polarization, row.tolerance) << row.eta;
  }
}

SHOAL_ON_EACH_BACKEND(Couzin);

/// Where an agent at the origin that heads along x then heads, among these others.
Vec3 heading_among(std::vector<Agent> others, const std::string& keys, const Options& options,
                   int dimensions = 3) {
  others.insert(others.begin(), {{}, {1, 0, 0}});
  const Scene scene = scene_with("type = 'couzin', speed = 1, sigma = 0, " + keys, dimensions);
  return after_steps(*started(scene, others, options), 1).velocity[0];
}

TEST_P(Couzin, EachZoneGivesItsDesiredDirection) {
  const auto desired = [](const std::vector<Agent>& others) {
    return heading_among(others, "turn_rate = 360", options());
  };
  const Agent aligner{{1.5, 0, 0}, {0, 0, 1}};
  const Agent attractor{{0, 13, 0}, {1, 0, 0}};
  EXPECT_TRUE(near(desired({}), {1, 0, 0}, 1e-5));
  EXPECT_TRUE(near(desired({aligner}), {0, 0, 1}, 1e-5));
  EXPECT_TRUE(near(desired({attractor, {{0, 0, 14.1}}}), {0, 1, 0}, 1e-5));
  // Each zone counts as one, however many are in it.
  EXPECT_TRUE(
      near(desired({aligner, attractor, {{0, 3, 0}}}), std::sqrt(0.5) * Vec3d(0, 1, 1), 1e-5));
  // Behind it, only repulsion acts, and then nothing else does.
  EXPECT_TRUE(near(desired({{{-4, 3, 0}}, {{-1.5, 0, 0}, {0, 1, 0}}}), {1, 0, 0}, 1e-5));
  EXPECT_TRUE(near(desired({aligner, attractor, {{-0.4, 0.3, 0}}}), {0.8, -0.6, 0}, 1e-5));
}

TEST_P(Couzin, TurnsNoFasterThanItsRate) {
  for (const int dimensions : {2, 3}) {
    EXPECT_TRUE(near(heading_among({{{0, 5, 0}}}, "turn_rate = 40", options(), dimensions),
                     {std::cos(20 * kDegree), std::sin(20 * kDegree), 0}, 1e-5));
    const Vec3 head_on = heading_among({{{0.5, 0, 0}}}, "turn_rate = 40", options(), dimensions);
    EXPECT_NEAR(head_on.x, std::cos(20 * kDegree), 1e-5);
    EXPECT_NEAR(length(to_vec3d(head_on)), 1, 1e-5);
  }
}

TEST(CouzinNoise, IsANormalAngle) {
  for (const int dimensions : {2, 3}) {
    const Frame frame = after_steps(
        *started(scene_with("type = 'couzin', speed = 1, sigma = 0.2, turn_rate = 360", dimensions),
                 isolated_agents()),
        1);
    const auto angle = [](const Vec3d& v) { return std::atan2(std::hypot(v.y, v.z), v.x); };
    EXPECT_NEAR(mean_of(frame, [&](const Vec3d& v) { return angle(v) * angle(v); }), 0.04, 0.0012);
    EXPECT_NEAR(mean_of(frame, [&](const Vec3d& v) { return angle(v) < 0.2 ? 1 : 0; }), 0.6827,
                0.01);
    EXPECT_NEAR(mean_of(frame, [](const Vec3d& v) { return v.y + v.z; }), 0, 0.005);
  }
}

SHOAL_ON_FAST_BACKENDS(CouzinStates);

TEST_P(CouzinStates, AreTheFourOfThePaper) {
  if (skips_long_runs()) GTEST_SKIP();
  const auto median_order = [](int orientation, int attraction) {
    Scene scene = io::read_scene(fixture("mill.toml"));
    scene.set("behavior.couzin.orientation_radius", orientation, "test");
    scene.set("behavior.couzin.attraction_radius", attraction, "test");
    std::vector<double> polarizations;
    std::vector<double> rotations;
    for (int seed = 1; seed <= 5; ++seed) {
      scene.set("world.seed", seed, "test");
      const auto [polarization, rotation] = mean_order(scene, GetParam());
      polarizations.push_back(polarization);
      rotations.push_back(rotation);
    }
    std::ranges::sort(polarizations);
    std::ranges::sort(rotations);
    return std::pair(polarizations[2], rotations[2]);
  };
  using ::testing::Gt;
  using ::testing::Lt;
  using ::testing::Pair;
  EXPECT_THAT(median_order(1, 14), Pair(Lt(0.3), Lt(0.35)));
  EXPECT_THAT(median_order(2, 14), Pair(Lt(0.35), Gt(0.8)));
  EXPECT_THAT(median_order(4, 14), Pair(AllOf(Gt(0.86), Lt(0.96)), Lt(0.15)));
  EXPECT_THAT(median_order(11, 21), Pair(Gt(0.98), Lt(0.15)));
}

TEST(HeadingRules, BadKeysAreNamed) {
  const auto refused = [](const std::string& keys) {
    return refusal([&] { spawned(scene_with(keys)); });
  };
  EXPECT_THAT(refused("type = 'couzin', repulsion_radius = 3"),
              AllOf(HasSubstr("\"orientation_radius\""), HasSubstr("\"repulsion_radius\"")));
  EXPECT_THAT(refused("type = 'couzin', orientation_radius = 15"),
              AllOf(HasSubstr("\"attraction_radius\""), HasSubstr("\"orientation_radius\"")));
  EXPECT_THAT(
      refused("type = 'vicsek' }, { type = 'murmuration'"),
      AllOf(HasSubstr("\"type\" in behavior \"murmuration\""), HasSubstr("after \"vicsek\"")));
}

using HeadingRule = ::testing::TestWithParam<std::string>;
INSTANTIATE_TEST_SUITE_P(, HeadingRule, ::testing::Values("vicsek", "couzin", "murmuration"),
                         [](const auto& test) { return test.param; });

Scene school(const std::string& type, int dimensions, int count) {
  return scene_of(fmt::format(R"(
    world = {{ dimensions = {}, boundary = "open" }}
    time.step = 0.05
    species = [{{ count = {}, spawn = {{ shape = "ball", radius = 4, speed = 5 }} }}]
    behavior = [{{ type = "{}" {} }}])",
                              dimensions, count, type,
                              type == "vicsek" ? ", eta = 1, speed = 1" : ""));
}

TEST_P(HeadingRule, AgreesWithTheReference) {
  for (const auto& [backend, dimensions] :
       {std::pair("cpu", 2), {"cpu", 3}, {"gpu", 2}, {"gpu", 3}}) {
    const auto simulation = spawned(school(GetParam(), dimensions, 250), {.backend = backend});
    for (int round = 0; round < 4; ++round) {
      EXPECT_TRUE(step_agrees(*simulation, {.distances = {1, 2, 14}, .view_angles = {270}}))
          << backend << ", " << dimensions << "D, round " << round;
      after_steps(*simulation, 30);
    }
  }
}

TEST_P(HeadingRule, HasNoPreferredDirection) {
  for (const int dimensions : {2, 3}) {
    // Octants of the horizontal bearing only, because murmuration is not isotropic vertically.
    std::array<double, 8> counts{};
    Scene scene = school(GetParam(), dimensions, 20);
    for (int seed = 0; seed < 200; ++seed) {
      scene.set("world.seed", seed, "test");
      const Frame frame = after_steps(*spawned(scene, {.threads = 1}), 150);
      const Vec3d direction = to_vec3d(frame.velocity[0]);
      const double bearing = std::atan2(direction[dimensions - 1], direction.x) / (45 * kDegree);
      counts.at(static_cast<std::size_t>(bearing + 8) % 8) += 1;
    }
    double chi_squared = 0;
    for (const double count : counts) chi_squared += (count - 25) * (count - 25) / 25;
    EXPECT_LT(chi_squared, 24.3) << dimensions << "D";  // p = 0.001, with 7 degrees of freedom
  }
}

}  // namespace
}  // namespace shoal::core::test
