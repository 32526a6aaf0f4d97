#pragma once

#include <optional>

#include "core/base/image.hpp"
#include "visual/camera.hpp"

namespace shoal::core::live {

/// Image coordinates, from the top left.
struct Pixel {
  double x = 0;
  double y = 0;
};

/// Maps between world space and pixels, and moves the camera by mouse. Orthographic in 2D.
struct Lens {
  Shot shot;
  ImageSize size;
  bool is_flat = false;

  /// The point that the camera looks at and orbits.
  [[nodiscard]] Point pivot() const {
    return is_flat ? shot.eye : shot.eye + shot.distance * shot.forward;
  }
  /// The image scale at the depth of `point`.
  [[nodiscard]] double pixels_per_meter(const Point& point) const;
  /// Returns nothing for a point behind the eye.
  [[nodiscard]] std::optional<Pixel> project(const Point& point) const;
  /// The point under `pixel` that has the same depth as `depth_point`.
  [[nodiscard]] Point unproject(Pixel pixel, const Point& beside) const;

  /// Move the camera for a mouse drag in pixels. In 2D, `orbit` pans.
  void orbit(Pixel drag);
  void pan(Pixel drag);
  /// Zooms by `factor`, keeping the point under `fixed_pixel` in place.
  void zoom(double factor, Pixel about);
};

/// The id of the agent under `pixel`, or else of the nearest one within a few pixels.
std::optional<std::uint32_t> pick(const Frame& frame, const Model& model, const Lens& lens,
                                  Pixel pixel);

}  // namespace shoal::core::live
