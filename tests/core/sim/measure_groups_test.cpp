// The groups of a swarm, and the axes of the largest.
#include <fmt/core.h>

#include <algorithm>

#include "core/geometry/transform.hpp"
#include "core/model/compile/compile.hpp"
#include "core/sim/measure/groups.hpp"
#include "core/sim/measure/measure.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

Measurements measure_groups(const std::vector<Agent>& agents,
                            const std::vector<std::string>& keys) {
  const auto simulation =
      started(scene_of("world.boundary = 'open'\nspecies = [{ name = 'a' }, { name = 'b' }]", keys),
              agents);
  return measure(after_steps(*simulation, 0), simulation->model(), simulation->workers());
}

/// A solid ellipsoid whose full axes are 2 along y, 5 along z and 12 along x, before it is turned.
std::vector<Agent> ellipsoid(const Vec3d& center, const Vec3d& degrees, int dimensions = 3) {
  const Affine shape = Affine::from(center, Quaternion::from_degrees(degrees), {6, 1, 2.5});
  std::vector<Agent> agents;
  for (std::uint32_t i = 0; i < 20000; ++i)
    agents.push_back({shape(Random({1, "ball"}, i).in_ball(dimensions))});
  return agents;
}

TEST(Shape, OfAnEllipsoidIsItsAxesWhereverItLies) {
  std::vector<Agent> agents = ellipsoid({9, 10, -9}, {30, 50, 0});
  agents.push_back({{0, 0, 0}});
  for (const char* boundary : {"world.boundary=open", "world.boundary=wrap"}) {
    const Measurements found = measure_groups(agents, {boundary});
    EXPECT_EQ(found.groups, 2);
    EXPECT_EQ(found.largest_group, 20000);
    EXPECT_NEAR(found.thickness, 2, 0.03);
    EXPECT_NEAR(found.width, 5, 0.07);
    EXPECT_NEAR(found.length, 12, 0.15);
    EXPECT_NEAR(found.tilt, 30, 0.5);
  }
}

TEST(Shape, InAPlaneHasNoThickness) {
  const Measurements found = measure_groups(ellipsoid({}, {0, 0, 20}, 2), {"world.dimensions=2"});
  EXPECT_EQ(found.thickness, 0);
  EXPECT_NEAR(found.width, 2, 0.03);
  EXPECT_NEAR(found.length, 12, 0.15);
}

TEST(Shape, IsOfTheChosenSpeciesAndLink) {
  const std::vector<Agent> agents = {
      {{0, 0, 0}}, {{1, 0, 0}}, {{3, 0, 0}}, {{2, 0, 0}, {4, 0, 0}, 1}};
  EXPECT_EQ(measure_groups(agents, {"measure.link_distance=1.5"}).groups, 1);
  EXPECT_EQ(measure_groups(agents, {"measure.link_distance=1"}).groups, 4);
  const Measurements filtered =
      measure_groups(agents, {"measure.link_distance=1.5", "measure.species=a"});
  EXPECT_EQ(filtered.agents, 3);
  EXPECT_EQ(filtered.mean_speed, 0);
  EXPECT_EQ(filtered.groups, 2);
  EXPECT_EQ(filtered.largest_group, 2);
  EXPECT_EQ(measure_groups({{}, {}}, {}).groups, 1);
  EXPECT_THAT(refusal([&] { measure_groups(agents, {"measure.species=c"}); }), HasSubstr("\"c\""));
}

/// Brute-force flood fill over all pairs.
std::vector<std::size_t> group_sizes(std::vector<Vec3> left, double link, const World& world) {
  std::vector<std::size_t> sizes;
  while (!left.empty()) {
    std::vector<Vec3> group = {left.back()};
    left.pop_back();
    for (std::size_t k = 0; k < group.size(); ++k) {
      std::erase_if(left, [&](Vec3 other) {
        const bool is_linked =
            length(world.minimum_image(to_vec3d(other) - to_vec3d(group[k]))) < link;
        if (is_linked) group.push_back(other);
        return is_linked;
      });
    }
    sizes.push_back(group.size());
  }
  return sizes;
}

TEST(Groups, MatchABruteForceFloodFill) {
  for (std::uint32_t seed = 0; seed < 240; ++seed) {
    Random random({seed, "groups"}, 0);
    const int dimensions = 2 + static_cast<int>(seed % 2);
    const World world =
        compile(scene_of(fmt::format("world = {{ dimensions = {}, boundary = '{}', size = [{}, {}, "
                                     "{}], center = [3, 0, 0] }}",
                                     dimensions, seed % 3 == 0 ? "open" : "wrap",
                                     0.3 + 20 * random.uniform(), 0.3 + 20 * random.uniform(),
                                     0.3 + 5 * random.uniform())))
            .world;
    std::vector<Vec3> points(seed % 40 < 2 ? 1500 : 1 + seed);
    for (Vec3& point : points)
      point = to_vec3(world.center() + 0.4999 * world.size * random.in_cube(dimensions));
    const double link = (points.size() == 1500 ? 0.2 : 1) * (0.3 + 1.5 * random.uniform());
    const std::vector<std::size_t> sizes = group_sizes(points, link, world);
    const Groups groups = find_groups({points, dimensions, ThreadPool(1)}, link, world);
    ASSERT_EQ(groups.count, sizes.size()) << seed;
    ASSERT_EQ(groups.largest.size(), std::ranges::max(sizes)) << seed;
  }
}

TEST(Groups, OfTightClumpsTakeWorkInProportionToTheirSize) {
  const auto pairs = [](std::uint32_t count, double radius) {
    std::vector<Vec3> points;
    for (std::uint32_t i = 0; i < count; ++i) {
      points.push_back(
          to_vec3(Vec3d(1.3 * (i % 2), 0, 0) + radius * Random({1, "clump"}, i).in_ball(3)));
    }
    const Groups groups = find_groups({points, 3, ThreadPool(1)}, 1, World());
    EXPECT_EQ(groups.count, 2);
    return groups.pairs_examined;
  };
  for (const double radius : {0.0, 0.02})
    EXPECT_LT(pairs(30'000, radius), 13 * pairs(3000, radius));
}

}  // namespace
}  // namespace shoal::core::test
