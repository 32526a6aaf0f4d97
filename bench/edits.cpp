// Times a scene that is edited through the library at every step, against the same scene unedited.
// Takes agent and round counts, and prints both times per step, one round per line.
#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <deque>
#include <random>
#include <shoal/shoal.hpp>

namespace {

constexpr int kObstacles = 50;
constexpr std::size_t kTurnover = 100;

/// `bench-flock-3d` at its own density, within walls, with `avoid` and with 50 obstacles.
class Game {
 public:
  explicit Game(int agents)
      : side_(24.08F * std::cbrt(static_cast<float>(agents) / 1e5F)),
        simulation_(scene(agents), {.threads = 1}) {
    ids_.assign(simulation_.ids().begin(), simulation_.ids().end());
  }

  /// Moves each obstacle around a small circle, and replaces the oldest agents.
  void edit() {
    const auto angle = static_cast<float>(simulation_.time());
    for (int k = 0; k < kObstacles; ++k) {
      const shoal::Vec3 home = homes_[k];
      simulation_.move_obstacle(
          names_[k],
          {home.x + 0.5F * std::sin(angle), home.y, home.z + 0.5F * (1 - std::cos(angle))},
          shoal::Quat{0, std::sin(angle / 2), 0, std::cos(angle / 2)});
    }
    simulation_.remove(std::vector(ids_.begin(), ids_.begin() + kTurnover));
    ids_.erase(ids_.begin(), ids_.begin() + kTurnover);
    for (const std::uint32_t id : simulation_.spawn("boid", kTurnover)) ids_.push_back(id);
  }

  double timed_step(bool edited) {
    const auto start = std::chrono::steady_clock::now();
    if (edited) edit();
    simulation_.step();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

 private:
  shoal::Scene scene(int agents) {
    std::string toml = fmt::format(
        "world.size = {}\ntime.step = 0.0125\n"
        "species = [{{ name = 'boid', count = {}, min_speed = 2, max_speed = 3.2 }}]\n"
        "behavior = [{{ type = 'flock', radius = 1, separation_radius = 0.4, max_steer = 3.2 }},"
        " {{ type = 'avoid', look_ahead = 1 }}]\n",
        side_, agents);
    std::minstd_rand random;
    const auto random_coordinate = [&] {
      return std::uniform_real_distribution(-0.4F, 0.4F)(random) * side_;
    };
    for (int k = 0; k < kObstacles; ++k) {
      names_.push_back(fmt::format("rock{}", k));
      homes_.push_back({random_coordinate(), random_coordinate(), random_coordinate()});
      toml += fmt::format(
          "[[obstacle]]\nname = '{}'\nshape = '{}'\nposition = [{}, {}, {}]\nscale = {}\n",
          names_[k], k % 2 == 0 ? "sphere" : "box", homes_[k].x, homes_[k].y, homes_[k].z,
          side_ / 40);
    }
    return shoal::Scene::parse(toml);
  }

  float side_;
  std::vector<std::string> names_;
  std::vector<shoal::Vec3> homes_;
  shoal::Simulation simulation_;
  std::deque<std::uint32_t> ids_;
};

}  // namespace

int main(int count, char** arguments) try {
  if (count != 3) throw shoal::InputError("usage: shoal_bench_edits AGENTS ROUNDS");
  constexpr int kSteps = 20;
  for (int round = 0; round < std::stoi(arguments[2]); ++round) {
    // Restart each round, as respawned agents would gradually make the edited flock sparser.
    Game baseline(std::stoi(arguments[1]));
    Game edited(std::stoi(arguments[1]));
    baseline.timed_step(false);
    edited.timed_step(true);
    double baseline_seconds = 0;
    double edited_seconds = 0;
    for (int step = 0; step < kSteps; ++step) {
      baseline_seconds += baseline.timed_step(false);
      edited_seconds += edited.timed_step(true);
    }
    fmt::print("{} {}\n", baseline_seconds / kSteps, edited_seconds / kSteps);
  }
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
  return 1;
}
