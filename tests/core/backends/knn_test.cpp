// The k-nearest-neighbor search, against a full sort.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/cpu/simd.hpp"
#include "support/random_world.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

struct KnnCase {
  std::string world = "boundary = 'open'";
  int dimensions = 3;
  std::size_t neighbors = 7;
  double radius = 1e6;
  double view_angle = 360;
};

/// With unlimited steering, alignment alone turns a boid to the sum of its neighbors' headings in
/// one step. The headings are random, so the sum identifies the neighbors.
Scene aligning(const KnnCase& search) {
  return scene_of(fmt::format(
      R"(
      world = {{ dimensions = {}, {} }}
      time.step = 1
      species = [{{}}]
      [[behavior]]
      type = "flock"
      neighbors = {}
      radius = {}
      view_angle = {}
      speed = 1
      max_steer = 9
      alignment = 1
      cohesion = 0
      separation = 0
      separation_radius = 0)",
      search.dimensions, search.world, search.neighbors, search.radius, search.view_angle));
}

Vec3d sum_by_full_sort(const std::vector<Agent>& agents, std::size_t i, const KnnCase& search,
                       const World& world) {
  std::vector<std::pair<double, std::size_t>> others;
  for (std::size_t j = 0; j < agents.size(); ++j) {
    const Vec3d offset = world.minimum_image(agents[j].position - agents[i].position);
    const bool is_seen = search.view_angle == 360 ||
                         dot(offset, agents[i].velocity) >=
                             length(offset) * std::cos(search.view_angle * std::numbers::pi / 360);
    if (j != i && is_seen && length(offset) < search.radius)
      others.emplace_back(dot(offset, offset), j);
  }
  std::ranges::sort(others);
  others.resize(std::min(others.size(), search.neighbors));
  Vec3d sum;
  for (const auto& [squared, j] : others) sum = sum + agents[j].velocity;
  return others.empty() ? agents[i].velocity : sum;
}

class Nearest : public OnEachBackend {
 protected:
  /// Coordinates are multiples of a power of two, so that floats and doubles agree on every tie.
  static void expect_a_full_sort(const KnnCase& search, std::uint32_t count,
                                 const std::function<Vec3d(Random&, std::uint32_t)>& position_of) {
    std::vector<Agent> agents;
    for (std::uint32_t i = 0; i < count; ++i) {
      Random random({1, "nearest"}, i);
      Vec3d at = position_of(random, i);
      for (int axis = 0; axis < 3; ++axis) {
        at[axis] = axis < search.dimensions ? std::floor(128 * at[axis]) / 128 : 0;
      }
      agents.push_back({at, random.direction(search.dimensions)});
    }
    std::vector<Options> configs = {options()};
    for (const std::string& simd : cpu::available_simd()) {
      if (GetParam() == "cpu") configs.push_back({.threads = 3, .simd = simd});
    }
    std::vector<Vec3d> sums;
    for (const Options& config : configs) {
      const auto simulation = started(aligning(search), agents, config);
      const Frame frame = after_steps(*simulation, 1);
      for (std::size_t i = 0; i < count; ++i) {
        if (i == sums.size())
          sums.push_back(sum_by_full_sort(agents, i, search, simulation->model().world));
        ASSERT_TRUE(
            near(frame.velocity[i], (1 / length(sums[i])) * sums[i], 1e-5 + 3e-5 / length(sums[i])))
            << "agent " << i << " of " << count << ", k = " << search.neighbors << " "
            << config.simd;
      }
    }
  }

  static Vec3d in_box(Random& random, std::uint32_t /*i*/) { return 4 * random.in_cube(3); }
};
INSTANTIATE_TEST_SUITE_P(, Nearest, every_backend(), backend_name);

TEST_P(Nearest, EqualAFullSortInACloud) {
  for (const int dimensions : {2, 3}) {
    for (const std::size_t k : {1, 7, 8, 40, 255}) {
      expect_a_full_sort({.dimensions = dimensions, .neighbors = k}, 700, in_box);
    }
  }
  expect_a_full_sort({}, test_size(1500, 9000), in_box);
}

TEST_P(Nearest, BreakTiesByLowestId) {
  const auto lattice = [](Random& random, std::uint32_t) {
    const Vec3d at = 3 * random.in_cube(3);
    return Vec3d(std::floor(at.x), std::floor(at.y), std::floor(at.z));
  };
  for (const std::uint32_t count : {150, 900}) {
    expect_a_full_sort({}, count, lattice);
    expect_a_full_sort({.world = "boundary = 'wrap', size = 6", .dimensions = 2}, count, lattice);
  }
  expect_a_full_sort({}, 400, [](Random&, std::uint32_t) { return Vec3d(1, 1, 1); });
  for (const std::size_t k : {1, 15, 16, 255}) {
    expect_a_full_sort({.neighbors = k}, 900, [](Random& random, std::uint32_t i) {
      return i % 9 == 0 ? random.in_cube(3) : Vec3d(i % 2, 0, 0);
    });
  }
}

TEST_P(Nearest, AreFoundInClumpsAndFromAfar) {
  expect_a_full_sort({}, 1200, [](Random& random, std::uint32_t i) {
    if (i % 200 == 0) return 12 * random.in_cube(3);
    // Some clumps have fewer than k agents.
    const std::uint32_t clump = i < 60 ? i / 3 : i % 4;
    return 6 * Random({1, "clump"}, clump).in_cube(3) + 0.1 * (1 + clump % 4) * random.in_ball(3);
  });
}

TEST_P(Nearest, AreFoundAcrossAWrapAndCountOnce) {
  for (const int dimensions : {2, 3}) {
    for (const std::uint32_t count : {5, 12, 60, 1500}) {
      expect_a_full_sort({.world = "boundary = 'wrap', size = 8", .dimensions = dimensions}, count,
                         in_box);
    }
    expect_a_full_sort(
        {.world = "boundary = 'wrap', size = [8, 0.25, 8]", .dimensions = dimensions}, 900,
        [](Random& random, std::uint32_t) { return Vec3d(4, 0.125, 4) * random.in_cube(3); });
  }
}

TEST_P(Nearest, MayBeFewerThanWereAskedFor) {
  for (const std::uint32_t count : {1, 2, 7, 8}) expect_a_full_sort({}, count, in_box);
  expect_a_full_sort({.radius = 1}, 900, in_box);
}

TEST_P(Nearest, AreChosenAmongThoseInView) {
  for (const double view_angle : {40, 270}) {
    expect_a_full_sort({.view_angle = view_angle}, 900, in_box);
    // With this size, no two agents are exactly half a box apart, and so both ahead and behind.
    expect_a_full_sort({.world = "boundary = 'wrap', size = 8.0078125", .view_angle = view_angle},
                       300, in_box);
  }
}

TEST(NearestKey, MustBeOneOrMore) {
  EXPECT_THAT(refusal([] { aligning({.neighbors = 0}); }),
              AllOf(HasSubstr("\"neighbors\" in behavior \"flock\""), HasSubstr("1 to 255")));
}

Scene with_neighbors(const RandomWorld& world, std::uint32_t seed) {
  Scene scene = scene_of(world.toml);
  const std::string first = scene.behaviors().front().name();
  scene.set((seed % 2 == 0 ? "behavior.*" : "behavior." + first) + ".neighbors",
            static_cast<int>(1 + seed % 11), "test");
  return scene;
}

SHOAL_ON_FAST_BACKENDS(NearestInRandomWorlds);
SHOAL_ON_FAST_BACKENDS(NearestSearch);

TEST_P(NearestInRandomWorlds, AgreeWithTheReference) {
  for (std::uint32_t seed = 0; seed < test_size(200, 1500, 2); ++seed) {
    const RandomWorld world(seed);
    const auto simulation = started(with_neighbors(world, seed), world.agents, options());
    ASSERT_TRUE(step_agrees(*simulation, world.cut_offs)) << "seed " << seed << "\n" << world.toml;
  }
}

TEST(KnnDeterminism, HoldsOnEachInstructionSet) {
  for (std::uint32_t seed = 0; seed < test_size(100, 1000); ++seed) {
    const RandomWorld world(seed);
    std::vector<std::uint64_t> hashes;
    for (const std::string& simd : cpu::available_simd()) {
      const auto simulation = started(with_neighbors(world, seed), world.agents, {.simd = simd});
      after_steps(*simulation, 5);
      hashes.push_back(simulation->hash());
    }
    ASSERT_THAT(hashes, ::testing::Each(hashes[0])) << "seed " << seed << "\n" << world.toml;
  }
}

TEST_P(NearestSearch, OneFarAgentAddsLittleWork) {
  const auto pairs = [](const Vec3d& last) {
    std::vector<Agent> agents;
    for (std::uint32_t i = 0; i < 20000; ++i)
      agents.push_back({Random({1, "cloud"}, i).in_cube(3)});
    agents.push_back({last});
    const auto simulation = started(aligning({.radius = 1e9}), agents, options());
    simulation->step();
    return simulation->backend().pairs_examined();
  };
  EXPECT_LT(pairs({1e6, 0, 1e6}), pairs({}) * 6 / 5);
  EXPECT_LT(pairs({}), 20000 * 600);
}

TEST_P(NearestSearch, AmongManyTightClumpsTakesLittleWork) {
  std::vector<Agent> agents;
  for (std::uint32_t i = 0; i < 20000; ++i) {
    agents.push_back({1000 * Random({1, "clump"}, i % 20).in_cube(3) +
                      0.05 * Random({1, "agent"}, i).in_cube(3)});
  }
  const auto simulation = started(aligning({}), agents, options());
  simulation->step();
  EXPECT_LT(simulation->backend().pairs_examined(), 20000 * 500);  // half of a clump
}

TEST_P(NearestSearch, AmongAgentsAtOnePointTakesLittleWork) {
  const auto simulation = started(aligning({}), std::vector<Agent>(20000), options());
  simulation->step();
  EXPECT_LT(simulation->backend().pairs_examined(), 20000 * 100);
}

TEST_P(NearestSearch, ForPreyTakesLittleWorkAtAnyRadius) {
  for (const char* radius : {"2", "9", "19", "21"}) {
    const auto simulation = spawned(scene_of(R"(
        world.size = 40
        species = [{ name = "hawk", count = 10000, max_speed = 4 }, { name = "dove", count = 10000 }]
        behavior = [{ type = "seek", species = "hawk", target = "dove" }])",
                                             {std::string("behavior.seek.radius=") + radius}),
                                    options());
    simulation->step();
    EXPECT_LT(simulation->backend().pairs_examined(), 10000 * 600) << radius;
  }
}

}  // namespace
}  // namespace shoal::core::test
