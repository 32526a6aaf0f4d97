#include "visual/baking/normalize_mesh.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/geometry/transform.hpp"
#include "visual/baking/mesh_sampling.hpp"

namespace shoal::visual {
namespace {

/// A mesh is flat along an axis if it is thinner than this fraction of its largest dimension.
constexpr double kMinThickness = 1e-3;

std::vector<Vec3> mean_pose(const AnimatedMesh& mesh) {
  std::vector<Vec3> mean(mesh.attributes.size());
  for (std::size_t i = 0; i < mean.size(); ++i) {
    Vec3d sum;
    for (const auto& pose : mesh.poses) sum = sum + to_vec3d(pose[i].position);
    mean[i] = to_vec3((1.0 / mesh.poses.size()) * sum);
  }
  return mean;
}

/// The mean of the poses' bounding boxes.
Aabb mean_bounds(const AnimatedMesh& mesh) {
  Aabb mean{Vec3d(0), Vec3d(0)};
  const double weight = 1.0 / mesh.poses.size();
  for (const std::vector<AnimatedMesh::Vertex>& pose : mesh.poses) {
    Aabb bounds;
    for (const AnimatedMesh::Vertex& vertex : pose) bounds.include(to_vec3d(vertex.position));
    mean = {add_scaled(mean.low, weight, bounds.low), add_scaled(mean.high, weight, bounds.high)};
  }
  return mean;
}

double size_along(const Aabb& bounds, const Vec3d& axis) { return dot(bounds.size(), abs(axis)); }

bool is_flat_along(const Aabb& bounds, const Vec3d& axis) {
  return size_along(bounds, axis) <= kMinThickness * max_component(bounds.size());
}

/// The mean distance from the surface to its own reflection along `axis`.
double asymmetry(const std::vector<Vec3d>& surface, const Vec3d& middle, const Vec3d& axis) {
  double sum = 0;
  for (const Vec3d& point : surface) {
    const Vec3d image = add_scaled(point, -2 * dot(point - middle, axis), axis);
    double nearest = HUGE_VAL;
    for (const Vec3d& other : surface)
      nearest = std::min(nearest, dot(other - image, other - image));
    sum += std::sqrt(nearest);
  }
  return sum / surface.size();
}

/// Most models face the front, as glTF specifies. One that is symmetric from front to back, but not
/// from left to right, stands side-on. Its nose is then at its broader end.
Vec3d guess_forward(const AnimatedMesh& mesh, const Aabb& bounds, const Vec3d& up) {
  constexpr std::size_t kSamples = 2000;
  constexpr double kAsymmetryRatio = 1.5;
  const Vec3d front = std::abs(up.z) > 0.5 ? Vec3d(0, -up.z, 0) : Vec3d(0, 0, 1);
  const Vec3d side = abs(cross(up, front));

  const std::vector<Vec3> positions = mean_pose(mesh);
  std::vector<Vec3d> surface;
  for (const MeshSample& sample : sample_by_area(positions, mesh.lods[0], kSamples))
    surface.push_back(sample.position);
  Vec3d middle;
  for (const Vec3d& point : surface) middle = add_scaled(middle, 1.0 / surface.size(), point);
  const bool is_side_on =
      is_flat_along(bounds, front) ||
      asymmetry(surface, middle, side) > kAsymmetryRatio * asymmetry(surface, middle, front);
  if (!is_side_on) return front;

  const double min_breadth = kMinThickness * max_component(bounds.size());
  double lead = 0;
  for (const Vec3d& point : surface) {
    lead +=
        (min_breadth + std::abs(dot(point - middle, front))) * dot(point - bounds.center(), side);
  }
  return lead < 0 ? -1.0 * side : side;
}

Vec3d choose_up(const AnimatedMeshSource& source, const Vec3d& file_up) {
  const Vec3d up = source.up.value_or(file_up);
  if (!source.forward || std::abs(dot(*source.forward, up)) < 0.5) return up;
  if (source.up) {
    refuse(source.file.string(), "its forward and up are along the same axis; change one of them");
  }
  return std::abs(up.y) > 0.5 ? Vec3d(0, 0, 1) : Vec3d(0, 1, 0);
}

}  // namespace

void remove_root_motion(AnimatedMesh& mesh, const Vec3d& root_motion) {
  for (std::size_t k = 0; k < mesh.poses.size(); ++k) {
    const Vec3d travel = (static_cast<double>(k) / mesh.poses.size()) * root_motion;
    for (auto& [position, normal] : mesh.poses[k]) position = to_vec3(to_vec3d(position) - travel);
  }
}

void normalize_mesh(AnimatedMesh& mesh, const AnimatedMeshSource& source, const Vec3d& file_up) {
  const Aabb bounds = mean_bounds(mesh);
  const Vec3d up = choose_up(source, file_up);
  const Vec3d forward = source.forward ? *source.forward : guess_forward(mesh, bounds, up);
  if (is_flat_along(bounds, forward)) {
    refuse(source.file.string(), "has no length from nose to tail; name another axis as forward");
  }
  const Affine rotation = Affine{{cross(up, forward), up, forward}}.inverse();
  const double scale = 1 / size_along(bounds, forward);
  for (std::vector<AnimatedMesh::Vertex>& pose : mesh.poses) {
    for (auto& [position, normal] : pose) {
      position = to_vec3(scale * rotation.transform_vector(to_vec3d(position) - bounds.center()));
      normal = to_vec3(rotation.transform_vector(to_vec3d(normal)));
    }
  }
}

}  // namespace shoal::visual
