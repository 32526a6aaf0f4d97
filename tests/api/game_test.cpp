// What a game asks of the library, through the public headers alone.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <set>
#include <shoal/shoal.hpp>

namespace {

using shoal::Vec3;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Ids = std::vector<std::uint32_t>;
using Points = std::vector<Vec3>;

MATCHER_P3(IsAt, x, y, z, "") { return std::hypot(arg.x - x, arg.y - y, arg.z - z) < 0.002; }

auto is_refused(const char* cause) {
  return ::testing::ThrowsMessage<shoal::InputError>(HasSubstr(cause));
}

template <class T>
std::vector<T> copy_of(std::span<const T> items) {
  return {items.begin(), items.end()};
}

class Game : public ::testing::TestWithParam<std::string> {
 protected:
  static shoal::Simulation start(const char* toml) {
    return shoal::Simulation(shoal::Scene::parse(toml), {.backend = GetParam()});
  }
  static shoal::Simulation flock() {
    return start(R"(
      world.size = 8
      species = [{ name = "a", count = 60, model = "bird", min_speed = 1, max_speed = 3 }, { name = "b", count = 0, max_speed = 2 }]
      target = [{ name = "lure" }]
      obstacle = [{ name = "rock" }]
      behavior = [{ type = "flock", species = "a" }, { type = "flee", species = "a", target = "b" },
                  { type = "seek", target = "lure" }, { type = "avoid", look_ahead = 1 }])");
  }

  /// No agents, and steps of a second.
  shoal::Simulation empty_ = start(R"(
      world.size = 40
      time.step = 1
      species = [{ name = "a", count = 0, radius = 0.5, model = "fish" }, { name = "b", count = 0 }]
      target = [{ name = "lure" }]
      behavior = [{ type = "spring", species = "b", point = "lure" }])");
};
INSTANTIATE_TEST_SUITE_P(, Game, ::testing::Values("cpu", "gpu", "reference"),
                         [](const auto& test) { return test.param; });

TEST_P(Game, AdvanceCarriesTheRemainderAndInterpolates) {
  empty_.spawn("a", Points{{}}, Points{{1, 0, 0}});
  double time = 0;
  for (const double seconds : {0.25, 0.25, 0.0, 2.0, 0.5, 0.125}) {
    empty_.advance(seconds);
    time += seconds;
    EXPECT_DOUBLE_EQ(empty_.time(), time);
    EXPECT_THAT(empty_.positions()[0], IsAt(time, 0, 0));
  }
  empty_.step();
  EXPECT_EQ(empty_.time(), 5);
}

TEST_P(Game, TheFrameRateDoesNotChangeTheRun) {
  shoal::Simulation stepped = flock();
  stepped.step(120);
  for (const int rate : {24, 60, 144, 1000}) {
    shoal::Simulation played = flock();
    for (int frame = 0; frame < rate; ++frame) played.advance(1.0 / rate);
    EXPECT_EQ(copy_of(played.positions()), copy_of(stepped.positions())) << rate;
  }
}

TEST_P(Game, IdsFollowTheirAgentsAndAreNeverUsedAgain) {
  EXPECT_THAT(empty_.spawn("a", Points{{1, 0, 0}, {2, 0, 0}, {3, 0, 0}}, Points(3, {0, 1, 0})),
              ElementsAre(0, 1, 2));
  empty_.advance(0.5);
  empty_.remove(Ids{2, 0});
  EXPECT_THAT(empty_.spawn("a", Points{{4, 0, 0}, {5, 0, 0}}), ElementsAre(3, 4));
  empty_.remove(Ids{3});
  EXPECT_THAT(copy_of(empty_.ids()), ElementsAre(1, 4));
  EXPECT_THAT(copy_of(empty_.positions()), ElementsAre(IsAt(2, 0.5, 0), IsAt(5, 0, 0)));
  EXPECT_EQ(empty_.orientations().size(), 2);

  empty_.remove(empty_.ids());
  empty_.step();
  EXPECT_THAT(empty_.spawn("b", 1), ElementsAre(5));
  EXPECT_THAT(copy_of(empty_.species()), ElementsAre(1));
  EXPECT_EQ(empty_.phases().size(), 1);
}

TEST_P(Game, IdsStayInOrderThroughALongChurn) {
  shoal::Simulation swarm = flock();
  std::set<std::uint32_t> alive(swarm.ids().begin(), swarm.ids().end());
  for (int round = 0; round < 300; ++round) {
    Ids dying(std::next(alive.begin(), 5 + round % 7), alive.end());
    dying.resize(40);
    swarm.remove(dying);
    for (const std::uint32_t id : dying) alive.erase(id);
    for (const std::uint32_t id : swarm.spawn(round % 5 == 0 ? "b" : "a", 40)) alive.insert(id);
    swarm.step();
    ASSERT_EQ(copy_of(swarm.ids()), Ids(alive.begin(), alive.end()));
  }
}

TEST_P(Game, ASpawnedAgentIsSeenAndARemovedAgentIsNot) {
  const auto after = [](int sharks, bool removed) {
    shoal::Simulation swarm = flock();
    swarm.step(3);
    const Ids born = swarm.spawn("b", sharks);
    static_cast<void>(swarm.ids());
    if (removed) swarm.remove(born);
    swarm.step(3);
    return copy_of(swarm.velocities().first(60));
  };
  EXPECT_NE(after(1, false), after(0, false));
  EXPECT_EQ(after(1, true), after(0, false));
}

TEST_P(Game, SpawnKeepsClearOfObstaclesAboutAGivenCenter) {
  empty_.set("species.a.spawn", "{ shape = 'ball', radius = 3 }");
  empty_.add_obstacle("rock", "radius = 2\nposition = [10, 0, 0]");
  empty_.spawn("a", 200, Vec3{10, 0, 0});
  for (const Vec3 p : empty_.positions()) ASSERT_NEAR(std::hypot(p.x - 10, p.y, p.z), 2.75, 0.251);
}

TEST_P(Game, AgentsFollowAMovedTarget) {
  empty_.spawn("b", Points{{}});
  empty_.move_target("lure", {1, 2, 3});
  empty_.step();
  EXPECT_THAT(empty_.positions()[0], IsAt(1, 2, 3));
}

TEST_P(Game, AMeshFromMemoryStopsAgentsUntilItIsRemoved) {
  empty_.spawn("a", Points{{0, 5, 0}}, Points{{0, -9, 0}});
  empty_.add_obstacle("net", Points{{-1, 0, -1}, {1, 0, -1}, {0, 0, 1}}, Ids{0, 1, 2},
                      "position = [0, 1, 0]");
  empty_.step(2);
  EXPECT_THAT(empty_.positions()[0], IsAt(0, 1.5, 0));
  empty_.remove_obstacle("net");
  empty_.spawn("a", Points{{0, 5, 0}}, Points{{0, -9, 0}});
  empty_.step();
  EXPECT_THAT(empty_.positions()[1], IsAt(0, -4, 0));
}

TEST_P(Game, AMovedObstacleTravelsOverTheWholeFrameAndPushes) {
  empty_.spawn("a", Points{{2, 0, 0}});
  empty_.add_obstacle("bat", "shape = 'box'\nsize = [2, 2, 6]");
  empty_.step();
  empty_.move_obstacle("bat", {8, 0, 0});
  empty_.advance(4);
  EXPECT_THAT(empty_.positions()[0], IsAt(9.5, 0, 0));
  EXPECT_THAT(empty_.velocities()[0], IsAt(2, 0, 0));

  empty_.move_obstacle("bat", {0, 10, 0}, shoal::Quat{0, std::sqrt(0.5F), 0, std::sqrt(0.5F)});
  empty_.advance(3);
  empty_.spawn("a", Points{{-9, 10, 0}}, Points{{9, 0, 0}});
  empty_.step();
  EXPECT_THAT(empty_.positions()[1], IsAt(-3.5, 10, 0));
}

TEST_P(Game, ANewObstacleIsPutInPlaceWithoutSweepingThere) {
  empty_.spawn("a", Points{{4, 0, 0}});
  empty_.add_obstacle("ball", "");
  empty_.move_obstacle("ball", {8, 0, 0});
  empty_.step(2);
  EXPECT_THAT(empty_.positions()[0], IsAt(4, 0, 0));
  EXPECT_THAT([&] { empty_.spawn("a", Points{{8, 0, 0}}); }, is_refused("solid side"));
}

TEST_P(Game, BadInputIsRefusedAndChangesNothing) {
  shoal::Simulation swarm = flock();
  const Points triangle = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  EXPECT_THAT([&] { swarm.advance(-1); }, is_refused("0 or more"));
  EXPECT_THAT([&] { swarm.advance(NAN); }, is_refused("finite"));
  EXPECT_THAT([&] { swarm.spawn("c", 1); }, is_refused("no species is named \"c\""));
  EXPECT_THAT([&] { swarm.spawn("a", SIZE_MAX); }, is_refused("make fewer"));
  EXPECT_THAT([&] { swarm.spawn("a", 1, Vec3{99, 0, 0}); }, is_refused("outside the walls"));
  EXPECT_THAT(
      [&] {
        swarm.spawn("a", Points{{2, 0, 0}, {}});
      },
      is_refused("solid side of obstacle \"rock\""));
  EXPECT_THAT([&] { swarm.spawn("a", Points{{9, 0, 0}}); }, is_refused("outside the walls"));
  EXPECT_THAT([&] { swarm.spawn("a", Points{{NAN, 0, 0}}); }, is_refused("finite"));
  EXPECT_THAT([&] { swarm.spawn("a", triangle, Points(1)); }, is_refused("as many"));
  EXPECT_THAT([&] { swarm.remove(Ids{1, 60}); }, is_refused("id 60"));
  EXPECT_THAT([&] { swarm.move_target("lur", {}); }, is_refused("\"lure\"?"));
  EXPECT_THAT(
      [&] {
        swarm.move_obstacle("rock", {3, 0, 0}, shoal::Quat{0, 0, 0, 0});
      },
      is_refused("unit length"));
  EXPECT_THAT([&] { swarm.remove_obstacle("lure"); }, is_refused("no obstacle is named"));
  EXPECT_THAT([&] { swarm.add_obstacle("rock", ""); }, is_refused("used twice"));
  EXPECT_THAT([&] { swarm.add_obstacle("x", "name = 'y'"); }, is_refused("given twice"));
  EXPECT_THAT(
      [&] {
        swarm.add_obstacle("x", triangle, Ids{0, 1, 2}, "shape = 'box'");
      },
      is_refused("no other shape"));
  EXPECT_THAT([&] { swarm.add_obstacle("x", "size = 2"); }, is_refused("unknown key \"size\""));
  EXPECT_THAT([&] { swarm.add_obstacle("x", "file = 'none.obj'"); }, is_refused("none.obj"));
  EXPECT_THAT([&] { swarm.add_obstacle("x", triangle, Ids{0, 1}); }, is_refused("three for each"));
  EXPECT_THAT(
      [&] {
        swarm.add_obstacle("x", triangle, Ids{0, 1, 3});
      },
      is_refused("only 3 vertices"));
  EXPECT_THAT([&] { swarm.add_obstacle("x", triangle, Ids{}); }, is_refused("no triangles"));
  EXPECT_THAT([&] { static_cast<void>(start("species = [{}]").phases()); },
              is_refused("\"model\""));

  shoal::Simulation untouched = flock();
  for (shoal::Simulation* each : {&swarm, &untouched}) {
    each->remove(Ids{1, 2});
    EXPECT_THAT(each->spawn("a", 1), ElementsAre(60));
    each->step(20);
  }
  EXPECT_EQ(swarm.state_hash(), untouched.state_hash());
}

TEST_P(Game, SpawnsAndRemovesAmongAgentsThatAreBornAndDie) {
  shoal::Simulation sparks = start(R"(
    time.step = 0.25
    species = [{ name = "a", count = 0, lifespan = 1, shrink = true }]
    emitter = [{ rate = 4 }])");
  sparks.step(2);
  EXPECT_THAT(sparks.spawn("a", 1), ElementsAre(2));
  sparks.remove(Ids{1});
  sparks.advance(0.375);
  EXPECT_THAT(Ids(sparks.ids().begin(), sparks.ids().end()),
              ElementsAre(0, 2, 3));  // 4 is due at 1 s
  EXPECT_THAT(std::vector(sparks.scales().begin(), sparks.scales().end()),
              ElementsAre(0.375, 0.625, 0.875));
  sparks.set("emitter.emitter.enabled", "false");
  sparks.step(4);
  EXPECT_TRUE(sparks.ids().empty());
}

}  // namespace
