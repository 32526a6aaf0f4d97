// repel, against analytic values and the published minima of the Thomson problem.
#include <fmt/core.h>

#include <cmath>

#include "core/scene/scene_reader.hpp"
#include "io/scene_file.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

SHOAL_ON_EACH_BACKEND(Repel);

Scene charges(const std::vector<std::string>& assignments = {}) {
  return scene_of(R"(
    world.boundary = "open"
    time.step = 0.01
    species = [{ name = "a" }, { name = "b" }]
    behavior = [{ type = "repel", strength = 50 }])",
                  assignments);
}

/// They are 5 apart.
std::vector<Agent> repelling_pair() { return {{{0, 0, 0}}, {{3, 4, 0}, {}, 1}}; }

TEST_P(Repel, FallsAsAPowerOfTheDistance) {
  for (const char* dimensions : {"world.dimensions=2", "world.dimensions=3"}) {
    for (const double power : {0.0, 1.0, 2.0, 2.5, 6.0}) {
      const double size = 50 / std::pow(5, power);
      const auto pushes = accelerations(
          charges({dimensions, fmt::format("behavior.repel.power={}", power)}), repelling_pair());
      EXPECT_TRUE(near(pushes[0], size * Vec3d(-0.6, -0.8, 0), 1e-5 * size)) << power;
      EXPECT_TRUE(near(pushes[1], size * Vec3d(0.6, 0.8, 0), 1e-5 * size)) << power;
    }
  }
}

TEST_P(Repel, SofteningAddsToTheDistance) {
  // 5² + 12² = 13²
  EXPECT_TRUE(near(accelerations(charges({"behavior.repel.softening=12"}), repelling_pair())[1],
                   (50.0 / 2197) * Vec3d(3, 4, 0), 1e-6));
}

TEST_P(Repel, IsDividedByTheMassOfTheAgentThatIsPushed) {
  const auto push = [&](const std::vector<std::string>& keys, int agent) {
    return accelerations(charges(keys), repelling_pair())[agent];
  };
  EXPECT_TRUE(near(push({"species.b.mass=4"}, 1), {0.3, 0.4, 0}, 1e-5));
  EXPECT_TRUE(near(push({"species.b.mass=4"}, 0), {-1.2, -1.6, 0}, 1e-5));
  EXPECT_TRUE(near(push({"species.b.density=16", "species.b.radius=0.5"}, 1), {0.6, 0.8, 0}, 1e-5));
  EXPECT_TRUE(near(push({"species.b.density=16", "species.b.radius=0.5", "world.dimensions=2"}, 1),
                   {0.3, 0.4, 0}, 1e-5));
}

TEST_P(Repel, ARadiusCutsItOffAndLetsItWrap) {
  EXPECT_TRUE(
      near(accelerations(charges({"behavior.repel.radius=4.9"}), repelling_pair())[1], {}, 0));
  EXPECT_TRUE(near(accelerations(charges({"behavior.repel.radius=5.1"}), repelling_pair())[1],
                   {1.2, 1.6, 0}, 1e-5));
  const Scene wrapping = charges({"behavior.repel.radius=3", "world.boundary=wrap"});
  EXPECT_TRUE(near(accelerations(wrapping, {{{9, 0, 0}}, {{-9, 0, 0}}})[0], {-12.5, 0, 0}, 1e-4));
  EXPECT_THAT(refusal([] { spawned(charges({"world.boundary=wrap"})); }),
              AllOf(HasSubstr("radius"), HasSubstr("wrapping")));
}

TEST_P(Repel, ActsOnlyOnAndFromTheChosenSpecies) {
  const Scene scene = charges({"behavior.repel.species=a", "behavior.repel.with=b"});
  const auto pushes = accelerations(scene, {{{0, 0, 0}}, {{1, 0, 0}}, {{0, 5, 0}, {}, 1}});
  EXPECT_TRUE(near(pushes[0], {0, -2, 0}, 1e-5));
  EXPECT_TRUE(near(pushes[2], {}, 0));
  EXPECT_TRUE(near(accelerations(scene, {{{0, 0, 0}}, {{1, 0, 0}}})[0], {}, 0));
}

TEST_P(Repel, SeparatesAgentsThatStartAtOnePoint) {
  const Frame frame =
      run(charges({"behavior.repel.softening=0.1"}), std::vector<Agent>(20, {{1, 1, 1}}), 100);
  for (std::size_t i = 1; i < frame.size(); ++i) {
    EXPECT_GT(length(to_vec3d(frame.position[i]) - to_vec3d(frame.position[i - 1])), 0.1);
  }
}

double energy_on_unit_sphere(const Frame& frame) {
  const auto position = [&](std::size_t i) {
    return (1 / length(to_vec3d(frame.position[i]))) * to_vec3d(frame.position[i]);
  };
  double energy = 0;
  for (std::size_t i = 0; i < frame.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) energy += 1 / length(position(i) - position(j));
  }
  return energy;
}

SHOAL_ON_FAST_BACKENDS(Thomson);

TEST_P(Thomson, ChargesInASphereFindTheKnownMinima) {
  if (skips_long_runs()) GTEST_SKIP();
  for (const auto& [count, known] :
       {std::pair{5, 6.474691}, {8, 19.675288}, {12, 49.165253}, {32, 412.261275}}) {
    Scene scene = io::read_scene(fixture("thomson.toml"));
    scene.set("species.charge.count", count, "test");
    double min_energy = 2 * known;
    for (std::size_t seed = 0; seed < (GetParam() == "gpu" ? 2 : test_size(4, 20)); ++seed) {
      scene.set("world.seed", static_cast<int>(seed), "test");
      const auto simulation = spawned(scene, {.backend = GetParam(), .threads = 1});
      const Timing& timing = simulation->model().timing;
      min_energy = std::min(min_energy, energy_on_unit_sphere(after_steps(
                                            *simulation, timing.steps_in(timing.duration))));
    }
    EXPECT_NEAR(min_energy / known, 1, 2e-6) << count;
    RecordProperty(fmt::format("energy_of_{}", count), fmt::format("{:.7f}", min_energy));
  }
}

}  // namespace
}  // namespace shoal::core::test
