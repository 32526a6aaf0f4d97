#include "core/model/compile/compile.hpp"
#include "core/scene/scale_to_agents.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

Scene reef(const std::vector<std::string>& assignments = {}) {
  return scene_of(R"(
    world = { size = [20, 10, 20], center = [0, 5, 0] }
    species = [{ name = "fish", count = 100, kinds = 3, max_speed = 5 },
               { name = "fish.big", count = 10, max_speed = 5, spawn = { shape = "ball", radius = 2, center = [1, 5, 0] } }]
    behavior = [{ type = "flock", species = "fish" }, { type = "flock", species = ["fish2", "fish.big"] },
                { type = "spring" }])",
                  assignments);
}

std::vector<std::int64_t> counts(const Model& model) {
  std::vector<std::int64_t> result;
  for (const Species& species : model.species) result.push_back(species.count);
  return result;
}

TEST(Scene, KindsSplitACountAndMatchEitherName) {
  const Model model = compile(reef());
  EXPECT_THAT(model.species_names(), ElementsAre("fish1", "fish2", "fish3", "fish.big"));
  EXPECT_THAT(counts(model), ElementsAre(34, 33, 33, 10));
  EXPECT_THAT(model.behaviors[0].actors, ElementsAre(0, 1, 2));
  EXPECT_THAT(model.behaviors[1].neighbors, ElementsAre(1, 3));
}

TEST(Scene, DefaultNamesAreNumberedAroundExplicitOnes) {
  const Scene scene = scene_of(
      "behavior = [{ type = 'life' }, { type = 'life' }, { type = 'spring', name = 'life2' }]");
  EXPECT_EQ(scene.behaviors()[0].name(), "life");
  EXPECT_EQ(scene.behaviors()[1].name(), "life3");
}

TEST(Scene, PathsReachOneTableOrAll) {
  EXPECT_THAT(differences(reef(), reef({"species.fish.big.drag=5", "behavior.flock2.cohesion=.5"})),
              ElementsAre("behavior.flock2.cohesion: 1 -> 0.5", "species.fish.big.drag: 0 -> 5"));
  EXPECT_THAT(
      differences(reef(), reef({"behavior.*.radius=3", "species.fish.spawn={ speed = 1 }"})),
      ElementsAre("behavior.flock.radius: 2.5 -> 3", "behavior.flock2.radius: 2.5 -> 3",
                  "species.fish.spawn.speed: unset -> 1"));
}

TEST(Scene, ABadAssignmentIsQuotedInItsError) {
  const auto message = [](const std::string& assignment) {
    return refusal([&] { compile(reef({assignment})); });
  };
  EXPECT_EQ(message("behavior.flock.cohesoin=2"),
            "--set behavior.flock.cohesoin=2: unknown key \"cohesoin\" in behavior \"flock\"; "
            "did you mean \"cohesion\"?");
  EXPECT_THAT(message("species.fsh.count=2"), HasSubstr("did you mean \"fish\""));
  EXPECT_THAT(message("wrld.size=2"), HasSubstr("did you mean \"world\""));
  EXPECT_THAT(message("species.count=2"), HasSubstr("species.NAME.KEY"));
  EXPECT_THAT(message("species.fish.name=caf\xE9"), HasSubstr("use a name"));
  EXPECT_THAT(message("world.size"), HasSubstr("PATH=VALUE"));
  EXPECT_THAT(message("size=2"), HasSubstr("TABLE.KEY"));
  EXPECT_THAT(message("behavior.*.nothing=2"), HasSubstr("unknown key"));
  EXPECT_THAT(message("behavior.flock.type=life"), HasSubstr("cannot be changed"));
  EXPECT_THAT(message("behavior.flock2.name=flock"), HasSubstr("used twice"));
  EXPECT_THAT(message("species.fish.min_speed=6"), HasSubstr("--set species.fish.min_speed=6: "));
}

TEST(Scene, ScalingKeepsTheDensityAndHitsTheTotal) {
  Scene scene = reef();
  scale_to_agents(scene, 880, "test");
  const Model model = compile(scene);
  EXPECT_THAT(counts(model), ElementsAre(267, 267, 266, 80));
  EXPECT_TRUE(near(to_vec3(model.world.size), {40, 20, 40}, 1e-9));
  EXPECT_TRUE(near(to_vec3(model.species[3].spawn.center), {2, 5, 0}, 1e-9));
  EXPECT_DOUBLE_EQ(model.species[3].spawn.radius, 4);

  Scene flat = reef({"world.dimensions=2"});
  scale_to_agents(flat, 440, "test");
  EXPECT_TRUE(near(to_vec3(compile(flat).world.size), {40, 20, 0}, 1e-9));
  scale_to_agents(flat, 37, "test");
  EXPECT_EQ(compile(flat).agent_count(), 37);

  Scene hunt = scene_of("species = [{ count = 9000 }, { count = 0 }, { count = 1 }]");
  scale_to_agents(hunt, 100, "test");
  EXPECT_THAT(counts(compile(hunt)), ElementsAre(99, 0, 1));
}

TEST(Scene, LikelyMistakesGiveWarnings) {
  EXPECT_THAT(compile(reef()).warnings, ElementsAre());
  EXPECT_THAT(compile(scene_of("species = [{}]\nbehavior = [{ type = 'life' }]")).warnings,
              ElementsAre(AllOf(HasSubstr("test.toml:2"), HasSubstr("no \"drag\""))));
  EXPECT_THAT(compile(reef({"species.fish.spawn.radius=1"})).warnings,
              ElementsAre(HasSubstr("no effect on a box")));
  EXPECT_THAT(compile(reef({"species.fish.radius=5"})).warnings, ElementsAre(HasSubstr("no room")));
  EXPECT_THAT(compile(reef({"behavior.flock.radius=0.5"})).warnings,
              ElementsAre(HasSubstr("separation_radius")));
}

TEST(Scene, AColumnExistsOnlyIfSomethingReadsIt) {
  const auto dots =
      spawned(scene_of("world.dimensions = 2\nspecies = [{}]\nbehavior = [{ type = 'life' }]"));
  EXPECT_TRUE(dots->state().heading.empty());
  EXPECT_TRUE(dots->state().smoothed.empty());
  EXPECT_TRUE(dots->state().position[2].empty());
  EXPECT_FALSE(spawned(reef())->state().heading.empty());
}

TEST(Timing, LengthsRoundUpAndIgnoreRoundingError) {
  const Timing timing{.step = 0.1};
  EXPECT_EQ(timing.steps_in(0.3), 3);
  EXPECT_EQ(timing.steps_in(0.7), 7);
  EXPECT_EQ(timing.steps_in(0.31), 4);
  EXPECT_EQ(timing.steps_in(0), 0);
  EXPECT_EQ((Timing{.step = 1.0 / 120}.steps_in(3600)), 432000);
}

TEST(Timing, FramesFallWhereTheSpeedAndRatePutThem) {
  const Timing timing{.step = 0.1, .fps = 8, .speed = 2};  // a frame every 2.5 steps
  EXPECT_EQ(timing.locate_frame(1).step, 3);
  EXPECT_NEAR(timing.locate_frame(1).lag, 0.5, 1e-12);
  EXPECT_EQ(timing.locate_frame(6).step, 15);
  EXPECT_EQ(timing.locate_frame(6).lag, 0);
  EXPECT_EQ(timing.last_frame_by(4), 1);
  EXPECT_EQ(timing.last_frame_by(5), 2);
  EXPECT_EQ(timing.first_frame_from(3), 2);
  EXPECT_EQ(timing.first_frame_from(5), 2);
  EXPECT_EQ(timing.first_frame_from(-9), 0);
}

}  // namespace
}  // namespace shoal::core::test
