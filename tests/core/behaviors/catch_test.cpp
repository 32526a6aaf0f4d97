// Prey that a seeker reaches dies.
#include "support/agreement.hpp"

namespace shoal::core::test {
namespace {

SHOAL_ON_EACH_BACKEND(Catch);

Scene hunt(const std::vector<std::string>& assignments = {}) {
  return scene_of(R"(
    world = { boundary = "wrap", size = 40 }
    time.step = 0.01
    species = [{ name = "hawk", max_speed = 8 }, { name = "dove", max_speed = 3 }, { name = "owl" }]
    behavior = [{ type = "seek", species = "hawk", target = "dove", catch_radius = 0.5 }])",
                  assignments);
}

TEST_P(Catch, KillsOnlyPreyInReach) {
  const std::vector<Agent> agents = {{{19.9, 0, 0}},           {{19.9, 0.49, 0}, {}, 1},
                                     {{19.9, 0, 0.51}, {}, 1}, {{-19.8, 0, 0}, {}, 1},
                                     {{19.8, 0, 0}, {}, 2},    {{19.9, -0.1, 0}}};
  EXPECT_THAT(run(hunt(), agents).id, ElementsAre(0, 2, 4, 5));
  EXPECT_EQ(run(hunt({"behavior.seek.start=1"}), agents).size(), 6);
  EXPECT_EQ(run(hunt({"behavior.seek.enabled=false"}), agents).size(), 6);
  EXPECT_EQ(run(hunt({"behavior.seek.catch_radius={ keys = [[1, 0], [2, 1]] }"}), agents).size(),
            6);
}

TEST_P(Catch, AHawkRunsDownOneFleeingDoveAfterAnother) {
  const Scene scene = scene_of(R"(
    world.boundary = "open"
    time.step = 0.01
    species = [{ name = "hawk", max_speed = 8 }, { name = "dove", max_speed = 3 }]
    behavior = [{ type = "seek", species = "hawk", target = "dove", catch_radius = 0.5, weight = 9 },
                { type = "flee", species = "dove", target = "hawk", radius = 6 }])");
  const std::vector<Agent> agents = {{}, {{30, 0, 0}, {}, 1}, {{5, 0, 0}, {}, 1}};
  EXPECT_EQ(run(scene, agents, 80).size(), 3);  // at rest, the dove would be caught by now
  EXPECT_THAT(run(scene, agents, 200).id, ElementsAre(0, 1));
  EXPECT_THAT(run(scene, agents, 1000).id, ElementsAre(0));
}

TEST(CatchRadius, NeedsPrey) {
  EXPECT_THAT(refusal([] { spawned(hunt({"behavior.seek.target=[0, 0, 0]"})); }),
              AllOf(HasSubstr("\"catch_radius\""), HasSubstr("\"target\"")));
}

TEST(CatchRadius, WarnsIfThePreyHuntByDefault) {
  const Scene scene = scene_of(R"(
    species = [{ name = "dove", max_speed = 5 }]
    behavior = [{ type = "seek", target = "dove", catch_radius = 0.1 }])");
  EXPECT_THAT(spawned(scene)->warnings(), ElementsAre(HasSubstr("\"dove\" catch its own kind")));
}

TEST(Seek, AmongThousandsDoesNotExamineEveryPair) {
  Scene scene = hunt({"species.*.count=4000", "behavior.seek.catch_radius=0"});
  const auto simulation = spawned(scene);
  EXPECT_TRUE(step_agrees(*simulation, {}));
  EXPECT_LT(simulation->backend().pairs_examined(), 4000 * 4000 / 4);
}

}  // namespace
}  // namespace shoal::core::test
