#include "render/obstacle_mesh.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "core/base/math/noise.hpp"
#include "core/geometry/spiral.hpp"
#include "render/gpu_animated_mesh.hpp"
#include "visual/mesh/smoothing_groups.hpp"

namespace shoal::render {
namespace {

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
    vertex.masks =
        packUnorm4x8(vec4(smooth_noise(11, 0.3) - 0.2 * (1 - visible), smooth_noise(9, 40.7),
                          smooth_noise(25, 80.1), occupancy.relative_height(point)));
  });
}

/// `corners` has three for each triangle. Corners share a vertex only if they have the same
/// `source`, where that is given. It also returns each vertex's normal, and the first corner that
/// uses it.
struct Welded {
  Welded(std::span<const Vec3> corners, std::span<const std::uint32_t> sources, double min_cosine) {
    visual::SmoothingGroups groups(corners, min_cosine);
    const std::vector<Vec3d> group_normals = groups.normals(corners);
    mesh.indices = std::move(groups.group_of);

    // Vertices are numbered in order of first use, which suits the vertex cache.
    std::vector<std::uint32_t> vertex_of(groups.count, UINT32_MAX);
    const std::size_t patch_size = 3 * std::max<std::size_t>(512, corners.size() / 3 / 256);
    for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
      const std::uint32_t group = mesh.indices[corner];
      std::uint32_t& vertex = vertex_of[group];
      if (vertex == UINT32_MAX ||
          (!sources.empty() && sources[first_corners[vertex]] != sources[corner])) {
        vertex = mesh.vertices.size();
        first_corners.push_back(corner);
        normals.push_back(length(group_normals[group]) > 0 ? group_normals[group] : Vec3d(0, 1, 0));
        mesh.vertices.push_back(
            {to_glm(corners[corner]), pack_snorm16({to_glm(normals.back()), 1})});
      }
      mesh.indices[corner] = vertex;

      // Consecutive triangles are close together, in the order of a BVH and as a rule in a file.
      if (corner % patch_size == 0)
        mesh.patches.push_back({.first_index = static_cast<uint>(corner)});
      mesh.patches.back().bounds.include(to_vec3d(corners[corner]));
      ++mesh.patches.back().index_count;
    }
  }

  ObstacleMesh mesh;
  std::vector<Vec3d> normals;
  std::vector<std::uint32_t> first_corners;
};

constexpr double kCreaseCosine = 0.77;
constexpr double kRockCreaseCosine = 0.1;

}  // namespace

ObstacleMesh build_obstacle_mesh(std::span<const Triangle> triangles, bool is_rock,
                                 const ThreadPool& workers) {
  std::vector<Vec3> corners;
  corners.reserve(3 * triangles.size());
  for (const Triangle& triangle : triangles)
    corners.insert(corners.end(), {triangle.a, triangle.b, triangle.c});
  Welded welded(corners, {}, is_rock ? kRockCreaseCosine : kCreaseCosine);
  if (is_rock) bake_rock_shading(welded.mesh, welded.normals, workers);
  return std::move(welded.mesh);
}

ObstacleMesh build_obstacle_mesh(const visual::TexturedMesh& textured, bool faces_outward) {
  const auto& [vertices, faces] = textured.soup;
  double volume = 0;
  for (const auto& [a, b, c] : faces)
    volume += dot(to_vec3d(vertices[a]), cross(to_vec3d(vertices[b]), to_vec3d(vertices[c])));
  const std::size_t second = faces_outward && volume < 0 ? 2 : 1;
  std::vector<std::uint32_t> sources;
  for (const auto& face : faces)
    sources.insert(sources.end(), {face[0], face[second], face[3 - second]});
  std::vector<Vec3> corners;
  corners.reserve(sources.size());
  for (const std::uint32_t source : sources) corners.push_back(textured.soup.vertices[source]);

  Welded welded(corners, sources, kCreaseCosine);
  for (std::size_t k = 0; k < welded.mesh.vertices.size(); ++k) {
    const visual::AnimatedMesh::VertexAttributes& attributes =
        textured.attributes[sources[welded.first_corners[k]]];
    welded.mesh.vertices[k].masks = pack_color(to_linear(attributes.color), 1);
    welded.mesh.vertices[k].uv_layer = {attributes.u, attributes.v, attributes.texture};
  }
  return std::move(welded.mesh);
}

}  // namespace shoal::render
