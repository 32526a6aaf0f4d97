// The collision queries, against analytic distances and against Embree.
#include "core/geometry/queries.hpp"

#include <random>

#include "api/native_host.hpp"
#include "core/geometry/collision_world.hpp"
#include "core/geometry/spiral.hpp"
#include "support/embree_oracle.hpp"

namespace shoal::core::test {
namespace {

std::shared_ptr<const Mesh> mesh_of(const std::vector<Corners>& triangles) {
  TriangleSoup soup;
  for (const Corners& corners : triangles) {
    const auto first = static_cast<std::uint32_t>(soup.vertices.size());
    soup.vertices.insert(soup.vertices.end(), corners.begin(), corners.end());
    soup.faces.push_back({first, first + 1, first + 2});
  }
  return std::make_shared<Mesh>(soup, ThreadPool());
}

/// How far a sphere gets on a 20 m path along +x, with one obstacle that has these keys.
double range_past(const std::string& keys, Vec3d from, double radius) {
  const Simulation simulation(scene_of("world.boundary = 'open'\n[[obstacle]]\n" + keys), {},
                              api::native_host());
  scalar::Queries queries{simulation.animator().collision_world().view()};
  return 20 *
         queries
             .sweep(queries.path_between(from, from + Vec3d(20, 0, 0), radius), true, SWEEP_FROZEN)
             .time;
}

TEST(Sweep, StopsASphereWhereItTouchesEachShape) {
  struct Case {
    const char* keys;
    Vec3d from;
    double radius;
    double range;
  };
  const std::vector<Case> cases = {
      {"radius = 2", {-10, 1.5, 0}, 0.5, 8},  // 1.5, 2 and 2.5 make a right triangle
      {"radius = 2", {-10, 2.51, 0}, 0.5, 20},
      {"scale = [4, 1, 1]", {-10, 0.6, 0}, 0, 6.8},
      {"scale = [-1, 4, 1]\nrotation = [0, 0, 90]", {-10, 0, 0}, 0.5, 5.5},
      {"radius = 5\ncontains = true", {0, 2.4, 0}, 1, 3.2},
      {"shape = 'box'\nscale = [3, 1, 1]", {-10, 1.3, 0}, 0.5, 6.6},  // on its edge
      {"shape = 'box'\nrotation = 45", {-10, 0, 0}, 0.5, 9.5 - std::sqrt(2)},
      {"shape = 'box'\nsize = 8\ncontains = true", {1, 3, 3}, 0.5, 2.5},
      {"shape = 'capsule'\nlength = 4", {-10, 1.9, 0}, 0.5, 9},
      {"shape = 'capsule'\nlength = 4", {-10, 2.6, 0}, 0.5, 9.2},
      {"shape = 'capsule'\nlength = 8\nradius = 1\nrotation = [0, 0, 90]\ncontains = true",
       {-4, 0.3, 0},
       0.5,
       8.4},
      {"shape = 'torus'\nradius = 3\nthickness = 1", {0, 0.6, 0}, 0.5, 2.2},
      {"shape = 'torus'\nradius = 3\nthickness = 1\nrotation = [0, 0, 90]",
       {-10, 1.99, 0},
       0.5,
       20},
      {"shape = 'torus'\nradius = 3\nthickness = 5\ncontains = true", {0, 0, 3}, 0.5, 4},
      {"shape = 'plane'\nrotation = [0, 0, 30]", {-4, 0, 0}, 0.5, 3},
      {"shape = 'plane'\nsize = 2\nrotation = [0, 0, 90]", {-10, 1.3, 0}, 0.5, 9.6},
      {"shape = 'plane'\nsize = 2\nrotation = [0, 0, 90]", {-10, 1.6, 0}, 0.5, 20}};
  for (const Case& known : cases) {
    EXPECT_NEAR(range_past(known.keys, known.from, known.radius), known.range, 0.002) << known.keys;
  }
}

class RandomPaths : public ::testing::Test {
 protected:
  RandomPaths() {
    for (int k = 0; k < 60; ++k) {
      const Vec3d a = 2.0 * anywhere();
      // Some are slivers, and some have no area at all.
      const Vec3d b = a + anywhere();
      const Vec3d c = k % 3 == 0 ? a + (k % 2 == 0 ? 0.5 : 0.0) * (b - a)
                                 : b + (k % 3 == 1 ? 1e-4 : 1) * anywhere();
      triangles_.push_back({to_vec3(a), to_vec3(b), to_vec3(c)});
    }
    const Affine transform =
        Affine::from({1, -2, 3}, Quaternion::from_degrees({20, 30, 40}), {2, -0.7, 1.2});
    bodies_ = {{{.kind = SHAPE_MESH, .mesh = mesh_of(triangles_)}, transform, transform}};
    world_ = CollisionWorld(bodies_, {});
    for (Corners& corners : triangles_) {
      for (Vec3& corner : corners) corner = to_vec3(transform(to_vec3d(corner)));
    }
  }

  Vec3d anywhere() {
    std::uniform_real_distribution<float> within(-1, 1);
    return {within(random_), within(random_), within(random_)};
  }
  Vec3d nearby() { return to_vec3d(to_vec3(Vec3d(1, -2, 3) + 5.0 * anywhere())); }

  std::mt19937 random_;
  std::vector<Corners> triangles_ = ball_triangles(1.2, 40);
  std::vector<KinematicBody> bodies_;
  CollisionWorld world_;
};

TEST_F(RandomPaths, StopWhereEmbreeSaysThatTheSphereFirstTouches) {
  const EmbreeOracle judge(triangles_);
  scalar::Queries queries{world_.view()};
  int hits = 0;
  for (int k = 0; k < 3000; ++k) {
    const double radius = k % 2 == 0 ? 0 : 0.3;
    const auto path = queries.path_between(nearby(), nearby(), radius);
    if (judge.distance(to_vec3(path.from), 1) < radius + 0.01) continue;
    const auto hit = queries.sweep(path, true, SWEEP_FROZEN);
    ASSERT_GT(judge.first_hit(to_vec3(path.from), to_vec3(path.to)), hit.time);
    for (int part = 1; part <= 30; ++part) {
      ASSERT_GE(judge.distance(to_vec3(queries.point_on(path, hit.time * part / 30)), 1), radius);
    }
    if (!hit.found) continue;
    ++hits;
    ASSERT_NEAR(judge.distance(to_vec3(hit.center), 1), radius, 0.001);
  }
  EXPECT_GT(hits, 500);
}

TEST_F(RandomPaths, AreMostlyDecidedByTheDistanceFieldAndNeverWrongly) {
  scalar::Queries queries{world_.view()};
  int blocked = 0;
  int uncertain = 0;
  constexpr int kPaths = 10000;
  for (int k = 0; k < kPaths; ++k) {
    const auto path = queries.path_between(nearby(), nearby(), 0.2);
    if (queries.sweep(queries.path_between(path.from, path.from, 0.2), true, SWEEP_ANY).found)
      continue;
    const auto test = queries.quick_test(path, true);
    blocked += test.is_blocked ? 1 : 0;
    uncertain += test.is_uncertain ? 1 : 0;
    if (test.is_uncertain) continue;
    ASSERT_EQ(test.is_blocked,
              queries.sweep_mesh(0, queries.to_collider_space(0, path), true, true).found);
  }
  EXPECT_GT(blocked, kPaths / 10);
  EXPECT_LT(uncertain, kPaths / 2);
}

TEST(PointInMesh, HoldsForAMeshWithAnOpenBaseOrOverlappingParts) {
  const auto surrounds = [](const std::vector<Corners>& triangles, Vec3d point) {
    return mesh_of(triangles)->shells().around(point) != Shells::kExterior;
  };
  std::vector<Corners> box = box_triangles(Vec3d(2));
  EXPECT_TRUE(surrounds(box, {}));
  EXPECT_TRUE(surrounds(box, {0.99, -0.99, 0.5}));
  EXPECT_FALSE(surrounds(ball_triangles(1, 20), Vec3d(0.8)));

  std::vector<Corners> both = ball_triangles(1.2, 20);
  both.insert(both.end(), box.begin(), box.end());
  EXPECT_TRUE(surrounds(both, {}));

  box.erase(box.begin() + 4, box.begin() + 6);  // the base
  EXPECT_TRUE(surrounds(box, {}));
  box.erase(box.begin() + 4, box.begin() + 6);  // and the lid
  EXPECT_FALSE(surrounds(box, {}));
}

TEST(Spiral, GivesThePublishedDirections) {
  const std::vector<Vec3d> directions = spiral_directions(300, 360, 3);
  EXPECT_TRUE(near(to_vec3(directions[0]), {-0.08500, -0.07787, 0.99333}, 1e-5));
  EXPECT_TRUE(near(to_vec3(directions[149]), {-0.27840, -0.96047, 0}, 1e-5));
  EXPECT_NEAR(spiral_directions(7, 120, 3).back().z, 0.5, 1e-12);
}

TEST(Spiral, FansOutLeftAndRightInTurnIn2D) {
  const std::vector<Vec3d> directions = spiral_directions(6, 180, 2);
  const double root = std::sqrt(0.75);
  const std::vector<Vec3d> expected = {{0.5, 0, root},  {-0.5, 0, root}, {root, 0, 0.5},
                                       {-root, 0, 0.5}, {1, 0, 0},       {-1, 0, 0}};
  for (std::size_t k = 0; k < expected.size(); ++k)
    EXPECT_TRUE(near(to_vec3(directions[k]), expected[k], 1e-6));
}

}  // namespace
}  // namespace shoal::core::test
