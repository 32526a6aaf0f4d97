#pragma once

#include "core/sim/simulation.hpp"
#include "visual/camera.hpp"

namespace shoal::core::live {

/// Each runs from -1 to 1.
struct Helm {
  double ahead = 0;
  double left = 0;
  double up = 0;

  friend bool operator==(const Helm&, const Helm&) = default;
};

/// A boat that is steered through a 3D scene. To the agents it is obstacles, and a target to flee.
class Submarine {
 public:
  /// It starts at the first free place along the shot.
  Submarine(const Simulation& simulation, const Shot& shot);

  /// Adds its tables, as it now stands.
  void add_to(Scene& scene) const;
  /// The simulation's scene has those tables. Rock and the world's box stop it.
  void steer(Simulation& simulation, Helm helm, double seconds);
  void stop() { speed_ = 0; }

  [[nodiscard]] const Point& position() const { return position_; }
  /// From behind it, with its headlamp.
  [[nodiscard]] Shot chase(const Simulation& simulation) const;

 private:
  [[nodiscard]] Quaternion rotation() const { return Quaternion::from_degrees({-pitch_, yaw_, 0}); }

  double length_;
  Point position_;
  double speed_ = 0;
  double yaw_ = 0;  ///< these two are degrees
  double pitch_ = 0;
  double camera_yaw_ = 0;
};

}  // namespace shoal::core::live
