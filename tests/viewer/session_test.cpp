// Tests the viewer's live editing of a scene, without a window.
#include "viewer/session/session.hpp"

#include "io/checkpoint/checkpoint.hpp"
#include "viewer/session/edits.hpp"
#include "viewer/session/lens.hpp"
#include "core/model/obstacle.hpp"
#include "support/support.hpp"
#include "api/host.hpp"

namespace shoal::core::test {
namespace {

using live::Session;

class LiveSession : public ::testing::Test {
 protected:
  [[nodiscard]] Session open(const std::string& toml) const {
    return {folder.write("s.toml", toml).string(), {}, {}};
  }

  Scratch folder;
};

auto setting(const std::string& path, const Value& value) {
  return [=](Scene& scene) { scene.set(path, value, "test"); };
}

constexpr const char* kLife = R"(
  world = { dimensions = 2, size = 8, boundary = "wrap" }
  species = [{ name = "a", count = 30, drag = 9 }, { name = "b", count = 20, drag = 9 },
             { name = "c", count = 10, drag = 9 }]
  behavior = [{ type = "life", matrix = [[1, 2, 3], [4, 5, 6], [7, 8, 9]], strength = 0.1 },
              { type = "spring", species = "b" }, { type = "force", species = ["b", "c"] }])";

TEST_F(LiveSession, TheFrameRateDoesNotChangeTheRun) {
  std::vector<std::uint64_t> hashes;
  for (const int rate : {24, 60, 144}) {
    Session session = open(kLife);
    for (int frame = 0; frame < rate / 2; ++frame) session.advance(1.0 / rate);
    EXPECT_EQ(session.simulation().tally().step, 60) << rate;
    hashes.push_back(session.simulation().hash());
  }
  EXPECT_THAT(hashes, ::testing::Each(hashes[0]));
}

TEST_F(LiveSession, ChangingACountAddsOrRemovesAgentsAndKeepsTheRest) {
  Session session = open(kLife);
  session.advance(0.5);
  const Frame before = session.showing().frame;
  session.edit(setting("species.a.count", 10));
  session.edit(setting("species.c.count", 15));
  const Frame after = session.showing().frame;
  EXPECT_THAT(census(session.simulation().state(), 3), ElementsAre(10, 20, 15));
  EXPECT_EQ(after.position[9], before.position[9]);
  EXPECT_EQ(after.position[10], before.position[30]);
  session.undo();
  session.undo();
  EXPECT_THAT(census(session.simulation().state(), 3), ElementsAre(30, 20, 10));
  EXPECT_TRUE(session.is_saved());
}

TEST_F(LiveSession, RemovingASpeciesRemovesItsRowColumnAndBehaviors) {
  Session session = open(kLife);
  session.edit([](Scene& scene) {
    const Scene earlier = scene;
    live::remove_table(scene, "species", "b");
    live::fit_matrices(scene, earlier);
  });
  const std::vector<Table>& rules = session.scene()->behaviors();
  EXPECT_THAT(names_of(rules), ElementsAre("life", "force"));
  EXPECT_THAT(rules[0].matrix(rules[0].schema().key("matrix"), 2, 2).cells(),
              ElementsAre(1, 3, 7, 9));
  EXPECT_THAT(census(session.simulation().state(), 2), ElementsAre(30, 10));
}

TEST_F(LiveSession, EachKindOfTableCanBeAddedToAnyScene) {
  Session session = open(kLife);
  session.edit(setting("world.boundary", "walls"));
  const auto add = [&](const char* section, std::string_view kind) {
    EXPECT_EQ(refusal([&] {
                session.edit([&](Scene& scene) {
                  const Scene earlier = scene;
                  live::add_table(scene, session.simulation().model(), section, std::string(kind));
                  live::fit_matrices(scene, earlier);
                });
                session.advance(0.05);
                session.undo();
              }),
              "");
  };
  for (const BehaviorType& type : behavior_types()) add("behavior", type.name);
  for (const ShapeType& type : shape_types()) {
    if (type.name != "mesh") add("obstacle", type.name);
  }
  for (const char* section : {"species", "target", "emitter", "surface"}) add(section, "");
}

TEST_F(LiveSession, ARejectedEditChangesNothing) {
  Session session = open(
      "species = [{ count = 5, spawn.size = 1 }]\nobstacle = [{ radius = 4, enabled = false }]");
  session.edit(setting("obstacle.sphere.enabled", true));
  const std::uint64_t hash = session.simulation().hash();
  EXPECT_THAT(refusal([&] { session.edit(setting("species.agent.count", 9)); }),
              HasSubstr("no room"));
  EXPECT_EQ(session.simulation().hash(), hash);
  EXPECT_EQ(session.simulation().model().agent_count(), 5);
  EXPECT_EQ(differences(*session.scene(), session.simulation().scene()).size(), 0);
}

TEST_F(LiveSession, OnlyEditsThatAffectMotionBreakReproducibility) {
  Session session = open(kLife);
  session.edit(setting("species.a.color", "#102030"));
  session.edit(setting("look.glow", 2));
  EXPECT_TRUE(session.replays());
  session.edit(setting("species.a.drag", 2));
  EXPECT_FALSE(session.replays());
  session.edit(setting("world.seed", 2));
  EXPECT_TRUE(session.replays());
}

TEST_F(LiveSession, AReloadKeepsTheAgentsAndRespectsTheSpeciesOrder) {
  static_cast<void>(folder.write("two.csv", "x,y,z\n1,0,0\n2,0,0\n"));
  Session session = open("world.agents = 'two.csv'\nspecies = [{ name = 'a' }, { name = 'b' }]");
  session.advance(0.5);
  session.save_scene(folder / "saved.toml");
  const auto rewrite = [&](const std::string& species) {
    const auto file =
        folder.write("saved.toml", "world.agents = '" + (folder / "two.csv").string() +
                                       "'\nspecies = " + species);
    std::filesystem::last_write_time(
        file, std::filesystem::last_write_time(file) + std::chrono::seconds(species.size()));
    EXPECT_TRUE(session.reload());
  };
  rewrite("[{ name = 'a', color = '#102030' }, { name = 'b' }]");
  EXPECT_EQ(session.simulation().tally().step, 60);
  EXPECT_TRUE(session.replays());
  rewrite("[{ name = 'b' }, { name = 'a', color = '#102030' },]");
  EXPECT_THAT(session.simulation().model().species_names(), ElementsAre("b", "a"));
  EXPECT_FALSE(session.replays());
}

TEST_F(LiveSession, AFrameIsNotInterpolatedFromAStepWithOtherColumns) {
  Session session = open("species = [{ count = 5 }]");
  session.switch_backend("gpu");
  session.advance(0.01);
  ASSERT_TRUE(session.showing().frame.held.earlier);
  session.edit(setting("species.agent.model", "fish"));
  EXPECT_FALSE(session.showing().frame.held.earlier);
}

TEST_F(LiveSession, TheBrushAttractsAndRepelsWithinItsRadius) {
  for (const auto& [tool, sense] : {std::pair(live::Tool::kAttract, -1), {live::Tool::kRepel, 1}}) {
    Session session = open("species = [{ count = 300, drag = 10 }]");
    const Frame before = session.showing().frame;
    session.touch({tool, {2, 0, 0}, 5});
    session.step();
    const Frame after = session.showing().frame;
    for (std::size_t i = 0; i < after.size(); ++i) {
      const Point away = to_point(before.position[i]) - Point(2, 0, 0);
      const double outward = sense * dot(to_point(after.velocity[i]), away);
      ASSERT_TRUE(length(away) < 5 ? outward > 0 : outward == 0) << i;
    }
  }
}

TEST_F(LiveSession, ACheckpointSavedWhileAnObstacleMovesResumesIdentically) {
  Session session =
      open("species = [{ count = 2000, min_speed = 2 }]\nobstacle = [{ radius = 3 }]");
  session.advance(0.1);
  session.edit(setting("obstacle.sphere.position", Value(Point(4, 0, 0), 3)));
  session.save_moment(folder / "m.shoal");
  session.advance(0.25);

  Checkpoint moment = read_checkpoint(folder / "m.shoal");
  Simulation resumed(moment.scene, {}, native_host());
  resumed.start(std::move(moment.state));
  resumed.run(30);
  EXPECT_EQ(resumed.hash(), session.simulation().hash());
}

TEST_F(LiveSession, AnObstacleStopsTheSubmarineAndFishFleeIt) {
  Session session = open(R"(
    world.size = [40, 16, 40]
    species = [{ count = 1, drag = 1, spawn = { center = [2, 0, -3], size = 0 } }]
    obstacle = [{ shape = "box", size = [40, 16, 0.1], position = [0, 0, -8] }])");
  session.launch_submarine(Shot{.eye = {0, 0, 12}});
  session.steer({.ahead = 1});
  for (int frame = 0; frame < 100; ++frame) session.advance(0.1);
  // It is 2 m long.
  EXPECT_TRUE(near(to_vec3(session.submarine().value().position()), {0, 0, -6.95}, 0.01));
  EXPECT_GT(session.showing().frame.position[0].x, 5);
}

TEST_F(LiveSession, AnInspectionShowsAccelerationsAndRays) {
  Session session = open(R"(
    species = [{ count = 1, max_speed = 2, spawn = { center = [8, 0, 0], size = 0, direction = [1, 0, 0] } }]
    behavior = [{ type = "spring", stiffness = 2 }, { type = "avoid", look_ahead = 4 }])");
  session.select(0);
  const live::Inspection agent = session.showing().inspection.value();
  EXPECT_TRUE(near(to_vec3(agent.influences.at(0).acceleration), {-16, 0, 0}, 1e-6));
  const auto& glimpses = agent.influences.at(1).glimpses;
  EXPECT_NEAR(4 * glimpses.front().share, 1.9, 1e-3);
  EXPECT_TRUE(glimpses.back().is_clear);
  EXPECT_LT(4 * glimpses.back().way.x, 1.9);
}

TEST(Projection, KeepsThePointUnderTheMouseAsItZoomsAndPans) {
  for (const bool is_flat : {false, true}) {
    live::Lens lens{
        {.eye = {0, 0, is_flat ? 0.0 : 10.0}, .focal = is_flat ? 0.1 : 1, .distance = 10},
        {200, 100},
        is_flat};
    const auto seen = [&] {
      const live::Pixel pixel = lens.project({3, 2, 0}).value();
      return to_vec3({pixel.x, pixel.y, 0});
    };
    EXPECT_TRUE(near(seen(), {130, 30, 0}, 1e-4));
    lens.zoom(2, {130, 30});
    lens.pan({5, -7});
    EXPECT_TRUE(near(seen(), {135, 23, 0}, 1e-4));
    EXPECT_NEAR(lens.pixels_per_meter({}), 20, 1e-9);
  }
}

}  // namespace
}  // namespace shoal::core::test
