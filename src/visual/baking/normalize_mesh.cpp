#include "visual/baking/normalize_mesh.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/geometry/transform.hpp"
#include "visual/baking/forward_axis.hpp"

namespace shoal::visual {
namespace {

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

/// As a scene spells it, such as "-x".
std::string name_of_axis(const Vec3d& axis) {
  const int index = axis.x != 0 ? 0 : (axis.y != 0 ? 1 : 2);
  return fmt::format("{}{}", axis[index] < 0 ? "-" : "", "xyz"[index]);
}

void transform_poses(AnimatedMesh& mesh, const Vec3d& center, const Affine& rotation,
                     double scale) {
  for (std::vector<AnimatedMesh::Vertex>& pose : all_poses(mesh)) {
    for (auto& [position, normal] : pose) {
      position = to_vec3(scale * rotation.transform_vector(to_vec3d(position) - center));
      normal = to_vec3(rotation.transform_vector(to_vec3d(normal)));
    }
  }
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

void remove_root_motion(AnimatedMesh::Poses& poses, const Vec3d& root_motion) {
  for (std::size_t k = 0; k < poses.size(); ++k) {
    const Vec3d travel = (static_cast<double>(k) / poses.size()) * root_motion;
    for (auto& [position, normal] : poses[k]) position = to_vec3(to_vec3d(position) - travel);
  }
}

void normalize_mesh(AnimatedMesh& mesh, const AnimatedMeshSource& source, const Vec3d& file_up) {
  const Aabb bounds = mean_bounds(mesh);
  const Vec3d up = choose_up(source, file_up);
  const Vec3d forward = source.forward
                            ? *source.forward
                            : find_forward_axis(mean_pose(mesh), mesh.lods[0], bounds, up);
  if (is_flat_along(bounds, forward)) {
    refuse(source.file.string(), "has no length from nose to tail; name another axis as forward");
  }
  const Affine rotation = Affine{{cross(up, forward), up, forward}}.inverse();
  const double scale = 1 / dot(bounds.size(), abs(forward));
  mesh.axes_summary =
      fmt::format(R"(forward = "{}" and up = "{}")", name_of_axis(forward), name_of_axis(up));
  transform_poses(mesh, bounds.center(), rotation, scale);
}

void normalize_in_place(AnimatedMesh& mesh, const Affine& import) {
  const DecomposedTransform conversion(import);
  const double size = std::max(max_component(mean_bounds(mesh).size()), 1e-20);
  mesh.own_length = size * conversion.scale.x;
  mesh.axes_summary = "the axes of its node";
  transform_poses(mesh, {}, conversion.rigid, 1 / size);
}

}  // namespace shoal::visual
