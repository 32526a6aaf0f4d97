#include "visual/baking/held_poses.hpp"

#include <algorithm>

#include "core/geometry/collision_types.hpp"

namespace shoal::visual {
namespace {

using HeldPose = std::vector<AnimatedMesh::Vertex>;

const HeldPose& most_average_pose(const AnimatedMesh::Poses& poses) {
  std::vector<Vec3d> mean(poses[0].size());
  for (const HeldPose& pose : poses) {
    for (std::size_t i = 0; i < mean.size(); ++i)
      mean[i] =
          add_scaled(mean[i], 1.0 / static_cast<double>(poses.size()), to_vec3d(pose[i].position));
  }
  return *std::ranges::min_element(poses, {}, [&](const HeldPose& pose) {
    double error = 0;
    for (std::size_t i = 0; i < mean.size(); ++i)
      error += length(to_vec3d(pose[i].position) - mean[i]);
    return error;
  });
}

/// The middle of the wing at each distance from the midplane, so that a fold can straighten it.
class WingSpar {
 public:
  WingSpar(const HeldPose& pose, double half_span) : half_span_(half_span) {
    std::array<Aabb, kStations> sections;
    for (const AnimatedMesh::Vertex& vertex : pose) {
      const auto station =
          static_cast<std::size_t>(std::abs(vertex.position.x) / half_span * kStations);
      sections[std::min(station, kStations - 1)].include(to_vec3d(vertex.position));
    }
    // The innermost station is the body, and a coarse mesh may leave others empty.
    for (std::size_t k = kStations; k-- > 0;) {
      const bool is_known = k > 0 && sections[k].size().x >= 0;
      middles_[k] = is_known ? sections[k].center() : middles_[std::min(k + 1, kStations - 1)];
    }
  }

  [[nodiscard]] Vec3d at(double x) const {
    const double place = std::clamp(x / half_span_ * kStations - 0.5, 0.0, kStations - 1.001);
    const auto k = static_cast<std::size_t>(place);
    return middles_[k] + (place - static_cast<double>(k)) * (middles_[k + 1] - middles_[k]);
  }

 private:
  static constexpr std::size_t kStations = 6;

  double half_span_;
  std::array<Vec3d, kStations> middles_{};
};

}  // namespace

const HeldPose& widest_pose(const AnimatedMesh::Poses& poses) {
  return *std::ranges::max_element(poses, {}, [](const HeldPose& pose) {
    double spread = 0;
    for (const auto& [position, normal] : pose) spread += position.x * position.x;
    return spread;
  });
}

HeldPose resting_pose(const AnimatedMesh& mesh) {
  constexpr double kShortestWing = 0.3;
  HeldPose pose = widest_pose(mesh.poses);
  double half_span = 0;
  for (const AnimatedMesh::Vertex& vertex : pose)
    half_span = std::max<double>(half_span, std::abs(vertex.position.x));
  if (half_span < kShortestWing) return most_average_pose(mesh.poses);

  const WingSpar spar(pose, half_span);
  const double flank = 0.11 * half_span;
  const Vec3d shoulder = spar.at(flank);
  for (auto& [position, normal] : pose) {
    const Vec3d spread = to_vec3d(position);
    const double side = spread.x < 0 ? -1 : 1;
    const double out = (side * spread.x - flank) / half_span;
    if (out <= 0) continue;
    // The span turns to the tail, and the chord closes like a fan and hangs down the flank.
    const Vec3d section = spread - spar.at(side * spread.x);
    const Vec3d folded(side * (flank * (1.15 - 0.8 * out) + 0.25 * section.y),
                       shoulder.y - 0.3 * flank - 0.4 * section.z * (1 - 0.5 * out),
                       shoulder.z + 0.5 * section.z * (1 - out) - 0.5 * half_span * out);
    const double weight = scalar::Algebra().cubic_ease(std::min(out / 0.08, 1.0));
    const Vec3d turned(side * normal.y, -normal.z, -side * normal.x);
    position = to_vec3(spread + weight * (folded - spread));
    normal =
        to_vec3(scalar::Algebra().unit(to_vec3d(normal) + weight * (turned - to_vec3d(normal))));
  }
  return pose;
}

}  // namespace shoal::visual
