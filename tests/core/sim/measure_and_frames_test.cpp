#include <cmath>
#include <map>

#include "core/scene/scene_reader.hpp"
#include "core/sim/measure/measure.hpp"
#include "io/scene_file.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

Measurements measured(const std::string& world, const std::vector<Agent>& agents) {
  const auto simulation = started(scene_of("species = [{}]\n[world]\n" + world), agents);
  return measure(after_steps(*simulation, 0), simulation->model(), simulation->workers());
}

TEST(Measure, TellsAMillFromAMarch) {
  const Measurements mill = measured("", {{{3, 0, 0}, {0, 1, 0}},
                                          {{2, 1, 0}, {-2, 0, 0}},
                                          {{1, 0, 0}, {0, -3, 0}},
                                          {{2, -1, 0}, {6, 0, 0}}});
  EXPECT_NEAR(mill.polarization, 0, 1e-12);
  EXPECT_NEAR(mill.rotation, 1, 1e-12);
  EXPECT_NEAR(mill.mean_speed, 3, 1e-12);
  EXPECT_NEAR(mill.nearest_distance, std::sqrt(2), 1e-12);

  const Measurements march = measured("", {{{1, 0, 0}, {0, 0, 1}}, {{-1, 0, 0}, {0, 0, 9}}});
  EXPECT_NEAR(march.polarization, 1, 1e-12);
  EXPECT_NEAR(march.rotation, 0, 1e-12);
}

TEST(Measure, FindsAMillThatStraddlesAWrap) {
  const Measurements mill =
      measured("boundary = 'wrap'", {{{-9, 0, 0}, {0, 1, 0}}, {{9, 0, 0}, {0, -1, 0}}});
  EXPECT_NEAR(mill.rotation, 1, 1e-9);
  EXPECT_NEAR(mill.nearest_distance, 2, 1e-9);
}

TEST(Measure, IsZeroForTooFewAgents) {
  EXPECT_EQ(measured("", {}).polarization, 0);
  EXPECT_EQ(measured("", {{}}).nearest_distance, 0);
  EXPECT_EQ(measured("", std::vector<Agent>(100)).nearest_distance, 0);
}

TEST(Measure, TheNearestDistanceEqualsASearchOfAllPairs) {
  for (const char* keys : {"world.boundary=wrap", "world.boundary=open", "world.dimensions=2"}) {
    const auto simulation = spawned(scene_of(R"(
      world = { size = [30, 2, 9], center = [5, 5, 5], boundary = "wrap" }
      species = [{ count = 200 }, { count = 400, spawn = { shape = "ball", radius = 0.1 } }])",
                                             {keys}));
    const Frame frame = after_steps(*simulation, 0);
    const World& world = simulation->model().world;
    double sum = 0;
    for (const Vec3& a : frame.position) {
      double best = HUGE_VAL;
      for (const Vec3& b : frame.position) {
        if (&a != &b) best = std::min(best, length(world.minimum_image(to_vec3d(a) - to_vec3d(b))));
      }
      sum += best;
    }
    EXPECT_NEAR(measure(frame, simulation->model(), simulation->workers()).nearest_distance,
                sum / 600, 1e-9);
  }
}

std::vector<Frame> frames_of(Simulation& simulation, std::int64_t steps) {
  std::vector<Frame> frames;
  while (std::ssize(frames) <= simulation.model().timing.last_frame_by(steps)) {
    frames.push_back(at_frame(simulation, std::ssize(frames)));
  }
  simulation.run(steps - simulation.state_info().step);
  return frames;
}

SHOAL_ON_EACH_BACKEND(Frames);

TEST_P(Frames, AreInterpolatedTheShortWayAcrossAWrap) {
  const Scene scene = scene_of(R"(
    world = { size = 10, boundary = "wrap" }
    time = { step = 1, fps = 4 }
    species = [{}])");
  std::vector<float> xs;
  for (const Frame& frame : frames_of(*started(scene, {{{4.25, 0, 0}, {2, 0, 0}}}, options()), 1)) {
    xs.push_back(frame.position[0].x);
  }
  EXPECT_THAT(xs, ElementsAre(4.25, 4.75, -4.75, -4.25, -3.75));
}

TEST_P(Frames, AreTheSameAtSharedTimesAtAnyRate) {
  std::map<int, std::vector<Frame>> runs;
  for (const int fps : {24, 60, 144}) {
    Scene scene = io::read_scene(fixture("scene-v1.toml"));
    scene.set("time.fps", fps, "test");
    scene.set("species.*.count", 30, "test");
    runs[fps] = frames_of(*spawned(scene, options()), 100);
    ASSERT_EQ(runs[fps].size(), fps + 1);
  }
  for (std::size_t twelfth = 0; twelfth <= 12; ++twelfth) {
    for (const int fps : {60, 144}) {
      const Frame& frame = runs[fps][twelfth * fps / 12];
      EXPECT_EQ(frame.time, runs[24][2 * twelfth].time);
      EXPECT_EQ(frame.position, runs[24][2 * twelfth].position);
      EXPECT_EQ(frame.velocity, runs[24][2 * twelfth].velocity);
    }
  }
}

TEST_P(Frames, StartAtTheEndOfTheWarmUp) {
  const Scene scene = scene_of(R"(
    world.boundary = "open"
    time = { step = 0.5, fps = 1, warmup = 2 }
    species = [{ count = 1, spawn = { size = 0, speed = 1, direction = [1, 0, 0] } }])");
  const std::vector<Frame> frames = frames_of(*spawned(scene, options()), 3);
  ASSERT_EQ(frames.size(), 2);
  EXPECT_EQ(frames[0].time, 0);
  EXPECT_EQ(frames[0].position[0].x, 2);
  EXPECT_EQ(frames[1].position[0].x, 3);
}

}  // namespace
}  // namespace shoal::core::test
