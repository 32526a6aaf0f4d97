// Tests the viewer's live editing of a scene, without a window.
#include "viewer/session/session.hpp"

#include "api/native_host.hpp"
#include "core/model/compile/obstacle_config.hpp"
#include "io/checkpoint/checkpoint_file.hpp"
#include "support/support.hpp"
#include "viewer/session/scene_edits.hpp"
#include "visual/projection.hpp"

namespace shoal::core::test {
namespace {

using viewer::Session;

class LiveSession : public ::testing::Test {
 protected:
  [[nodiscard]] viewer::Session open(const std::string& toml) const {
    return {folder.write("s.toml", toml).string(), {}, {}};
  }

  ScratchDir folder;
};

auto set_key(const std::string& path, const Value& value) {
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
    viewer::Session session = open(kLife);
    for (int frame = 0; frame < rate / 2; ++frame) session.advance(1.0 / rate);
    EXPECT_EQ(session.simulation().state_info().step, 60) << rate;
    hashes.push_back(session.simulation().hash());
  }
  EXPECT_THAT(hashes, ::testing::Each(hashes[0]));
}

TEST_F(LiveSession, ChangingACountAddsOrRemovesAgentsAndKeepsTheRest) {
  viewer::Session session = open(kLife);
  session.advance(0.5);
  const Frame before = session.render_packet().frame;
  session.edit(set_key("species.a.count", 10));
  session.edit(set_key("species.c.count", 15));
  const Frame after = session.render_packet().frame;
  EXPECT_THAT(count_by_species(session.simulation().state(), 3), ElementsAre(10, 20, 15));
  EXPECT_EQ(after.position[9], before.position[9]);
  EXPECT_EQ(after.position[10], before.position[30]);
  session.undo();
  session.undo();
  EXPECT_THAT(count_by_species(session.simulation().state(), 3), ElementsAre(30, 20, 10));
  EXPECT_TRUE(session.is_saved());
}

TEST_F(LiveSession, RemovingASpeciesRemovesItsRowColumnAndBehaviors) {
  viewer::Session session = open(kLife);
  session.edit([](Scene& scene) {
    const Scene earlier = scene;
    viewer::remove_table(scene, "species", "b");
    viewer::fit_matrices(scene, earlier);
  });
  const std::vector<Table>& rules = session.scene()->behaviors();
  EXPECT_THAT(names_of(rules), ElementsAre("life", "force"));
  EXPECT_THAT(rules[0].matrix(rules[0].schema().key("matrix"), 2, 2).cells(),
              ElementsAre(1, 3, 7, 9));
  EXPECT_THAT(count_by_species(session.simulation().state(), 2), ElementsAre(30, 10));
}

TEST_F(LiveSession, EachKindOfTableCanBeAddedToAnyScene) {
  viewer::Session session = open(kLife);
  session.edit(set_key("world.boundary", "walls"));
  const auto add = [&](const char* section, std::string_view kind) {
    EXPECT_EQ(refusal([&] {
                session.edit([&](Scene& scene) {
                  const Scene earlier = scene;
                  viewer::add_table(scene, session.simulation().model(), section,
                                    std::string(kind));
                  viewer::fit_matrices(scene, earlier);
                });
                session.advance(0.05);
                session.undo();
              }),
              "");
  };
  for (const BehaviorType& type : behavior_types()) {
    const bool needs_3d = type.name == "perch" || type.name == "walk";
    session.edit(set_key("world.dimensions", needs_3d ? 3 : 2));
    if (type.name != "field") add("behavior", type.name);
  }
  for (const ShapeType& type : shape_types()) {
    if (type.name != "mesh") add("obstacle", type.name);
  }
  for (const char* section : {"species", "target", "emitter", "surface"}) add(section, "");
}

TEST_F(LiveSession, ARejectedEditChangesNothing) {
  viewer::Session session = open(
      "species = [{ count = 5, spawn.size = 1 }]\nobstacle = [{ radius = 4, enabled = false }]");
  session.edit(set_key("obstacle.sphere.enabled", true));
  const std::uint64_t hash = session.simulation().hash();
  EXPECT_THAT(refusal([&] { session.edit(set_key("species.agent.count", 9)); }),
              HasSubstr("no room"));
  EXPECT_EQ(session.simulation().hash(), hash);
  EXPECT_EQ(session.simulation().model().agent_count(), 5);
  EXPECT_EQ(differences(*session.scene(), session.simulation().scene()).size(), 0);
}

TEST_F(LiveSession, OnlyEditsThatAffectMotionBreakReproducibility) {
  viewer::Session session = open(kLife);
  session.edit(set_key("species.a.color", "#102030"));
  session.edit(set_key("look.glow", 2));
  EXPECT_TRUE(session.is_reproducible());
  session.edit(set_key("species.a.drag", 2));
  EXPECT_FALSE(session.is_reproducible());
  session.edit(set_key("world.seed", 2));
  EXPECT_TRUE(session.is_reproducible());
}

TEST_F(LiveSession, AReloadKeepsTheAgentsAndRespectsTheSpeciesOrder) {
  static_cast<void>(folder.write("two.csv", "x,y,z\n1,0,0\n2,0,0\n"));
  viewer::Session session =
      open("world.agents = 'two.csv'\nspecies = [{ name = 'a' }, { name = 'b' }]");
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
  EXPECT_EQ(session.simulation().state_info().step, 60);
  EXPECT_TRUE(session.is_reproducible());
  rewrite("[{ name = 'b' }, { name = 'a', color = '#102030' },]");
  EXPECT_THAT(session.simulation().model().species_names(), ElementsAre("b", "a"));
  EXPECT_FALSE(session.is_reproducible());
}

TEST_F(LiveSession, AFrameIsNotInterpolatedFromAStepWithOtherColumns) {
  viewer::Session session = open("species = [{ count = 5 }]");
  session.switch_backend("gpu");
  session.advance(0.01);
  ASSERT_TRUE(session.render_packet().frame.on_device.previous);
  session.edit(set_key("species.agent.model", "fish"));
  EXPECT_FALSE(session.render_packet().frame.on_device.previous);
}

TEST_F(LiveSession, TheBrushAttractsAndRepelsWithinItsRadius) {
  for (const auto& [tool, sign] :
       {std::pair(viewer::Tool::kAttract, -1), {viewer::Tool::kRepel, 1}}) {
    viewer::Session session = open("species = [{ count = 300, drag = 10 }]");
    const Frame before = session.render_packet().frame;
    session.set_brush({tool, {2, 0, 0}, 5});
    session.step();
    const Frame after = session.render_packet().frame;
    for (std::size_t i = 0; i < after.size(); ++i) {
      const Vec3d away = to_vec3d(before.position[i]) - Vec3d(2, 0, 0);
      const double outward = sign * dot(to_vec3d(after.velocity[i]), away);
      ASSERT_TRUE(length(away) < 5 ? outward > 0 : outward == 0) << i;
    }
  }
}

TEST_F(LiveSession, ACheckpointSavedWhileAnObstacleMovesResumesIdentically) {
  viewer::Session session =
      open("species = [{ count = 2000, min_speed = 2 }]\nobstacle = [{ radius = 3 }]");
  session.advance(0.1);
  session.edit(set_key("obstacle.sphere.position", Value(Vec3d(4, 0, 0), 3)));
  session.save_checkpoint(folder / "m.shoal");
  session.advance(0.25);

  Checkpoint checkpoint = io::read_checkpoint(folder / "m.shoal");
  Simulation resumed(checkpoint.scene, {}, api::native_host());
  resumed.restore(checkpoint, 0, "m.shoal");
  resumed.run(30);
  EXPECT_EQ(resumed.hash(), session.simulation().hash());
}

// A falling agent, and a floor at y = 0 that Python gave from memory. The release saved it.
TEST_F(LiveSession, ACheckpointKeepsItsInMemoryMeshThroughEveryAction) {
  const auto resting_height = [](viewer::Session& session) {
    session.advance(3);
    return session.render_packet().frame.position.at(0).y;
  };
  viewer::Session session(fixture("checkpoint-v3-python.shoal").string(), {}, {});
  EXPECT_NEAR(session.time(), 0.25, 1e-9);
  session.switch_backend("reference");
  session.edit(set_key("species.ball.drag", 0.5));
  session.save_checkpoint(folder / "again.shoal");
  EXPECT_NEAR(resting_height(session), 0.5, 0.01);  // its radius
  session.restart();
  EXPECT_NEAR(resting_height(session), 0.5, 0.01);

  viewer::Session reopened((folder / "again.shoal").string(), {}, {});
  EXPECT_NEAR(resting_height(reopened), 0.5, 0.01);
}

TEST_F(LiveSession, AnObstacleStopsTheSubmarineAndFishFleeIt) {
  viewer::Session session = open(R"(
    world.size = [40, 16, 40]
    species = [{ count = 1, drag = 1, spawn = { center = [2, 0, -3], size = 0 } }]
    obstacle = [{ shape = "box", size = [40, 16, 0.1], position = [0, 0, -8] }])");
  session.launch_submarine(visual::CameraPose{.eye = {0, 0, 12}});
  session.steer({.forward = 1});
  for (int frame = 0; frame < 100; ++frame) session.advance(0.1);
  // It is 2 m long.
  EXPECT_TRUE(near(to_vec3(session.submarine().value().position()), {0, 0, -6.95}, 0.01));
  EXPECT_GT(session.render_packet().frame.position[0].x, 5);
}

TEST_F(LiveSession, AnInspectionShowsAccelerationsAndRays) {
  viewer::Session session = open(R"(
    species = [{ count = 1, max_speed = 2, spawn = { center = [8, 0, 0], size = 0, direction = [1, 0, 0] } }]
    behavior = [{ type = "spring", stiffness = 2 }, { type = "avoid", look_ahead = 4 }])");
  session.select(0);
  const viewer::AgentInspection agent = session.render_packet().inspection.value();
  EXPECT_TRUE(near(to_vec3(agent.influences.at(0).acceleration), {-16, 0, 0}, 1e-6));
  const auto& rays = agent.influences.at(1).rays;
  EXPECT_NEAR(4 * rays.front().free_fraction, 1.9, 1e-3);
  EXPECT_TRUE(rays.back().is_clear);
  EXPECT_LT(4 * rays.back().direction.x, 1.9);
}

TEST(Projection, KeepsThePointUnderTheMouseAsItZoomsAndPans) {
  for (const bool is_2d : {false, true}) {
    viewer::Projection projection{
        {.eye = {0, 0, is_2d ? 0.0 : 10.0}, .focal = is_2d ? 0.1 : 1, .distance = 10},
        {200, 100},
        is_2d};
    const auto projected = [&] {
      const viewer::Pixel pixel = projection.project({3, 2, 0}).value();
      return to_vec3({pixel.x, pixel.y, 0});
    };
    EXPECT_TRUE(near(projected(), {130, 30, 0}, 1e-4));
    projection.zoom(2, {130, 30});
    projection.pan({5, -7});
    EXPECT_TRUE(near(projected(), {135, 23, 0}, 1e-4));
    EXPECT_NEAR(projection.pixels_per_meter({}), 20, 1e-9);
  }
}

}  // namespace
}  // namespace shoal::core::test
