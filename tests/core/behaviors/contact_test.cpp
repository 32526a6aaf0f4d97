// How agents slide, bounce and are pushed, against analytic motions.
#include <fmt/core.h>

#include "support/embree_oracle.hpp"

namespace shoal::core::test {
namespace {

SHOAL_ON_EACH_BACKEND(Contact);

/// Steps of a second, and bodies of radius 0.5.
Scene obstacle_scene(const std::string& obstacles,
                     const std::vector<std::string>& assignments = {}) {
  return scene_of(
      fmt::format("world.boundary = 'open'\ntime.step = 1\nspecies = [{{ radius = 0.5 }}]\n"
                  "obstacle = [{}]",
                  obstacles),
      assignments);
}

/// A floor at y = 0 as each kind of obstacle.
std::vector<std::string> floors(const ScratchDir& folder) {
  const std::string sheet = folder.write("sheet.obj", to_obj(box_triangles({1, 0, 1}))).string();
  return {"{ shape = 'plane' }",
          "{ shape = 'plane', size = 40 }",
          "{ shape = 'box', size = [40, 2, 40], position = [0, -1, 0] }",
          "{ shape = 'box', scale = [20, 0, 20] }",
          "{ shape = 'box', size = 40, position = [0, 20, 0], contains = true }",
          fmt::format("{{ file = '{}', scale = [-40, 0, 30] }}", sheet)};
}

TEST_P(Contact, AnAgentSlidesAlongAFloorAndBounceGivesSomeBack) {
  const ScratchDir folder;
  for (const std::string& floor : floors(folder)) {
    const std::vector<Agent> diver = {{{0, 1.5, 0}, {3, -3, 1}}};
    const Frame slid = run(obstacle_scene(floor), diver);
    EXPECT_TRUE(near(slid.position[0], {3, 0.5, 1}, 0.002)) << floor;
    EXPECT_TRUE(near(slid.velocity[0], {3, 0, 1}, 1e-5)) << floor;
    const Frame bounced = run(obstacle_scene(floor, {"species.agent.bounce=0.5"}), diver);
    EXPECT_TRUE(near(bounced.position[0], {3, 1.5, 1}, 0.002)) << floor;
    EXPECT_TRUE(near(bounced.velocity[0], {3, 1.5, 1}, 1e-5)) << floor;
  }
}

TEST_P(Contact, AnAgentRunsAlongACreaseAndStopsInACorner) {
  // The sides are 10 degrees from upright, so the body comes to rest 0.5/sin 10° above the apex.
  const std::string crease =
      "{ shape = 'plane', rotation = [0, 0, 80] }, { shape = 'plane', rotation = [0, 0, -80] }";
  const std::vector<Agent> diver = {{{0.1, 6, 0}, {0.3, -20, 4}}};
  const Frame along = run(obstacle_scene(crease), diver);
  EXPECT_TRUE(near(along.position[0], {0, 2.8794, 4}, 0.005));
  EXPECT_TRUE(near(along.velocity[0], {0, 0, 4}, 1e-3));

  const Frame cornered =
      run(obstacle_scene(crease, {"world.boundary=walls", "world.size=[20, 20, 6]"}), diver);
  EXPECT_TRUE(near(cornered.position[0], {0, 2.8794, 2.5}, 0.005));
  const Frame boxed =
      run(obstacle_scene(crease +
                         ", { shape = 'plane', rotation = [-90, 0, 0], position = [0, 0, 3] }"),
          diver);
  EXPECT_TRUE(near(boxed.position[0], {0, 2.8794, 2.5}, 0.005));
  EXPECT_TRUE(near(boxed.velocity[0], {}, 1e-3));
}

TEST_P(Contact, BouncingAmongStillSurfacesNeverAddsSpeed) {
  const auto simulation = spawned(
      obstacle_scene("{ shape = 'terrain', resolution = 24 }, { shape = 'plane', rotation = [0, 0, "
                     "85], position = [6, 0, 0] }",
                     {"world.boundary=walls", "time.step=0.02", "species.agent.count=200",
                      "species.agent.bounce=1", "species.agent.spawn.speed=10"}),
      options());
  for (const Vec3 velocity : after_steps(*simulation, 300).velocity)
    ASSERT_LT(length(to_vec3d(velocity)), 10.001);
}

TEST_P(Contact, AnAgentKeepsItsSpeedAroundTheInsideOfABowl) {
  const ScratchDir folder;
  const std::string mesh = folder.write("bowl.obj", to_obj(ball_triangles(5, 80))).string();
  for (const std::string& bowl :
       {std::string("{ radius = 5, contains = true }"), "{ file = '" + mesh + "' }"}) {
    const auto simulation =
        started(obstacle_scene(bowl, {"time.step=0.02", "species.agent.min_speed=5"}),
                {{{4.4, 0.3, 0}, {0, 1, 5}}}, options());
    Vec3d last = to_vec3d(after_steps(*simulation, 20).position[0]);
    for (int step = 0; step < 300; ++step) {
      const Vec3d now = to_vec3d(after_steps(*simulation, 1).position[0]);
      ASSERT_NEAR(length(now), 4.49, 0.02);
      ASSERT_NEAR(length(now - last), 0.1, 0.005);
      last = now;
    }
  }
}

TEST_P(Contact, In2DAnAgentSlidesWithinThePlane) {
  // The tilt leaves a line at y = 0, which a ball touches 0.5/cos 60° away.
  const Frame frame =
      run(obstacle_scene("{ shape = 'plane', rotation = [60, 0, 0] }", {"world.dimensions=2"}),
          {{{0, 2, 0}, {3, -3, 0}}});
  EXPECT_TRUE(near(frame.position[0], {3, 1, 0}, 0.002));
  EXPECT_TRUE(near(frame.velocity[0], {3, 0, 0}, 1e-5));
  const Frame ringed =
      run(obstacle_scene("{ shape = 'torus', radius = 4, thickness = 1 }", {"world.dimensions=2"}),
          {{{}, {0, 9, 0}}});
  EXPECT_TRUE(near(ringed.position[0], {0, 3, 0}, 0.002));
}

TEST_P(Contact, AFastThinObstaclePushesAnAgentAheadOfIt) {
  const ScratchDir folder;
  for (const std::string& floor : floors(folder)) {
    if (floor.find("position") != std::string::npos) continue;
    const Frame frame =
        run(obstacle_scene(floor, {"obstacle.*.position.keys=[[0, 0, 0, 0], [1, 0, 10, 0]]"}),
            {{{0, 2, 0}, {1, 0, 0}}});
    EXPECT_TRUE(near(frame.position[0], {1, 10.5, 0}, 0.002)) << floor;
    EXPECT_TRUE(near(frame.velocity[0], {1, 10, 0}, 1e-4)) << floor;
  }
}

TEST_P(Contact, ATurningPaddleGivesTheSpeedOfTheContactPoint) {
  // It turns counterclockwise at half a radian a second, and meets the agent 4 m out.
  const Scene scene = obstacle_scene(
      "{ shape = 'box', size = [12, 0, 2], rotation.keys = [[0, 0, 0, 0], [1, 0, 0, 28.648]] }",
      {"time.step=0.01"});
  EXPECT_TRUE(near(run(scene, {{{4, 0.505, 0}}}).velocity[0], {0, 2, 0}, 0.02));
}

TEST_P(Contact, APressNeverPushesAnAgentThroughAStillWall) {
  const ScratchDir folder;
  const auto simulation = spawned(
      obstacle_scene(floors(folder).back() + ", { shape = 'box', size = 4, position.keys = [[0, 0, "
                                             "6, 0], [1, 0, -1, 0], [2, 0, 6, 0]] }",
                     {"time.step=0.02", "species.agent.count=200",
                      "species.agent.spawn={ size = [6, 2, 6], center = [0, 2, 0] }"}),
      options());
  EXPECT_TRUE(stays_clear(*simulation, 100));
  for (const Vec3 position : after_steps(*simulation, 0).position) EXPECT_GE(position.y, 0.499);
}

TEST_P(Contact, AMeshThatPressesAgentsNeitherFlingsNorKeepsThem) {
  const ScratchDir folder;
  const std::string cube = folder.write("cube.obj", to_obj(box_triangles(Vec3d(8)))).string();
  // One stops short of the floor by less than a body, and the other goes through it.
  for (const char* keys :
       {"[1, 0, 4.3, 0], [2, 0, 9, 0]]", "[1, 0, 3, 0], [2, 0, 9, 0]], contains = false"}) {
    const auto simulation = spawned(
        obstacle_scene(
            fmt::format(
                "{{ shape = 'plane' }}, {{ file = '{}', position.keys = [[0, 0, 9, 0], {} }}", cube,
                keys),
            {"time.step=0.02", "species.agent.count=50", "species.agent.max_speed=1",
             "species.agent.spawn={ size = 3, center = [0, 2, 0], speed = 0 }"}),
        options());
    for (int step = 0; step < 100; ++step) {
      for (const Vec3 velocity : after_steps(*simulation, 1).velocity)
        ASSERT_LT(length(to_vec3d(velocity)), 7.01);
    }
    for (const Vec3 position : after_steps(*simulation, 0).position)
      ASSERT_LT(position.y, 4.6) << keys;
  }
}

TEST_P(Contact, AGrowingShapePushesAndAJumpDoesNot) {
  const std::vector<Agent> agent = {{{3, 0, 0}}};
  for (const char* keys :
       {"{ radius.keys = [[0, 1], [1, 5]] }", "{ scale.keys = [[0, 1], [1, 5]] }"}) {
    EXPECT_TRUE(
        near(run(obstacle_scene(keys, {"time.step=0.01"}), agent, 60).velocity[0], {4, 0, 0}, 1.1))
        << keys;
  }
  for (const char* keys :
       {"{ position = { keys = [[0, 0, 0, 0], [1, 9, 0, 0]], ease = 'step' } }",
        "{ position = { keys = [[0, 6, 0, 0], [2, 9, 0, 0]], loop = true }, radius = 2 }"}) {
    EXPECT_TRUE(near(run(obstacle_scene(keys), agent, 5).position[0], {3, 0, 0}, 0)) << keys;
  }
  const Scene cut =
      obstacle_scene("{ position = { keys = [[0, -9, 0, 0], [1, 2, 0, 0]], ease = 'step' } }");
  EXPECT_TRUE(near(run(cut, agent, 1).position[0], {3, 0, 0}, 0));
  EXPECT_TRUE(near(run(cut, agent, 2).position[0], {3.5, 0, 0}, 0.002));
}

TEST_P(Contact, AnAgentInAColliderOrANarrowGapIsMovedOut) {
  EXPECT_TRUE(
      near(run(obstacle_scene("{ radius = 3 }"), {{{0, 0, 2}}}).position[0], {0, 0, 3.5}, 0.002));
  // The gap under the box is 0.6 high, and its nearest edge is at x = 4.
  const Frame frame = run(
      obstacle_scene("{ shape = 'plane' }, { shape = 'box', size = 8, position = [0, 4.6, 0] }"),
      {{{2, 0.3, 0}}});
  EXPECT_GT(frame.position[0].x, 4);
  EXPECT_GE(frame.position[0].y, 0.5);
}

TEST_P(Contact, ObstaclesHoldAcrossAWrap) {
  const auto stop = [](const std::string& obstacle, Agent agent) {
    return run(obstacle_scene(obstacle, {"world.boundary=wrap"}), {agent}).position[0];
  };
  const Agent eastward = {{7, 0, 0}, {8, 0, 0}};
  EXPECT_TRUE(near(stop("{ position = [-7, 0, 0] }", eastward), {-8.5, 0, 0}, 0.002));
  // An obstacle that crosses the boundary also appears on the other side.
  EXPECT_TRUE(near(stop("{ position = [-9.5, 0, 0] }", eastward), {9, 0, 0}, 0.002));
  EXPECT_TRUE(
      near(stop("{ position = [-8.9, 0, 0] }", {{7, 0, 0}, {2.9, 0, 0}}), {9.6, 0, 0}, 0.002));
  EXPECT_TRUE(near(
      stop("{ shape = 'terrain', resolution = 8, relief = 0, caves = 0 }", {{0, 8, 0}, {0, 5, 0}}),
      {0, 9.52, 0}, 0.005));
  // The underside of a floor is the ceiling.
  EXPECT_TRUE(near(stop("{ shape = 'plane', position = [0, -5, 0] }", {{0, 8, 0}, {2, 5, 0}}),
                   {2, 10, 0}, 0.002));
}

}  // namespace
}  // namespace shoal::core::test
