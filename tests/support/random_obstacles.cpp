#include "support/random_obstacles.hpp"

#include <fmt/core.h>

#include <random>

#include "support/embree_oracle.hpp"

namespace shoal::core::test {
namespace {

class ObstacleSceneBuilder {
 public:
  ObstacleSceneBuilder(std::uint32_t seed, const ScratchDir& folder)
      : seed_(seed), random_(seed), folder_(folder) {}

  std::string make() {
    const std::string boundary = one_of<std::string>({"walls", "open", "wrap"});
    const double body = one_of({0.0, 0.01, 0.1, 0.3});
    // To unwrap a step across a periodic boundary, it must be shorter than half the world.
    const double speed = boundary == "wrap" ? one_of({1, 20, 150}) : one_of({1, 10, 100, 5000});
    std::string toml = fmt::format(
        "world = {{ dimensions = {}, size = 12, center = {}, boundary = '{}', seed = {} }}\n"
        "time.step = 0.02\n"
        "[[species]]\ncount = 120\nradius = [{}, {}]\nmin_speed = {}\nmax_speed = {}\nbounce = {}\n"
        "[[behavior]]\ntype = 'seek'\ntarget = {}\nmax_steer = {}\n",
        dimensions_, text(center_), boundary, seed_, body / 2, body, speed * one_of({0.0, 0.5}),
        speed, one_of({0.0, 0.0, 0.5, 1.0}), text(center_ + 4.0 * random_point()), 20 * speed);
    if (seed_ % 3 == 0)
      toml += "[[behavior]]\ntype = 'avoid'\nlook_ahead = 2\nrays = 40\nweight = 2\n";
    if (boundary != "wrap" && one_of({false, true})) toml += container();
    for (int k = one_of({1, 3, 8}); k > 0; --k) toml += obstacle();
    return toml;
  }

 private:
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[random_() % choices.size()];
  }
  double uniform(double low, double high) {
    return low + (high - low) * static_cast<double>(random_()) / 0x1p32;
  }
  Vec3d random_point() { return {uniform(-1, 1), uniform(-1, 1), uniform(-1, 1)}; }
  static std::string text(const Vec3d& p) { return fmt::format("[{}, {}, {}]", p.x, p.y, p.z); }

  std::string transform_keys(const Vec3d& offset, const Vec3d& scale) {
    const Vec3d degrees = one_of({0.0, 180.0, 180.0}) * random_point();
    return fmt::format("position = {}\nrotation = {}\nscale = {}\n", text(center_ + offset),
                       dimensions_ == 2 ? fmt::format("{}", degrees.z) : text(degrees),
                       text(scale));
  }

  std::string container() {
    return fmt::format("[[obstacle]]\ncontains = true\n{}\n{}",
                       one_of<std::string>({"radius = 5", "shape = 'box'\nsize = 9",
                                            "shape = 'capsule'\nradius = 4",
                                            "shape = 'torus'\nradius = 4\nthickness = 6"}),
                       transform_keys({}, Vec3d(1) + one_of({0.0, 0.3}) * random_point()));
  }

  /// Loose triangles, a fan that makes a sharp cone, or a ball.
  std::string mesh() {
    std::vector<Corners> triangles;
    const int kind = one_of({0, 1, 2});
    if (kind == 2) triangles = ball_triangles(1.3, 24);
    Vec3d rim = random_point();
    for (int k = 0; k < 12 && kind < 2; ++k) {
      const Vec3d a = kind == 0 ? 2.0 * random_point() : Vec3d(0, 2, 0);
      const Vec3d b = kind == 0 ? a + 2.0 * random_point() : rim;
      rim = kind == 0 ? b + one_of({0.0, 1e-4, 2.0, 2.0}) * random_point() : 1.5 * random_point();
      triangles.push_back({to_vec3(a), to_vec3(b), to_vec3(rim)});
    }
    return fmt::format("file = '{}'",
                       folder_.write(fmt::format("{}.obj", meshes_++), to_obj(triangles)).string());
  }

  std::string obstacle() {
    std::string shape =
        one_of<std::string>({"radius = 1", "shape = 'box'", "shape = 'box'\nsize = [4, 0.001, 3]",
                             "shape = 'plane'\nsize = 4", "shape = 'capsule'\nradius = 0.3",
                             "shape = 'torus'\nradius = 1.5\nthickness = 0.4", "", "", ""});
    if (shape.empty()) shape = mesh();
    const Vec3d scale = Vec3d(1) + one_of({0.0, 0.6}) * random_point();
    return fmt::format("[[obstacle]]\n{}\n{}", shape,
                       transform_keys(5.0 * random_point(), Vec3d(one_of({1, -1}), 1, 1) * scale));
  }

  std::uint32_t seed_;
  std::mt19937 random_;
  const ScratchDir& folder_;
  int dimensions_ = one_of({2, 3, 3});
  Vec3d center_ = one_of({0.0, 0.0, 500.0}) * random_point();
  int meshes_ = 0;
};

}  // namespace

std::string random_obstacle_scene(std::uint32_t seed, const ScratchDir& folder) {
  return ObstacleSceneBuilder(seed, folder).make();
}

}  // namespace shoal::core::test
