#pragma once

#include "visual/camera.hpp"

namespace shoal::visual {

/// Remembers the camera's last pose, to find how it moves while its shutter is open.
class CameraMotion {
 public:
  /// Call with every frame in order. An inexact `rate` stands in only for the motion that a first
  /// frame or a cut leaves unknown.
  void update(const CameraPose& pose, double time, const CameraRate& rate);
  /// The pose this long before the last frame.
  [[nodiscard]] CameraPose pose_before(double seconds) const;

  void save(BinaryWriter& out) const { out(now_, earlier_); }
  /// A record from before it was saved ends early.
  void restore(BinaryReader& in) {
    if (!in.at_end()) in(now_, earlier_);
  }

 private:
  struct Sample {
    CameraPose pose;
    double time = HUGE_VAL;
  };

  Sample now_;
  Sample earlier_;
};

}  // namespace shoal::visual
