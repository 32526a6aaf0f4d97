// The built-in scenes with animals: they flow around their obstacles, and do not jitter.
#include <algorithm>
#include <cmath>
#include <deque>

#include "api/native_host.hpp"
#include "core/sim/measure/measure.hpp"
#include "support/embree_oracle.hpp"

namespace shoal::core::test {
namespace {

/// An agent's row in a frame, which is in id order.
std::size_t row_of(std::size_t id, const Frame& frame) {
  return std::ranges::lower_bound(frame.id, id) - frame.id.begin();
}

/// Counts turn reversals and stuck agents over a run, at 30 frames per second. Agents may die.
struct MotionStats {
  void add_frame(const Frame& frame) {
    recent.push_back(frame);
    if (recent.size() > 61) recent.pop_front();
    for (std::size_t i = 0; i < frame.size() && recent.size() > 2; ++i) {
      const auto heading = [&](std::size_t ago) {
        const Frame& then = recent[recent.size() - 1 - ago];
        return to_vec3d(then.heading.at(row_of(frame.id[i], then)));
      };
      const Vec3d before = cross(heading(2), heading(1));
      const Vec3d now = cross(heading(1), heading(0));
      constexpr double kHalfADegree = 0.008727;
      reversals +=
          dot(before, now) < 0 && std::min(length(before), length(now)) > kHalfADegree ? 1 : 0;
      turns += 1;
      const auto is_near = [&](const Frame& earlier) {
        const Vec3 then = earlier.position.at(row_of(frame.id[i], earlier));
        return length(to_vec3d(then) - to_vec3d(frame.position[i])) < 0.5;
      };
      stuck += recent.size() == 61 && std::ranges::all_of(recent, is_near) ? 1 : 0;
    }
  }

  std::deque<Frame> recent;  ///< two seconds
  double turns = 0;
  double reversals = 0;
  int stuck = 0;  ///< how often an agent has kept within half a meter for all that time
};

/// The fraction of agents within 5 mm of touching a wall or a static obstacle.
double touching_fraction(const Frame& frame, const Model& model, const EmbreeOracle& oracle) {
  double count = 0;
  for (std::size_t i = 0; i < frame.size(); ++i) {
    const double reach = model.species[frame.species[i]].radius.high + 0.005;
    const Vec3d clearance = min(to_vec3d(frame.position[i]) - model.world.low,
                                model.world.high - to_vec3d(frame.position[i]));
    const bool at_wall =
        model.world.boundary == Boundary::kWalls && min_component(clearance) < reach;
    count += at_wall || oracle.distance(frame.position[i], 2 * reach) < reach ? 1 : 0;
  }
  return count / static_cast<double>(frame.size());
}

/// A built-in scene, with fewer starlings unless the tests are full.
Scene scene_to_test(const std::string& name) {
  Scene scene = api::load_scene(name);
  if (name == "murmuration" && test_size(0, 1) == 0) {
    scene.set("species.starling.count", 4000, "test");
    scene.set("species.starling.spawn.size", Value(Vec3d(41, 6, 29), 3), "test");  // as dense
  }
  return scene;
}

class BuiltInAnimals : public ::testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, BuiltInAnimals,
                         ::testing::Values("birds", "boids-2d", "boids-3d", "course", "gulls",
                                           "mill", "murmuration", "reef", "room"),
                         [](const auto& test) {
                           return test.param.substr(0, 5) + std::to_string(test.index);
                         });

TEST_P(BuiltInAnimals, FlowAndDoNotJitter) {
  const auto simulation = spawned(scene_to_test(GetParam()));
  const Model& model = simulation->model();
  const EmbreeOracle oracle(*simulation);
  after_steps(*simulation,
              std::max<std::size_t>(-simulation->state().step, model.timing.steps_in(1)));
  const std::int64_t steps_per_frame = model.timing.steps_in(1.0 / 30);
  const double end = test_size(0, 1) == 1 ? model.timing.duration : 5;

  MotionStats stats;
  double touches = 0;
  double frames = 0;
  for (; simulation->time() < end; ++frames) {
    const Frame frame = after_steps(*simulation, steps_per_frame);
    stats.add_frame(frame);
    touches += touching_fraction(frame, model, oracle);
  }
  EXPECT_LT(touches / frames, 0.01);
  EXPECT_EQ(stats.stuck, 0);
  EXPECT_LT(stats.reversals / stats.turns, 0.05);
  EXPECT_TRUE(stays_clear(*simulation, test_size(100, 1000)));
}

TEST(Mill, KeepsCirclingOnItsOwn) {
  const auto simulation = spawned(api::load_scene("mill"));
  const Model& model = simulation->model();
  const Frame last = after_steps(
      *simulation, model.timing.steps_in(model.timing.duration) - simulation->state().step);
  EXPECT_GT(measure(last, model, simulation->workers()).rotation, 0.8);
}

TEST(Reef, LosesAFewFishToItsShark) {
  const auto simulation = spawned(api::load_scene("reef"));
  const std::size_t at_first = simulation->state().size();
  EXPECT_THAT(at_first - after_steps(*simulation, simulation->model().timing.steps_in(8)).size(),
              AllOf(::testing::Gt(0), ::testing::Lt(50)));
}

TEST(Gulls, CircleBurstOnCueAndRegroup) {
  const auto simulation = spawned(api::load_scene("gulls"));
  const auto at = [&](double time) {
    const Frame frame = after_steps(
        *simulation, simulation->model().timing.steps_in(time) - simulation->state().step);
    double distance = 0;
    double circling = 0;
    for (std::size_t i = 0; i < frame.size(); ++i) {
      const Vec3d offset = to_vec3d(frame.position[i]) - Vec3d(0, 11, 0);
      distance += length(offset) / static_cast<double>(frame.size());
      circling += cross(offset, to_vec3d(frame.heading[i])).y / length(offset) /
                  static_cast<double>(frame.size());
    }
    return std::pair(distance, circling);
  };
  using ::testing::Gt;
  using ::testing::Lt;
  EXPECT_THAT(at(4), ::testing::Pair(Lt(10), Gt(0.85)));
  EXPECT_THAT(at(6), ::testing::Pair(Gt(18), Lt(0.5)));
  EXPECT_THAT(at(16), ::testing::Pair(Lt(10), Gt(0.85)));
}

/// Compares measurements, averaged over each second from `start` to `end`, with field data on wild
/// starlings (Ballerini et al. 2008, Cavagna et al. 2010).
void expect_field_statistics(Simulation& simulation, int start, int end) {
  const Model& model = simulation.model();
  const double weight = 1.0 / (end - start + 1);
  Measurements mean;
  double together = 0;
  for (int time = start; time <= end; ++time) {
    const Frame frame =
        after_steps(simulation, model.timing.steps_in(time) - simulation.state().step);
    const Measurements now = measure(frame, model, simulation.workers());
    mean.polarization += weight * now.polarization;
    mean.mean_speed += weight * now.mean_speed;
    mean.nearest_distance += weight * now.nearest_distance;
    mean.width += weight * now.width / now.thickness;
    mean.length += weight * now.length / now.thickness;
    mean.tilt += weight * now.tilt;
    together += weight * static_cast<double>(now.largest_group) / static_cast<double>(now.agents);
  }
  EXPECT_NEAR(mean.polarization, 0.96, 0.03);
  EXPECT_NEAR(mean.mean_speed, 11, 4);
  EXPECT_NEAR(mean.nearest_distance, 1.1, 0.4);
  EXPECT_NEAR(mean.width, 2.8, 0.4 * 2.8);
  EXPECT_NEAR(mean.length, 5.6, 0.4 * 5.6);
  EXPECT_LT(mean.tilt, 15);
  EXPECT_GT(together, 0.97);
}

// Always at its full size, as the falcon scatters a smaller flock.
TEST(Starlings, MeasureLikeWildOnesAndLoseAFewToTheFalcon) {
  const auto simulation = spawned(api::load_scene("murmuration"));
  const std::size_t at_first = after_steps(*simulation, 0).size();
  expect_field_statistics(*simulation, 0, static_cast<int>(simulation->model().timing.duration));
  EXPECT_THAT(at_first - after_steps(*simulation, 0).size(),
              AllOf(::testing::Gt(0), ::testing::Lt(20)));
}

TEST(Starlings, GatherIntoAWildFlockByDefaultAtEitherStep) {
  for (const double step : {1.0 / 60, 1.0 / 120}) {
    SCOPED_TRACE(step);
    Scene scene = scene_of(R"(
      world.boundary = "open"
      species = [{ name = "starling" }]
      behavior = [{ type = "murmuration" }])");
    scene.set("species.starling.count", static_cast<double>(test_size(1000, 10000)), "test");
    scene.set("time.step", step, "test");
    expect_field_statistics(*spawned(scene), 30, 120);
  }
}

TEST(Starlings, DoNotJamWhenTheyStartCrowdedInAFlatWorld) {
  const auto simulation = spawned(scene_of(R"(
    world = { boundary = "open", dimensions = 2 }
    species = [{ count = 1000 }]
    behavior = [{ type = "murmuration" }])"));
  const Frame frame = after_steps(*simulation, simulation->model().timing.steps_in(10));
  EXPECT_GT(measure(frame, simulation->model(), simulation->workers()).mean_speed, 7);
}

}  // namespace
}  // namespace shoal::core::test
