#pragma once

#include <optional>

#include "core/base/image.hpp"
#include "visual/camera.hpp"

namespace shoal::visual {

/// Image coordinates, from the top left.
struct Pixel {
  double x = 0;
  double y = 0;
};

/// Maps between world space and pixels, and moves the camera by mouse. Orthographic in 2D.
struct Projection {
  visual::CameraPose pose;
  ImageSize size;
  bool is_2d = false;

  /// The point that the camera looks at and orbits.
  [[nodiscard]] Vec3d pivot() const {
    return is_2d ? pose.eye : pose.eye + pose.distance * pose.forward;
  }
  /// The image scale at the depth of `point`.
  [[nodiscard]] double pixels_per_meter(const Vec3d& point) const;
  /// Returns nothing for a point behind the eye.
  [[nodiscard]] std::optional<Pixel> project(const Vec3d& point) const;
  /// The point under `pixel` that has the same depth as `depth_point`.
  [[nodiscard]] Vec3d unproject(Pixel pixel, const Vec3d& depth_point) const;

  /// Move the camera for a mouse drag in pixels. In 2D, `orbit` pans.
  void orbit(Pixel drag);
  void pan(Pixel drag);
  /// Zooms by `factor`, keeping the point under `fixed_pixel` in place.
  void zoom(double factor, Pixel fixed_pixel);
};

/// The id of the agent under `pixel`, or else of the nearest one within a few pixels.
std::optional<std::uint32_t> pick_agent(const Frame& frame, const Model& model,
                                        const Projection& projection, Pixel pixel);

}  // namespace shoal::visual
