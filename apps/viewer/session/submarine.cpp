#include "viewer/session/submarine.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/error.hpp"
#include "core/geometry/queries.hpp"
#include "core/scene/scene_reader.hpp"
#include "viewer/session/props.hpp"
#include "core/model/spawning/free_space.hpp"

namespace shoal::core::live {
namespace {

constexpr std::string_view kName = "submarine";
/// Distances are in submarine lengths, and speeds in lengths per second.
constexpr double kClearance = 0.5;
constexpr double kTopSpeed = 2.5;
constexpr double kDegreesPerSecond = 70;
constexpr double kSteepest = 50;

struct Part {
  const char* name;
  const char* keys;
  Point place;  ///< +z is forward
  Point degrees;
};

const std::array<Part, 5>& parts() {
  static const std::array<Part, 5> all = {
      {{"hull",
        "shape = 'capsule'\nradius = 0.17\nlength = 0.62\ncolor = '#ffc21a'",
        {},
        {90, 0, 0}},
       {"tower",
        "shape = 'capsule'\nradius = 0.075\nlength = 0.14\ncolor = '#ffc21a'",
        {0, 0.17, 0.1}},
       {"planes", "shape = 'box'\nsize = [0.5, 0.018, 0.11]\ncolor = '#d8481e'", {0, 0, -0.39}},
       {"rudder", "shape = 'box'\nsize = [0.018, 0.42, 0.11]\ncolor = '#d8481e'", {0, 0, -0.39}},
       {"screw",
        "shape = 'torus'\nradius = 0.09\nthickness = 0.035\ncolor = '#3a4048'",
        {0, 0, -0.48},
        {90, 0, 0}}}};
  return all;
}

std::string name_of(const Part& part) { return fmt::format("{}-{}", kName, part.name); }

/// All obstacles except the submarine's own. Periodic boundaries become walls.
Set set_round(const Simulation& simulation) {
  std::vector<Body> bodies;
  for (const Standing& standing : simulation.stage().obstacles_before(0)) {
    if (simulation.scene().obstacles()[standing.table].name().starts_with(kName)) continue;
    bodies.push_back({standing.shape, standing.transform, standing.transform, standing.table});
  }
  Surroundings surroundings = surroundings_of(simulation.model().world);
  if (surroundings.edges == EDGES_WRAP) surroundings.edges = EDGES_WALLS;
  return {bodies, surroundings};
}

}  // namespace

Submarine::Submarine(const Simulation& simulation, const Shot& shot)
    : length_(simulation.model().world.shortest_side() / 8),
      yaw_(std::atan2(shot.forward.x, shot.forward.z) * 180 / std::numbers::pi),
      camera_yaw_(yaw_) {
  const World& world = simulation.model().world;
  if (world.dimensions != 3) refuse(kName, "needs a 3D world; try the scene reef");
  const Set set = set_round(simulation);
  const FreeSpace space(simulation.scene(), set);
  const Point margin(length_);
  for (int tries = 0; tries < 1000; ++tries) {
    const Point along = shot.eye + ((3 + tries % 25) * length_) * shot.forward;
    position_ = min(max(along + Point(0, 0.02 * tries * length_, 0), world.low + margin),
                    world.high - margin);
    if (space.obstacle_touching(position_, length_) == nullptr) return;
  }
  refuse(kName, "has no free space to start in; turn the camera");
}

void Submarine::add_to(Scene& scene) const {
  for (const Part& part : parts()) {
    Table& table = add_prop(scene, "obstacle", name_of(part), part.keys);
    const Quaternion turn = rotation() * Quaternion::from_degrees(part.degrees);
    table.set("scale", length_, table.name());
    table.set("position", Value(position_ + length_ * rotation().turn(part.place), 3),
              table.name());
    table.set("rotation", Value::List{turn.axis.x, turn.axis.y, turn.axis.z, turn.w}, table.name());
  }
  add_prop(scene, "target", "submarine-bow", "").set("position", Value(position_, 3), "submarine");
  add_prop(scene, "behavior", "submarine",
           fmt::format(
               "type = 'flee'\ntarget = 'submarine-bow'\nradius = {}\nspeed = {}\nmax_steer = {}",
               2.2 * length_, 1.2 * kTopSpeed * length_, 10 * length_));
}

void Submarine::steer(Simulation& simulation, Helm helm, double seconds) {
  const double response = 1 - std::exp(-2.5 * seconds);
  speed_ += response * (helm.ahead * kTopSpeed * length_ - speed_);
  if (helm.ahead == 0 && std::abs(speed_) < 0.01 * length_) stop();
  yaw_ += helm.left * kDegreesPerSecond * seconds;
  pitch_ = std::clamp(pitch_ + helm.up * kDegreesPerSecond * seconds, -kSteepest, kSteepest);
  camera_yaw_ += response * (yaw_ - camera_yaw_);
  if (speed_ == 0 && helm.left == 0 && helm.up == 0) return;

  const Point way = rotation().turn({0, 0, 1});
  const Set set = set_round(simulation);
  const auto end = scalar::Queries{set.view()}.slide(
      position_, {position_ + (seconds * speed_) * way, speed_ * way}, kClearance * length_, 0,
      seconds, true);
  position_ = end.position;
  speed_ = dot(end.velocity, way);
  for (const Part& part : parts()) {
    simulation.move_obstacle(name_of(part), position_ + length_ * rotation().turn(part.place),
                             rotation() * Quaternion::from_degrees(part.degrees));
  }
  simulation.move_target("submarine-bow", position_ + (0.3 * speed_) * way);
}

Shot Submarine::chase(const Simulation& simulation) const {
  const Point way = rotation().turn({0, 0, 1});
  const Point behind =
      Quaternion::from_degrees({-0.5 * pitch_, camera_yaw_, 0}).turn({0.5, 0.95, -2.8});
  const Set set = set_round(simulation);
  scalar::Queries queries{set.view()};
  const auto path = queries.path_between(position_, position_ + length_ * behind, 0.1 * length_);
  const Point aim = position_ + (1.5 * length_) * way;
  Shot shot{.eye = queries.point_on(path, queries.sweep(path, true, SWEEP_FROZEN).time),
            .focal = 1,
            .lamp = position_ + (0.5 * length_) * way,
            .beam = (12 * length_) * (way - 0.15 * rotation().turn({0, 1, 0}))};
  shot.distance = length(aim - shot.eye);
  look_along(shot, aim - shot.eye);
  return shot;
}

}  // namespace shoal::core::live
