#include "support/random_world.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace shoal::core::test {
namespace {

class Builder {
 public:
  Builder(std::uint32_t seed, RandomWorld& world) : random_(seed), world_(world) {
    add_world();
    add_species();
    for (int n = pick({1, 1, 2, 3}); n > 0; --n) {
      (this->*pick({&Builder::add_flock, &Builder::add_life}))();
    }
    if (chance(0.3)) line("[[behavior]]\ntype = 'spring'\nspecies = [{}]", some_species().first);
    add_agents();
  }

 private:
  double uniform(double low, double high) {
    return low + (high - low) * static_cast<double>(random_()) / 0x1p32;
  }
  bool chance(double probability) { return uniform(0, 1) < probability; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[random_() % choices.size()];
  }
  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    world_.toml += fmt::format(format, std::forward<Args>(args)...) + "\n";
  }
  double radius() {
    return world_.cut_offs.distances.emplace_back(unit_ * std::exp(uniform(-1, 1)));
  }

  /// A list of names in any order, and its length.
  std::pair<std::string, int> some_species() {
    std::vector<std::string> names;
    for (int s = 0; s < species_; ++s) {
      const auto position = static_cast<std::ptrdiff_t>(random_() % (names.size() + 1));
      names.insert(names.begin() + position, fmt::format("'s{}'", s));
    }
    if (chance(0.5)) names.resize(1 + random_() % names.size());
    return {fmt::format("{}", fmt::join(names, ", ")), static_cast<int>(names.size())};
  }

  std::pair<int, int> add_behavior(const char* type) {
    const auto [actors, rows] = some_species();
    line("[[behavior]]\ntype = '{}'\nspecies = [{}]", type, actors);
    if (chance(0.6)) return {rows, rows};
    const auto [neighbors, columns] = some_species();
    line("with = [{}]", neighbors);
    return {rows, columns};
  }

  void add_world() {
    dimensions_ = pick({2, 3});
    unit_ = pick({0.05, 1.0, 1.0, 10.0});
    for (int axis = 0; axis < 3; ++axis) size_[axis] = unit_ * std::exp(uniform(0, 3));
    if (chance(0.3)) center_ = Vec3d(0.7 * size_.x, -size_.y, 0);
    line("time.step = 0.05\n[world]\ndimensions = {}", dimensions_);
    line("boundary = '{}'", pick({"wrap", "wrap", "walls", "open"}));
    line("size = [{}, {}, {}]\ncenter = [{}, {}, 0]", size_.x, size_.y, size_.z, center_.x,
         center_.y);
  }

  void add_species() {
    species_ = pick({1, 2, 3, 6, 9, 20});
    for (int s = 0; s < species_; ++s) {
      line("[[species]]\nname = 's{}'\nradius = {}", s, 0.01 * unit_);
      line("max_speed = {}", pick({"3", "5", "[2, 6]"}));
      line("min_speed = {}", pick({"0", "0", "[0.5, 1]"}));
      line("drag = {}", pick({"0", "0", "0.5", "[0, 1]"}));
      line("smoothing = {}", pick({"0", "0", "0", "0.1"}));
      line("bounce = {}", pick({"0", "0.5"}));
    }
  }

  void add_flock() {
    add_behavior("flock");
    line("radius = {}", radius());
    line("separation_radius = {}", radius());
    line("brake = {}", chance(0.3));
    if (chance(0.3)) line("speed = {}", uniform(1, 4));
    if (chance(0.5))
      line("view_angle = {}", world_.cut_offs.view_angles.emplace_back(uniform(30, 350)));
  }

  void add_life() {
    const auto [rows, columns] = add_behavior("life");
    line("strength = 10\nmatrix_seed = {}", random_());
    line("core_shape = '{}'", pick({"linear", "inverse"}));
    line("profile = '{}'", pick({"tent", "tent", "flat"}));
    const double core = pick({0.0, 0.25, 0.3, 0.5});
    line("core = {}", core);
    if (chance(0.3)) line("peak = {}", uniform(0.55, 0.9));

    const double base_radius = radius();
    std::vector<double> radii = {base_radius};
    if (chance(0.5)) {
      line("radius = {}", base_radius);
    } else {
      radii = {base_radius, radius(), 20 * base_radius};
      std::string matrix;
      for (int row = 0; row < rows; ++row) {
        matrix += "[";
        for (int column = 0; column < columns; ++column) {
          matrix += fmt::format(
              "{}, ", chance(0.06) ? radii[2] : pick({base_radius, base_radius, radii[1], 0.0}));
        }
        matrix += "], ";
      }
      line("radius = [{}]", matrix);
    }
    for (const double r : radii)
      world_.cut_offs.distances.insert(world_.cut_offs.distances.end(), {r, core * r});
  }

  Vec3d random_point() {
    Vec3d point = center_;
    for (int axis = 0; axis < dimensions_; ++axis)
      point[axis] += size_[axis] * uniform(-0.49, 0.49);
    return point;
  }

  void add_agents() {
    const std::vector<Vec3d> clumps = {random_point(), random_point(), random_point()};
    const double clumped = pick({0.0, 0.5, 0.95});
    const double tightness = pick({0.03, 0.2});
    const double skew = pick({1.0, 4.0});  // so that some species are rare, or absent
    world_.agents.resize(pick({2, 9, 40, 300, 700}));
    for (Agent& agent : world_.agents) {
      agent.position = random_point();
      if (chance(clumped)) {
        agent.position = (1 - tightness) * clumps[random_() % 3] + tightness * agent.position;
      }
      if (chance(0.02)) agent.position = world_.agents[0].position;
      if (chance(0.9)) agent.velocity = {uniform(-1, 1), uniform(-1, 1), uniform(-1, 1)};
      agent.species = static_cast<SpeciesId>(species_ * std::pow(uniform(0, 1), skew));
    }
  }

  std::mt19937 random_;
  RandomWorld& world_;
  int dimensions_ = 3;
  int species_ = 1;
  double unit_ = 1;
  Vec3d size_;
  Vec3d center_;
};

}  // namespace

RandomWorld::RandomWorld(std::uint32_t seed) { const Builder builder(seed, *this); }

}  // namespace shoal::core::test
