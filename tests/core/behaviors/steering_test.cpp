// avoid, seek, flee, orbit and follow, against analytic values.
#include <fmt/core.h>

#include <cmath>

#include "support/support.hpp"

namespace shoal::core::test {
namespace {

SHOAL_ON_EACH_BACKEND(Steering);

Scene steered(const std::string& behavior, const std::vector<std::string>& assignments = {}) {
  return scene_of(fmt::format(R"(
    world.boundary = "open"
    time.step = 0.01
    species = [{{ name = "a", max_speed = 8 }}, {{ name = "b", max_speed = 8 }}]
    target = [{{ name = "post", position = [0, 9, 0] }}]
    [[behavior]]
    species = "a"
    {})",
                              behavior),
                  assignments);
}

TEST_P(Steering, SeekAndFleeAreOpposites) {
  // 8·(0, 1, 0) - (6, 0, 0) is 10 long, and is capped to 8.
  const std::vector<Agent> agent = {{{}, {6, 0, 0}}};
  EXPECT_TRUE(near(accelerations(steered("type = 'seek'\ntarget = [0, 3, 0]"), agent)[0],
                   {-9.6, 12.8, 0}, 1e-3));
  EXPECT_TRUE(near(accelerations(steered("type = 'seek'\ntarget = 'post'"), agent)[0],
                   {-9.6, 12.8, 0}, 1e-3));
  EXPECT_TRUE(near(accelerations(steered("type = 'flee'\ntarget = 'post'\nweight = 1"), agent)[0],
                   {-4.8, -6.4, 0}, 1e-3));
  EXPECT_TRUE(near(accelerations(steered("type = 'seek'\ntarget = 'post'\nspeed = 2.5"), agent)[0],
                   {-12, 5, 0}, 1e-3));
}

TEST_P(Steering, NoneReactsBeyondTheRadiusOrOnTheTarget) {
  const auto pushes = accelerations(steered("type = 'flee'\nradius = 2"),
                                    {{{1.9, 0, 0}}, {{2.1, 0, 0}}, {{}, {1, 0, 0}}});
  EXPECT_TRUE(near(pushes[0], {16, 0, 0}, 1e-3));
  EXPECT_TRUE(near(pushes[1], {}, 0));
  EXPECT_TRUE(near(pushes[2], {}, 0));
}

TEST_P(Steering, OfASpeciesTheNearestCountsEvenAcrossAWrap) {
  const std::vector<Agent> agents = {
      {{9, 0, 0}}, {{9, 0.5, 0}}, {{9, 0, 4}, {}, 1}, {{-8, 0, 0}, {}, 1}};
  const auto push = [&](const std::vector<std::string>& keys) {
    return accelerations(steered("type = 'seek'\ntarget = 'b'", keys), agents)[0];
  };
  EXPECT_TRUE(near(push({}), {0, 0, 16}, 1e-3));
  EXPECT_TRUE(near(push({"world.boundary=wrap"}), {16, 0, 0}, 1e-3));
  EXPECT_TRUE(near(push({"behavior.seek.radius=3.9"}), {}, 0));
  EXPECT_TRUE(near(push({"behavior.seek.target=['a', 'b']"}), {0, 16, 0}, 1e-3));
  EXPECT_TRUE(near(accelerations(steered("type = 'seek'\ntarget = 'b'"), {{}})[0], {}, 0));
}

/// The change of velocity in one step of `avoid`, made to be the unit direction that it chose.
class Avoid : public OnEachBackend {
 protected:
  static Vec3 chosen_direction(const std::string& rest, Vec3d heading = {0, 0, 1},
                               const std::vector<std::string>& keys = {}) {
    const Scene scene = steered("type = 'avoid'\nweight = 100\nspeed = 1\n" + rest, keys);
    return run(scene, {{{}, heading}}).velocity[0];
  }
};
INSTANTIATE_TEST_SUITE_P(, Avoid, every_backend(), backend_name);

TEST_P(Avoid, DoesNothingIfThePathIsClear) {
  EXPECT_TRUE(near(chosen_direction("[[obstacle]]\nposition = [0, 0, 6.2]"), {0, 0, 1}, 0));
  EXPECT_TRUE(near(chosen_direction("[[obstacle]]\nposition = [1.15, 0, 3]"), {0, 0, 1}, 0));
}

TEST_P(Avoid, TakesTheFirstClearDirectionInItsOwnFrame) {
  const std::string pebble = "[[obstacle]]\nradius = 0.1\nposition = ";
  EXPECT_TRUE(near(chosen_direction(pebble + "[0, 0, 4]"), {-0.08500, -0.07787, 0.99333}, 1e-5));
  EXPECT_TRUE(
      near(chosen_direction(pebble + "[4, 0, 0]", {1, 0, 0}), {0.99333, -0.07787, 0.08500}, 1e-5));
  // With the body touching the wall, the first clear direction is the first that is not forward.
  const std::string wall =
      "[[obstacle]]\nshape = 'plane'\nrotation = [-90, 0, 0]\nposition = [0, 0, 0.125]";
  EXPECT_TRUE(near(chosen_direction(wall), {-0.27840, -0.96047, 0}, 1e-5));
}

TEST_P(Avoid, SeesTheWorldsWalls) {
  // The body has 2.53 m to go, so the first clear direction has a z of 1 - 2·75/300.
  EXPECT_NEAR(
      chosen_direction("", {0, 0, 1}, {"world.boundary=walls", "world.size=[40, 40, 5.26]"}).z, 0.5,
      1e-5);
  EXPECT_EQ(chosen_direction("", {0, 0, 1}, {"world.boundary=wrap", "world.size=[40, 40, 5.26]"}).z,
            1);
}

TEST_P(Avoid, WithNoClearDirectionTakesTheOneThatGetsFurthest) {
  const std::string cell = "[[obstacle]]\ncontains = true\nradius = 2\nposition = [0, 0, -1]";
  EXPECT_TRUE(near(chosen_direction(cell), {0, 0, -1}, 1e-4));
  EXPECT_NEAR(chosen_direction("view_angle = 120\n" + cell).z, 0.5, 1e-5);
}

TEST_P(Avoid, FansOutIn2D) {
  // The disc and the body hide 30° on each side of 5° left, so 30° to the right is the first gap.
  const Vec3 chosen =
      chosen_direction("rays = 36\n[[obstacle]]\nradius = 1.9\nposition = [3.9848, 0.3486]",
                       {1, 0, 0}, {"world.dimensions=2"});
  EXPECT_TRUE(near(chosen, {std::sqrt(0.75), -0.5, 0}, 1e-5));
}

TEST_P(Steering, OrbitSettlesOnItsCircleFromAnywhere) {
  struct Case {
    std::vector<std::string> keys;
    Vec3d axis;
  };
  for (const Case& known :
       {Case{{}, {0, 1, 0}}, Case{{"behavior.orbit.axis=[3, 0, -4]"}, {0.6, 0, -0.8}},
        Case{{"world.dimensions=2"}, {0, 0, 1}},
        Case{{"world.dimensions=2", "behavior.orbit.axis=[0, 0, -1]"}, {0, 0, -1}}}) {
    const Scene scene =
        steered("type = 'orbit'\ncenter = 'post'\nradius = 6\nspeed = 5", known.keys);
    const Frame frame = run(scene, {{{0, 9, 0}}, {{30, -5, 0}, {8, 0, 0}}, {{0, 12, 0}}}, 2500);
    for (std::size_t i = 0; i < frame.size(); ++i) {
      const Vec3d offset = to_vec3d(frame.position[i]) - Vec3d(0, 9, 0);
      EXPECT_NEAR(length(offset), 6, 0.05);
      EXPECT_NEAR(dot(offset, known.axis), 0, 0.01);
      EXPECT_GT(dot(cross(offset, to_vec3d(frame.velocity[i])), known.axis), 6 * 4.4);
    }
  }
}

TEST_P(Steering, FollowGoesAroundAFigureOfEightWithinItsTube) {
  std::string points;
  for (int k = 0; k < 16; ++k) {
    const double angle = (k + 0.5) * std::numbers::pi / 8;
    points += fmt::format("[{}, 0, {}],", 20 * std::sin(angle), 10 * std::sin(2 * angle));
  }
  const auto simulation =
      started(steered("type = 'follow'\nclosed = true\nspeed = 5\npoints = [" + points + "]"),
              {{{15, 6, 15}}}, options());
  after_steps(*simulation, 500);
  double furthest_left = 0;
  double furthest_right = 0;
  for (int k = 0; k < 300; ++k) {
    const Vec3d p = to_vec3d(after_steps(*simulation, 10).position[0]);
    double distance = HUGE_VAL;
    for (int part = 0; part < 1260; ++part) {
      distance = std::min(
          distance, length(p - Vec3d(20 * std::sin(part / 200.0), 0, 10 * std::sin(part / 100.0))));
    }
    ASSERT_LT(distance, 1);
    furthest_left = std::min(furthest_left, p.x);
    furthest_right = std::max(furthest_right, p.x);
  }
  EXPECT_LT(furthest_left, -19);
  EXPECT_GT(furthest_right, 19);
}

TEST_P(Steering, FollowGathersAtAnOpenEnd) {
  const Scene scene = steered(
      "type = 'follow'\nspeed = 4\npoints = [[0, 0, 0], [0, 0, 0], [10, 5, 0], [20, 0, 0]]");
  EXPECT_TRUE(near(run(scene, {{{-5, 3, 1}, {-4, 0, 0}}}, 2000).position[0], {20, 0, 0}, 0.5));
}

TEST_P(Steering, FollowBringsBackAnAgentThatCannotSlowDown) {
  const auto simulation =
      started(steered("type = 'follow'\nspeed = 4\npoints = [[0, 0, 0], [5, 0, 0]]",
                      {"species.a.min_speed=3"}),
              {{{}, {3, 0, 0}}}, options());
  for (int k = 0; k < 100; ++k)
    ASSERT_TRUE(near(after_steps(*simulation, 10).position[0], {5, 0, 0}, 5));
}

TEST(SteeringKeys, AreRefusedWithTheirCause) {
  const auto refused = [](const std::string& behavior, const std::vector<std::string>& keys = {}) {
    return refusal([&] { spawned(steered(behavior, keys)); });
  };
  EXPECT_THAT(refused("type = 'seek'\ntarget = 'pots'"),
              AllOf(HasSubstr("not a species, a target or an obstacle"), HasSubstr("\"post\"?")));
  EXPECT_THAT(refused("type = 'orbit'\ncenter = 'b'"), HasSubstr("not a [[target]]"));
  EXPECT_THAT(refused("type = 'orbit'\naxis = [0, 0, 0]"), HasSubstr("no length"));
  EXPECT_THAT(refused("type = 'follow'"), HasSubstr("different points"));
  EXPECT_THAT(refused("type = 'follow'\npoints = [[1, 1, 1], [1, 1, 1]]"),
              HasSubstr("different points"));
  EXPECT_THAT(refusal([] { spawned(scene_of("species = [{}]\nbehavior = [{ type = 'avoid' }]")); }),
              HasSubstr("no \"max_speed\""));
}

}  // namespace
}  // namespace shoal::core::test
