#pragma once

#include <optional>

#include "core/base/image.hpp"
#include "visual/camera.hpp"

namespace shoal::core::live {

/// From the top left of a picture.
struct Pixel {
  double x = 0;
  double y = 0;
};

/// Between a picture and the world that it shows.
struct Lens {
  Shot shot;
  ImageSize size;
  bool is_flat = false;

  /// What the shot looks at.
  [[nodiscard]] Point pivot() const {
    return is_flat ? shot.eye : shot.eye + shot.distance * shot.forward;
  }
  /// At the depth of this point.
  [[nodiscard]] double pixels_per_meter(const Point& point) const;
  /// None for a point that is behind the eye.
  [[nodiscard]] std::optional<Pixel> project(const Point& point) const;
  /// The point that shows at this pixel, and is as deep as `beside`.
  [[nodiscard]] Point unproject(Pixel pixel, const Point& beside) const;

  /// These move the shot as a drag of so many pixels would. A flat world cannot be orbited.
  void orbit(Pixel drag);
  void pan(Pixel drag);
  /// Magnifies the picture, and keeps what is at this pixel there.
  void zoom(double factor, Pixel about);
};

/// The id of the agent that shows at a pixel, or else the nearest within a few pixels.
std::optional<std::uint32_t> pick(const Frame& frame, const Model& model, const Lens& lens,
                                  Pixel pixel);

}  // namespace shoal::core::live
