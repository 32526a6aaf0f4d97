#pragma once

#include "core/sim/simulation.hpp"
#include "visual/camera.hpp"

namespace shoal::viewer {

/// The submarine's controls, each in [-1, 1].
struct SteerInput {
  double forward = 0;
  double left = 0;
  double up = 0;

  friend bool operator==(const SteerInput&, const SteerInput&) = default;
};

/// A vehicle that the user steers through a 3D scene. Agents see it as obstacles and a target to
/// flee.
class Submarine {
 public:
  /// Starts at the first free position along the camera's line of sight.
  Submarine(const Simulation& simulation, const visual::CameraPose& pose);

  /// Adds its obstacles, target and behavior at its current pose.
  void add_to(Scene& scene, const World& world) const;
  /// Moves it, sliding along obstacles and the world's walls. The simulation's scene must have the
  /// tables from `add_to`.
  void steer(Simulation& simulation, SteerInput input, double seconds);
  void stop() { speed_ = 0; }

  [[nodiscard]] const Vec3d& position() const { return position_; }
  /// A third-person camera, with the headlamp.
  [[nodiscard]] visual::CameraPose chase_camera(const Simulation& simulation) const;

 private:
  [[nodiscard]] Quaternion rotation() const { return Quaternion::from_degrees({-pitch_, yaw_, 0}); }

  double length_;
  Vec3d position_;
  double speed_ = 0;
  double yaw_ = 0;  ///< yaw and pitch are in degrees
  double pitch_ = 0;
  double camera_yaw_ = 0;
};

}  // namespace shoal::viewer
