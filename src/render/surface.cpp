#include "render/surface.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>
#include <tuple>

#include "core/base/math/noise.hpp"
#include "core/geometry/spiral.hpp"

namespace shoal::core::render {
namespace {

Vec3 corner_of(std::span<const Triangle> triangles, std::size_t corner) {
  const Triangle& triangle = triangles[corner / 3];
  return std::array{triangle.a, triangle.b, triangle.c}[corner % 3];
}

/// The face normal at a corner, weighted by the corner's angle.
Point weighted_normal(std::span<const Triangle> triangles, std::size_t corner) {
  const auto edge = [&](std::size_t k) {
    return to_point(corner_of(triangles, corner - corner % 3 + (corner + k) % 3)) -
           to_point(corner_of(triangles, corner));
  };
  const Point normal = cross(edge(1), edge(2));
  const double size = length(normal);
  return size > 0 ? (std::atan2(size, dot(edge(1), edge(2))) / size) * normal : normal;
}

/// Assigns each corner to a smoothing group: the corners at one position whose normals are similar.
/// Returns the sum of the normals of each group.
std::vector<Point> gather_sheaves(std::span<const Triangle> triangles, double least_cosine,
                                  std::vector<std::uint32_t>& sheaf_of) {
  const auto place_of = [&](std::uint32_t corner) {
    const Vec3 p = corner_of(triangles, corner);
    return std::tuple(p.x, p.y, p.z);
  };
  std::vector<std::uint32_t> order(3 * triangles.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, place_of);

  std::vector<Point> normals;
  sheaf_of.resize(order.size());
  for (std::size_t k = 0, first = 0; k < order.size(); ++k) {
    if (k > 0 && place_of(order[k]) != place_of(order[k - 1])) first = normals.size();
    const Point normal = weighted_normal(triangles, order[k]);
    const auto is_alike = [&](const Point& sum) {
      return dot(sum, normal) >= least_cosine * length(sum) * length(normal);
    };
    const std::size_t sheaf =
        std::find_if(normals.begin() + first, normals.end(), is_alike) - normals.begin();
    normals.resize(std::max(normals.size(), sheaf + 1));
    normals[sheaf] = normals[sheaf] + normal;
    sheaf_of[order[k]] = sheaf;
  }
  return normals;
}

/// A coarse voxelization of a finely tessellated mesh, from its vertices.
class Occupancy {
 public:
  explicit Occupancy(std::span<const Surface::Vertex> vertices) : cells_(kSide * kSide * kSide) {
    for (const Surface::Vertex& vertex : vertices) extent_.include(Point(vertex.position));
    cell_ = std::max(greatest_part(extent_.size()), 1e-30) / (kSide - 1);
    for (const Surface::Vertex& vertex : vertices) cells_[cell_of(Point(vertex.position))] = 1;
  }

  [[nodiscard]] double width() const { return cell_ * kSide; }

  [[nodiscard]] double share_of_height(const Point& point) const {
    return (point.y - extent_.low.y) / std::max(extent_.size().y, cell_);
  }

  /// Cosine-weighted ambient visibility, by marching short rays through the grid.
  [[nodiscard]] double openness(const Point& point, const Point& normal,
                                std::span<const Point> directions) const {
    double open = 0;
    double whole = 0;
    for (const Point& way : directions) {
      const double weight = dot(way, normal);
      if (weight < 0.2) continue;
      int step = 0;
      while (step < kSteps && !is_filled(point + cell_ * (1.6 * normal + step * 1.0 * way))) ++step;
      open += weight * step * step / (kSteps * kSteps);
      whole += weight;
    }
    return open / whole;
  }

 private:
  static constexpr int kSide = 56;
  static constexpr int kSteps = 10;

  [[nodiscard]] std::size_t cell_of(const Point& point) const {
    const auto at = [&](int axis) { return std::lround((point - extent_.low)[axis] / cell_); };
    return (at(2) * kSide + at(1)) * kSide + at(0);
  }
  [[nodiscard]] bool is_filled(const Point& point) const {
    return extent_.overlaps({point, point}) && cells_[cell_of(point)] != 0;
  }

  Extent extent_;
  double cell_ = 0;
  std::vector<std::uint8_t> cells_;
};

void weather(Surface& surface, const std::vector<Point>& normals, const Workers& workers) {
  const Occupancy occupancy(surface.vertices);
  const std::vector<Point> directions = spiral_directions(40, 360, 3);
  const RandomKey key(0, "growth");
  workers.for_each(surface.vertices.size(), 256, [&](std::size_t k) {
    Surface::Vertex& vertex = surface.vertices[k];
    const Point point(vertex.position);
    const double open = occupancy.openness(point, normals[k], directions);
    vertex.normal = pack_signed({to_glm(normals[k]), 0.12 + 0.88 * open * open});
    const auto slow = [&](double features, double shift) {
      return 0.5 + 0.5 * noise(key, (features / occupancy.width()) * point + Point(shift));
    };
    vertex.growth = packUnorm4x8(vec4(slow(11, 0.3) - 0.2 * (1 - open), slow(9, 40.7),
                                      slow(25, 80.1), occupancy.share_of_height(point)));
  });
}

}  // namespace

Surface surface_of(std::span<const Triangle> triangles, bool is_rock, const Workers& workers) {
  Surface surface;
  const std::vector<Point> sums = gather_sheaves(triangles, is_rock ? -0.3 : 0.77, surface.indices);

  // Vertices are numbered in order of first use, which suits the vertex cache.
  std::vector<std::uint32_t> vertex_of(sums.size(), UINT32_MAX);
  std::vector<Point> normals;
  const std::size_t patch_size = 3 * std::max<std::size_t>(512, triangles.size() / 256);
  for (std::size_t corner = 0; corner < surface.indices.size(); ++corner) {
    const std::uint32_t sheaf = surface.indices[corner];
    if (vertex_of[sheaf] == UINT32_MAX) {
      vertex_of[sheaf] = surface.vertices.size();
      const double size = length(sums[sheaf]);
      normals.push_back(size > 0 ? (1 / size) * sums[sheaf] : Point(0, 1, 0));
      surface.vertices.push_back(
          {to_glm(corner_of(triangles, corner)), pack_signed({to_glm(normals.back()), 1}), 0});
    }
    surface.indices[corner] = vertex_of[sheaf];

    // A mesh's triangles are in BVH order, so consecutive ones are close together.
    if (corner % patch_size == 0)
      surface.patches.push_back({.first_index = static_cast<uint>(corner)});
    surface.patches.back().extent.include(to_point(corner_of(triangles, corner)));
    ++surface.patches.back().indices;
  }
  if (is_rock) weather(surface, normals, workers);
  return surface;
}

}  // namespace shoal::core::render
