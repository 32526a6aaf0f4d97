#include "visual/mesh/animated_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace shoal::visual {
namespace {

constexpr std::size_t kProceduralPoses = 16;
constexpr double kTurn = 2 * std::numbers::pi;

double half_span_of(const AnimatedMesh& mesh) {
  float half_span = 0;
  for (const AnimatedMesh::Vertex& vertex : mesh.poses[0])
    half_span = std::max(half_span, std::abs(vertex.position.x));
  return half_span;
}

}  // namespace

void smooth_normals(std::span<AnimatedMesh::Vertex> pose,
                    std::span<const std::uint32_t> triangles) {
  std::vector<Vec3d> sums(pose.size());
  for (std::size_t k = 0; k < triangles.size(); k += 3) {
    const auto corner = [&](std::size_t c) { return to_vec3d(pose[triangles[k + c]].position); };
    const Vec3d area = cross(corner(1) - corner(0), corner(2) - corner(0));
    for (const std::uint32_t index : triangles.subspan(k, 3)) sums[index] = sums[index] + area;
  }
  for (const std::uint32_t index : triangles) {
    const double size = length(sums[index]);
    pose[index].normal = size > 0 ? to_vec3((1 / size) * sums[index]) : Vec3{0, 1, 0};
  }
}

void fit_wings(AnimatedMesh& mesh) {
  double lateral = 0;
  double radius = 0;
  for (const auto pose : all_poses(mesh)) {
    for (const AnimatedMesh::Vertex& vertex : pose.get()) {
      const Vec3d p = to_vec3d(vertex.position);
      lateral = std::max(lateral, length(Vec3d(p.x, p.y, 0)));
      radius = std::max(radius, length(p));
    }
  }
  if (lateral <= 0.5) return;
  for (const auto pose : all_poses(mesh)) {
    for (AnimatedMesh::Vertex& vertex : pose.get())
      vertex.position = to_vec3((0.5 / radius) * to_vec3d(vertex.position));
  }
}

bool has_wings(const AnimatedMesh& mesh) { return half_span_of(mesh) > 0.6; }

/// Each wing bends more towards its tip, which lags behind its root.
void add_flapping(AnimatedMesh& mesh, double amplitude) {
  const double half_span = half_span_of(mesh);
  mesh.poses.assign(kProceduralPoses, std::vector(mesh.poses[0]));
  for (std::size_t k = 0; k < mesh.poses.size(); ++k) {
    for (auto& [position, normal] : mesh.poses[k]) {
      const double out = std::abs(position.x) / half_span;
      const double beat =
          std::cos(kTurn * (static_cast<double>(k) / kProceduralPoses - 0.15 * out));
      const double degrees = 450 * amplitude * std::min(4 * out, 0.7 + 0.3 * out) * beat;
      const Quaternion turn = Quaternion::from_degrees({0, 0, position.x < 0 ? -degrees : degrees});
      position = to_vec3(turn.rotate(to_vec3d(position)));
      normal = to_vec3(turn.rotate(to_vec3d(normal)));
    }
  }
}

/// The wavelength is one body length. The amplitude follows the quadratic that Videler and Hess
/// (1984) found for saithe: a fifth of the tail's at the nose, and smallest a quarter of the way
/// back.
void add_wiggle(AnimatedMesh& mesh, double amplitude) {
  if (mesh.poses.size() == 1) mesh.poses.assign(kProceduralPoses, std::vector(mesh.poses[0]));
  for (std::size_t k = 0; k < mesh.poses.size(); ++k) {
    const double phase = static_cast<double>(k) / static_cast<double>(mesh.poses.size());
    for (auto& [position, normal] : mesh.poses[k]) {
      const double back = 0.5 - position.z;
      const double height = amplitude * (0.2 - 0.8 * back + 1.6 * back * back);
      const double angle = kTurn * (back - phase);
      const double slope =
          amplitude * (3.2 * back - 0.8) * std::sin(angle) + height * kTurn * std::cos(angle);
      position.x += static_cast<float>(height * std::sin(angle));
      normal = to_vec3(scalar::Algebra().unit(to_vec3d(normal) + Vec3d(0, 0, slope * normal.x)));
    }
  }
}

}  // namespace shoal::visual
