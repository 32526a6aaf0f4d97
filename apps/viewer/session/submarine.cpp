#include "viewer/session/submarine.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/error.hpp"
#include "core/geometry/queries.hpp"
#include "core/model/spawning/free_space.hpp"
#include "core/scene/scene_reader.hpp"
#include "viewer/session/tool_objects.hpp"

namespace shoal::viewer {
namespace {

constexpr std::string_view kName = "submarine";
/// Distances are in submarine lengths, and speeds in lengths per second.
constexpr double kClearance = 0.5;
constexpr double kTopSpeed = 2.5;
constexpr double kDegreesPerSecond = 70;
constexpr double kMaxPitch = 50;

struct Part {
  const char* name;
  const char* keys;
  Vec3d offset;  ///< +z is forward
  Vec3d degrees;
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

std::string part_name(const Part& part) { return fmt::format("{}-{}", kName, part.name); }

/// All obstacles except the submarine's own. Periodic boundaries become walls.
CollisionWorld make_collision_world(const Simulation& simulation) {
  std::vector<KinematicBody> bodies;
  for (const ObstacleInstance& obstacle : simulation.animator().interpolated_obstacles(0)) {
    if (simulation.scene().obstacles()[obstacle.table].name().starts_with(kName)) continue;
    bodies.push_back({obstacle.shape, obstacle.transform, obstacle.transform, obstacle.table});
  }
  Domain domain = domain_of(simulation.model().world);
  if (domain.boundary == BOUNDARY_WRAP) domain.boundary = BOUNDARY_WALLS;
  return {bodies, domain};
}

}  // namespace

Submarine::Submarine(const Simulation& simulation, const visual::CameraPose& pose)
    : length_(simulation.model().world.shortest_side() / 8),
      yaw_(std::atan2(pose.forward.x, pose.forward.z) * 180 / std::numbers::pi),
      camera_yaw_(yaw_) {
  const World& world = simulation.model().world;
  if (world.dimensions != 3) refuse(kName, "needs a 3D world; try the scene reef");
  const CollisionWorld collision_world = make_collision_world(simulation);
  const FreeSpace space(simulation.scene(), collision_world);
  const Vec3d margin(length_);
  for (int tries = 0; tries < 1000; ++tries) {
    const Vec3d candidate = pose.eye + ((3 + tries % 25) * length_) * pose.forward;
    position_ = min(max(candidate + Vec3d(0, 0.02 * tries * length_, 0), world.low + margin),
                    world.high - margin);
    if (space.obstacle_touching(position_, length_) == nullptr) return;
  }
  refuse(kName, "has no free space to start in; turn the camera");
}

void Submarine::add_to(Scene& scene, const World& world) const {
  for (const Part& part : parts()) {
    Table& table = add_tool_object(scene, "obstacle", part_name(part), part.keys);
    const Quaternion orientation = rotation() * Quaternion::from_degrees(part.degrees);
    table.set("scale", length_, table.name());
    table.set("position", world.to_value(position_ + length_ * rotation().rotate(part.offset)),
              table.name());
    table.set(
        "rotation",
        Value::List{orientation.axis.x, orientation.axis.y, orientation.axis.z, orientation.w},
        table.name());
  }
  add_tool_object(scene, "target", "submarine-bow", "")
      .set("position", world.to_value(position_), "submarine");
  add_tool_object(
      scene, "behavior", "submarine",
      fmt::format(
          "type = 'flee'\ntarget = 'submarine-bow'\nradius = {}\nspeed = {}\nmax_steer = {}",
          2.2 * length_, 1.2 * kTopSpeed * length_, 10 * length_));
}

void Submarine::steer(Simulation& simulation, SteerInput input, double seconds) {
  const double response = 1 - std::exp(-2.5 * seconds);
  speed_ += response * (input.forward * kTopSpeed * length_ - speed_);
  if (input.forward == 0 && std::abs(speed_) < 0.01 * length_) stop();
  yaw_ += input.left * kDegreesPerSecond * seconds;
  pitch_ = std::clamp(pitch_ + input.up * kDegreesPerSecond * seconds, -kMaxPitch, kMaxPitch);
  camera_yaw_ += response * (yaw_ - camera_yaw_);
  if (speed_ == 0 && input.left == 0 && input.up == 0) return;

  const Vec3d forward = rotation().rotate({0, 0, 1});
  const CollisionWorld collision_world = make_collision_world(simulation);
  const auto end = scalar::Queries{collision_world.view()}.slide(
      position_, {position_ + (seconds * speed_) * forward, speed_ * forward}, kClearance * length_,
      0, seconds, true);
  position_ = end.position;
  speed_ = dot(end.velocity, forward);
  for (const Part& part : parts()) {
    simulation.move_obstacle(part_name(part), position_ + length_ * rotation().rotate(part.offset),
                             rotation() * Quaternion::from_degrees(part.degrees));
  }
  simulation.move_target("submarine-bow", position_ + (0.3 * speed_) * forward);
}

visual::CameraPose Submarine::chase_camera(const Simulation& simulation) const {
  const Vec3d forward = rotation().rotate({0, 0, 1});
  const Vec3d behind =
      Quaternion::from_degrees({-0.5 * pitch_, camera_yaw_, 0}).rotate({0.5, 0.95, -2.8});
  const CollisionWorld collision_world = make_collision_world(simulation);
  scalar::Queries queries{collision_world.view()};
  const auto path = queries.path_between(position_, position_ + length_ * behind, 0.1 * length_);
  const Vec3d look_at = position_ + (1.5 * length_) * forward;
  visual::CameraPose pose{
      .eye = queries.point_on(path, queries.sweep(path, true, SWEEP_FROZEN).time),
      .focal = 1,
      .spotlight = position_ + (0.5 * length_) * forward,
      .beam = (12 * length_) * (forward - 0.15 * rotation().rotate({0, 1, 0}))};
  pose.distance = length(look_at - pose.eye);
  visual::look_along(pose, look_at - pose.eye);
  return pose;
}

}  // namespace shoal::viewer
