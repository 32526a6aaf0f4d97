#include "render/obstacle_mesh.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>
#include <tuple>

#include "core/base/math/noise.hpp"
#include "core/geometry/spiral.hpp"

namespace shoal::render {
namespace {

Vec3 corner_of(std::span<const Triangle> triangles, std::size_t corner) {
  const Triangle& triangle = triangles[corner / 3];
  return std::array{triangle.a, triangle.b, triangle.c}[corner % 3];
}

/// The face normal at a corner, weighted by the corner's angle.
Vec3d weighted_normal(std::span<const Triangle> triangles, std::size_t corner) {
  const auto edge = [&](std::size_t k) {
    return to_vec3d(corner_of(triangles, corner - corner % 3 + (corner + k) % 3)) -
           to_vec3d(corner_of(triangles, corner));
  };
  const Vec3d normal = cross(edge(1), edge(2));
  const double size = length(normal);
  return size > 0 ? (std::atan2(size, dot(edge(1), edge(2))) / size) * normal : normal;
}

/// Assigns each corner to a smoothing group: the corners at one position whose normals are similar.
/// Returns the sum of the normals of each group.
std::vector<Vec3d> find_smoothing_groups(std::span<const Triangle> triangles, double min_cosine,
                                         std::vector<std::uint32_t>& group_of) {
  const auto position_of = [&](std::uint32_t corner) {
    const Vec3 p = corner_of(triangles, corner);
    return std::tuple(p.x, p.y, p.z);
  };
  std::vector<std::uint32_t> order(3 * triangles.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, position_of);

  std::vector<Vec3d> normals;
  group_of.resize(order.size());
  for (std::size_t k = 0, first = 0; k < order.size(); ++k) {
    if (k > 0 && position_of(order[k]) != position_of(order[k - 1])) first = normals.size();
    const Vec3d normal = weighted_normal(triangles, order[k]);
    const auto is_similar = [&](const Vec3d& sum) {
      return dot(sum, normal) >= min_cosine * length(sum) * length(normal);
    };
    const std::size_t group =
        std::find_if(normals.begin() + first, normals.end(), is_similar) - normals.begin();
    normals.resize(std::max(normals.size(), group + 1));
    normals[group] = normals[group] + normal;
    group_of[order[k]] = group;
  }
  return normals;
}

/// A coarse voxelization of a finely tessellated mesh, from its vertices.
class OccupancyGrid {
 public:
  explicit OccupancyGrid(std::span<const ObstacleMesh::Vertex> vertices)
      : cells_(kSide * kSide * kSide) {
    for (const ObstacleMesh::Vertex& vertex : vertices) bounds_.include(Vec3d(vertex.position));
    cell_size_ = std::max(max_component(bounds_.size()), 1e-30) / (kSide - 1);
    for (const ObstacleMesh::Vertex& vertex : vertices) cells_[cell_of(Vec3d(vertex.position))] = 1;
  }

  [[nodiscard]] double width() const { return cell_size_ * kSide; }

  [[nodiscard]] double relative_height(const Vec3d& point) const {
    return (point.y - bounds_.low.y) / std::max(bounds_.size().y, cell_size_);
  }

  /// Cosine-weighted ambient visibility, by marching short rays through the grid.
  [[nodiscard]] double ambient_visibility(const Vec3d& point, const Vec3d& normal,
                                          std::span<const Vec3d> directions) const {
    double visible = 0;
    double total = 0;
    for (const Vec3d& direction : directions) {
      const double weight = dot(direction, normal);
      if (weight < 0.2) continue;
      int step = 0;
      while (step < kSteps &&
             !is_filled(point + cell_size_ * (1.6 * normal + step * 1.0 * direction)))
        ++step;
      visible += weight * step * step / (kSteps * kSteps);
      total += weight;
    }
    return visible / total;
  }

 private:
  static constexpr int kSide = 56;
  static constexpr int kSteps = 10;

  [[nodiscard]] std::size_t cell_of(const Vec3d& point) const {
    const auto at = [&](int axis) { return std::lround((point - bounds_.low)[axis] / cell_size_); };
    return (at(2) * kSide + at(1)) * kSide + at(0);
  }
  [[nodiscard]] bool is_filled(const Vec3d& point) const {
    return bounds_.overlaps({point, point}) && cells_[cell_of(point)] != 0;
  }

  Aabb bounds_;
  double cell_size_ = 0;
  std::vector<std::uint8_t> cells_;
};

void bake_rock_shading(ObstacleMesh& mesh, const std::vector<Vec3d>& normals,
                       const ThreadPool& workers) {
  const OccupancyGrid occupancy(mesh.vertices);
  const std::vector<Vec3d> directions = spiral_directions(40, 360, 3);
  const RandomKey key(0, "growth");
  workers.for_each(mesh.vertices.size(), 256, [&](std::size_t k) {
    ObstacleMesh::Vertex& vertex = mesh.vertices[k];
    const Vec3d point(vertex.position);
    const double visible = occupancy.ambient_visibility(point, normals[k], directions);
    vertex.normal = pack_snorm16({to_glm(normals[k]), 0.12 + 0.88 * visible * visible});
    const auto smooth_noise = [&](double features, double shift) {
      return 0.5 + 0.5 * gradient_noise(key, (features / occupancy.width()) * point + Vec3d(shift));
    };
    vertex.rock_masks =
        packUnorm4x8(vec4(smooth_noise(11, 0.3) - 0.2 * (1 - visible), smooth_noise(9, 40.7),
                          smooth_noise(25, 80.1), occupancy.relative_height(point)));
  });
}

}  // namespace

ObstacleMesh build_obstacle_mesh(std::span<const Triangle> triangles, bool is_rock,
                                 const ThreadPool& workers) {
  ObstacleMesh mesh;
  const std::vector<Vec3d> sums =
      find_smoothing_groups(triangles, is_rock ? -0.3 : 0.77, mesh.indices);

  // Vertices are numbered in order of first use, which suits the vertex cache.
  std::vector<std::uint32_t> vertex_of(sums.size(), UINT32_MAX);
  std::vector<Vec3d> normals;
  const std::size_t patch_size = 3 * std::max<std::size_t>(512, triangles.size() / 256);
  for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
    const std::uint32_t group = mesh.indices[corner];
    if (vertex_of[group] == UINT32_MAX) {
      vertex_of[group] = mesh.vertices.size();
      const double size = length(sums[group]);
      normals.push_back(size > 0 ? (1 / size) * sums[group] : Vec3d(0, 1, 0));
      mesh.vertices.push_back(
          {to_glm(corner_of(triangles, corner)), pack_snorm16({to_glm(normals.back()), 1}), 0});
    }
    mesh.indices[corner] = vertex_of[group];

    // A mesh's triangles are in BVH order, so consecutive ones are close together.
    if (corner % patch_size == 0)
      mesh.patches.push_back({.first_index = static_cast<uint>(corner)});
    mesh.patches.back().bounds.include(to_vec3d(corner_of(triangles, corner)));
    ++mesh.patches.back().index_count;
  }
  if (is_rock) bake_rock_shading(mesh, normals, workers);
  return mesh;
}

}  // namespace shoal::render
