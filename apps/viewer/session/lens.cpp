#include "viewer/session/lens.hpp"

#include <algorithm>
#include <cmath>

namespace shoal::core::live {

double Lens::pixels_per_meter(const Point& point) const {
  return shot.focal * size.height / (is_flat ? 1 : dot(point - shot.eye, shot.forward));
}

std::optional<Pixel> Lens::project(const Point& point) const {
  const double scale = pixels_per_meter(point);
  if (!(scale > 0 && std::isfinite(scale))) return std::nullopt;
  return Pixel{0.5 * size.width + scale * dot(point - shot.eye, shot.right),
               0.5 * size.height - scale * dot(point - shot.eye, shot.up)};
}

Point Lens::unproject(Pixel pixel, const Point& beside) const {
  const Point aside =
      (pixel.x - 0.5 * size.width) * shot.right - (pixel.y - 0.5 * size.height) * shot.up;
  const double depth = is_flat ? 0 : dot(beside - shot.eye, shot.forward);
  return shot.eye + depth * shot.forward + (1 / pixels_per_meter(beside)) * aside;
}

void Lens::orbit(Pixel drag) {
  if (is_flat) return pan(drag);
  constexpr double kSteepest = 1.55;
  const double radians_per_pixel = 3.0 / size.height;
  const Point middle = pivot();
  const double round = std::atan2(shot.forward.x, shot.forward.z) - radians_per_pixel * drag.x;
  const double rise =
      std::clamp(std::asin(std::clamp(shot.forward.y, -1.0, 1.0)) - radians_per_pixel * drag.y,
                 -kSteepest, kSteepest);
  look_along(shot,
             {std::cos(rise) * std::sin(round), std::sin(rise), std::cos(rise) * std::cos(round)});
  shot.eye = middle - shot.distance * shot.forward;
}

void Lens::pan(Pixel drag) {
  shot.eye = shot.eye + (1 / pixels_per_meter(pivot())) * (drag.y * shot.up - drag.x * shot.right);
}

void Lens::zoom(double factor, Pixel about) {
  const double scale = factor * pixels_per_meter(pivot());
  if (scale < 1e-6 || scale > 1e8) return;
  const Point held = unproject(about, pivot());
  shot.eye = held + (1 / factor) * (shot.eye - held);
  if (is_flat) {
    shot.focal *= factor;
  } else {
    shot.distance /= factor;
  }
}

std::optional<std::uint32_t> pick(const Frame& frame, const Model& model, const Lens& lens,
                                  Pixel pixel) {
  constexpr double kSlack = 14;
  std::optional<std::uint32_t> best;
  // Ranked by the pixel's distance outside the agent's outline, then by depth.
  std::pair least(kSlack, 0.0);
  for (std::size_t i = 0; i < frame.size(); ++i) {
    const Point place = to_point(frame.position[i]);
    const std::optional<Pixel> seen = lens.project(place);
    if (!seen) continue;
    const double scale = lens.pixels_per_meter(place);
    const double body = scale * model.species[frame.species[i]].radius.low;
    const double apart = std::hypot(seen->x - pixel.x, seen->y - pixel.y);
    const std::pair miss(std::max(apart - body, 0.0), lens.is_flat ? apart : 1 / scale);
    if (miss >= least) continue;
    least = miss;
    best = frame.id[i];
  }
  return best;
}

}  // namespace shoal::core::live
