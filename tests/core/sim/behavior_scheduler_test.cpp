// Keyframes, time ranges, and the guarantee that an edit leaves earlier frames alone.
#include <fmt/core.h>

#include "core/scene/scene_reader.hpp"
#include "core/scene/scene_writer.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

SHOAL_ON_EACH_BACKEND(Scheduling);

/// The acceleration in each of some steps, under a `seek` whose weight it equals.
std::vector<float> weights(const std::string& keys, const Options& options, int steps,
                           double dt = 1) {
  const auto simulation = started(scene_of(fmt::format(R"(
    world.boundary = "open"
    time.step = {}
    species = [{{ drag = 1e6 }}]
    [[behavior]]
    type = "seek"
    target = [1e6, 0, 0]
    speed = 1e6
    max_steer = 1
    {})",
                                                       dt, keys)),
                                  {{}}, options);
  std::vector<float> found(steps);
  for (float& weight : found)
    weight = after_steps(*simulation, 1).velocity[0].x * 1e6F;  // the terminal speed is a/drag
  return found;
}

auto are(const std::vector<float>& expected) {
  return ::testing::Pointwise(::testing::FloatNear(1e-5), expected);
}

TEST_P(Scheduling, KeyframesHoldAtTheirEndsAndEaseBetween) {
  const auto eased = [](const char* rest) {
    return weights(fmt::format("weight = {{ keys = [[1, 2], [5, 10]]{} }}", rest), options(), 8);
  };
  EXPECT_THAT(eased(""), are({2, 2, 4, 6, 8, 10, 10, 10}));
  EXPECT_THAT(eased(", ease = 'smooth'"), are({2, 2, 3.25, 6, 8.75, 10, 10, 10}));
  EXPECT_THAT(eased(", ease = 'step'"), are({2, 2, 2, 2, 2, 10, 10, 10}));
  EXPECT_THAT(eased(", loop = true"), are({2, 2, 4, 6, 8, 2, 4, 6}));
}

TEST_P(Scheduling, ABehaviorActsFromItsStartUntilItsEndAndFadesWithin) {
  EXPECT_THAT(weights("start = 2\nend = 4", options(), 6), are({0, 0, 2, 2, 0, 0}));
  EXPECT_THAT(weights("start = 1\nend = 9\nfade = 4", options(), 10),
              are({0, 0, 0.5, 1, 1.5, 2, 1.5, 1, 0.5, 0}));
  // In doubles, three steps of 0.3 fall short of 0.9.
  EXPECT_THAT(weights("start = 0.9", options(), 4, 0.3), are({0, 0, 0, 2}));
}

TEST_P(Scheduling, ABehaviorFollowsItsTarget) {
  const auto simulation = started(scene_of(R"(
    time.step = 1
    species = [{ drag = 1e6 }]
    target = [{ name = "lure", position.keys = [[0, [1, 0, 0]], [2, 5, 4, 0]] }]
    behavior = [{ type = "spring", point = "lure", stiffness = 1e6 }])"),
                                  {{}}, options());
  for (const Vec3d position : {Vec3d(1, 0, 0), Vec3d(3, 2, 0), Vec3d(5, 4, 0), Vec3d(5, 4, 0)}) {
    EXPECT_TRUE(near(after_steps(*simulation, 1).position[0], position, 1e-6));
  }
}

std::vector<Frame> frames_of(const Scene& scene, double seconds) {
  const auto simulation = spawned(scene);
  std::vector<Frame> frames;
  while (frames.empty() || frames.back().time < seconds) {
    frames.push_back(at_frame(*simulation, std::ssize(frames)));
  }
  return frames;
}

bool same(const Frame& a, const Frame& b) {
  return a.position == b.position && a.velocity == b.velocity && a.orientation == b.orientation &&
         a.phase == b.phase;
}

TEST(KeyframedRun, AnEditFromFourSecondsOnLeavesEveryEarlierFrameAsItWas) {
  const auto scene_text = [](const std::string& more) {
    return R"(
      world.size = 14
      time = { step = 0.02, warmup = 0.5 }
      species = [{ name = "a", count = 400, model = "bird", min_speed = 2, max_speed = 4, smoothing = 0.1 },
                 { name = "b", count = 300, max_speed = 3 }]
      target = [{ name = "t" }]
      obstacle = [{ name = "rock", radius = 2 }]
      [[behavior]]
      type = "flock"
      radius = 1
      [[behavior]]
      type = "avoid"
      look_ahead = 2
      [[behavior]]
      type = "seek"
      target = "t"
      weight = 0.2
    )" + more;
  };
  const std::vector<Frame> plain = frames_of(scene_of(scene_text("")), 4.5);
  std::vector<Scene> edits;
  // These change which search is the costliest, and so the order in which the agents are stored.
  for (const char* added :
       {"type = 'flock'\nradius = 1.9", "type = 'life'\nradius = 5\nspecies = 'b'",
        "type = 'heading_flock'\nfade = 0.2", "type = 'flee'\ntarget = 'b'"}) {
    edits.push_back(scene_of(scene_text(fmt::format("[[behavior]]\nstart = 4\n{}", added))));
  }
  for (const char* key :
       {"behavior.flock.end=4", "behavior.flock.radius.keys=[[4, 1], [4.2, 3]]",
        "behavior.flock.view_angle={ keys = [[0, 360], [4, 360], [4.1, 90]], ease = 'smooth' }",
        "target.t.position={ keys = [[0, 0, 0, 0], [4, 5, 0, 0]], ease = 'step' }",
        "obstacle.rock.position.keys=[[4, 0, 0, 0], [5, 5, 0, 0]]",
        "obstacle.rock.radius.keys=[[4, 2], [5, 4]]"}) {
    edits.push_back(scene_of(scene_text(""), {key}));
  }
  for (const Scene& edit : edits) {
    const std::vector<Frame> frames = frames_of(edit, 4.5);
    const auto first = std::ranges::mismatch(plain, frames, same).in1;
    ASSERT_NE(first, plain.end()) << scene_to_toml(edit);
    EXPECT_GT(first->time, 4) << scene_to_toml(edit);
  }
}

TEST(Keyframes, AreRefusedWithTheirCause) {
  const auto refused = [](const std::string& line) {
    return refusal([&] {
      spawned(scene_of("[[species]]\nmax_speed = 1\n[[behavior]]\ntype = 'life'\n" + line));
    });
  };
  const auto names = [](const char* words) {
    return AllOf(HasSubstr("test.toml:5: "), HasSubstr(words));
  };
  EXPECT_THAT(refused("strength = { keys = [] }"), names("no keyframes"));
  EXPECT_THAT(refused("strength = { ease = 'step' }"), names("no keyframes"));
  EXPECT_THAT(refused("strength = { keys = [1, 2] }"), names("write [time, value]"));
  EXPECT_THAT(refused("strength = { keys = [[nan, 2]] }"), names("write [time, value]"));
  EXPECT_THAT(refused("strength = { keys = [[2, 1], [1, 1]] }"), names("in order"));
  EXPECT_THAT(refused("strength = { keys = [[1, 1]], ease = 'smoth' }"), names("\"smooth\"?"));
  EXPECT_THAT(refused("strength = { keys = [[1, 1]], eas = 'step' }"), names("\"ease\"?"));
  EXPECT_THAT(refused("strength = { keys = [[1, 1]], loop = 2 }"), names("true or false"));
  EXPECT_THAT(refused("radius = { keys = [[0, 1], [9, -1]] }"), names("cannot be -1"));
  EXPECT_THAT(refused("peak = { keys = [[0, 0.6], [9, 0.2]] }"), names("inside the core"));
  EXPECT_THAT(refused("matrix = { keys = [[0, 'zero']] }"), names("use numbers"));
  EXPECT_THAT(refused("start = { keys = [[0, 1]] }"), names("cannot be keyframed"));
  EXPECT_THAT(refused("end = 1\nstart = 2"), names("before \"start\""));
  EXPECT_THAT(refusal([] { scene_of("species = [{ radius.keys = [[0, 1]] }]"); }),
              HasSubstr("cannot be keyframed"));
}

}  // namespace
}  // namespace shoal::core::test
