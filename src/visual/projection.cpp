#include "visual/projection.hpp"

#include <algorithm>
#include <cmath>

namespace shoal::visual {

double Projection::pixels_per_meter(const Vec3d& point) const {
  return pose.focal * size.height / (is_2d ? 1 : dot(point - pose.eye, pose.forward));
}

std::optional<Pixel> Projection::project(const Vec3d& point) const {
  const double scale = pixels_per_meter(point);
  if (!(scale > 0 && std::isfinite(scale))) return std::nullopt;
  return Pixel{0.5 * size.width + scale * dot(point - pose.eye, pose.right),
               0.5 * size.height - scale * dot(point - pose.eye, pose.up)};
}

Vec3d Projection::unproject(Pixel pixel, const Vec3d& depth_point) const {
  const Vec3d lateral =
      (pixel.x - 0.5 * size.width) * pose.right - (pixel.y - 0.5 * size.height) * pose.up;
  const double depth = is_2d ? 0 : dot(depth_point - pose.eye, pose.forward);
  return pose.eye + depth * pose.forward + (1 / pixels_per_meter(depth_point)) * lateral;
}

void Projection::orbit(Pixel drag) {
  if (is_2d) return pan(drag);
  constexpr double kMaxPitch = 1.55;
  const double radians_per_pixel = 3.0 / size.height;
  const Vec3d center = pivot();
  const double yaw = std::atan2(pose.forward.x, pose.forward.z) - radians_per_pixel * drag.x;
  const double pitch =
      std::clamp(std::asin(std::clamp(pose.forward.y, -1.0, 1.0)) - radians_per_pixel * drag.y,
                 -kMaxPitch, kMaxPitch);
  visual::look_along(
      pose, {std::cos(pitch) * std::sin(yaw), std::sin(pitch), std::cos(pitch) * std::cos(yaw)});
  pose.eye = center - pose.distance * pose.forward;
}

void Projection::pan(Pixel drag) {
  pose.eye = pose.eye + (1 / pixels_per_meter(pivot())) * (drag.y * pose.up - drag.x * pose.right);
}

void Projection::zoom(double factor, Pixel fixed_pixel) {
  const double scale = factor * pixels_per_meter(pivot());
  if (scale < 1e-6 || scale > 1e8) return;
  const Vec3d anchor = unproject(fixed_pixel, pivot());
  pose.eye = anchor + (1 / factor) * (pose.eye - anchor);
  if (is_2d) {
    pose.focal *= factor;
  } else {
    pose.distance /= factor;
  }
}

std::optional<std::uint32_t> pick_agent(const Frame& frame, const Model& model,
                                        const Projection& projection, Pixel pixel) {
  constexpr double kPickRadius = 14;
  std::optional<std::uint32_t> best;
  // Ranked by the pixel's distance outside the agent's outline, then by depth.
  std::pair best_score(kPickRadius, 0.0);
  for (std::size_t i = 0; i < frame.size(); ++i) {
    const Vec3d position = to_vec3d(frame.position[i]);
    const std::optional<Pixel> projected = projection.project(position);
    if (!projected) continue;
    const double scale = projection.pixels_per_meter(position);
    const double body_pixels = scale * model.species[frame.species[i]].radius.low;
    const double distance = std::hypot(projected->x - pixel.x, projected->y - pixel.y);
    const std::pair score(std::max(distance - body_pixels, 0.0),
                          projection.is_2d ? distance : 1 / scale);
    if (score >= best_score) continue;
    best_score = score;
    best = frame.id[i];
  }
  return best;
}

}  // namespace shoal::visual
