// The library as its users see it: through the public headers alone.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <shoal/shoal.hpp>

namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

shoal::Scene drifters() {
  return shoal::Scene::parse(R"(
    world.boundary = "open"
    time = { step = 0.5, warmup = 1 }
    species = [{ name = "a", count = 1, spawn = { size = 0, speed = 1, direction = [1, 0, 0] } },
               { name = "b", count = 2, spawn = { size = 0 } }]
    behavior = [{ type = "spring", stiffness = 0 }])");
}

TEST(Library, StartsAfterTheWarmUpAndSteps) {
  shoal::Simulation simulation(drifters());
  EXPECT_EQ(simulation.time(), 0);
  EXPECT_EQ(simulation.positions()[0], (shoal::Vec3{1, 0, 0}));
  simulation.step(4);
  EXPECT_EQ(simulation.time(), 2);
  EXPECT_EQ(simulation.positions()[0], (shoal::Vec3{3, 0, 0}));
  EXPECT_EQ(simulation.velocities()[0], (shoal::Vec3{1, 0, 0}));
  EXPECT_EQ(simulation.ids()[2], 2);
  EXPECT_EQ(simulation.species()[2], 1);
  EXPECT_THAT(simulation.species_names(), ElementsAre("a", "b"));
}

TEST(Library, AnEditActsFromTheNextStep) {
  shoal::Simulation simulation(drifters());
  simulation.set("behavior.spring.stiffness", 4);
  simulation.set("behavior.spring.point", "[1, 1, 0]");
  EXPECT_EQ(simulation.velocities()[0], (shoal::Vec3{1, 0, 0}));
  simulation.step();
  EXPECT_EQ(simulation.velocities()[0], (shoal::Vec3{1, 2, 0}));
}

TEST(Library, ARefusedEditChangesNothing) {
  shoal::Scene scene = shoal::Scene::load("boids-2d");
  scene.set("species.*.count", 100);
  shoal::Simulation edited(scene);
  shoal::Simulation untouched(scene);
  EXPECT_THAT([&] { edited.set("behavior.flock.radius", -1); },
              ThrowsMessage<shoal::InputError>(HasSubstr("cannot be -1")));
  EXPECT_THROW(edited.set("species.*.min_speed", 1000), shoal::InputError);
  EXPECT_THROW(edited.set("species.*.count", 5), shoal::InputError);
  EXPECT_THROW(edited.set("world.dimensions", 3), shoal::InputError);
  EXPECT_THROW(edited.step(-1), shoal::InputError);
  edited.set("time.fps", 12);
  edited.step(10);
  untouched.step(10);
  EXPECT_EQ(edited.state_hash(), untouched.state_hash());
}

TEST(Library, CopiesOfASceneAreIndependentAndASavedOneGivesTheSameRun) {
  shoal::Scene scene = shoal::Scene::load("particle-life");
  scene.set("species.*.count", 50);
  scene.set("behavior.life.matrix", "random");
  shoal::Scene other = scene;
  other.set("behavior.life.matrix_seed", 99);
  const std::filesystem::path file = ::testing::TempDir() + "shoal-library-test.toml";
  other.save(file);

  const auto hash = [](const shoal::Scene& given) {
    shoal::Simulation simulation(given);
    simulation.step(20);
    return simulation.state_hash();
  };
  EXPECT_NE(hash(other), hash(scene));
  EXPECT_EQ(hash(other), hash(shoal::Scene::load(file)));
  std::filesystem::remove(file);
}

TEST(Library, RefusesUnknownOptions) {
  EXPECT_THROW(shoal::Simulation(drifters(), {.backend = "quantum"}), shoal::InputError);
  EXPECT_THROW(shoal::Simulation(drifters(), {.threads = -1}), shoal::InputError);
  EXPECT_THROW(shoal::Simulation(drifters(), {.simd = "mmx"}), shoal::InputError);
}

}  // namespace
