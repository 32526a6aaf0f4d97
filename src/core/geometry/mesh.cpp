#include "core/geometry/mesh.hpp"

#include <bit>

namespace shoal::core {
namespace {

constexpr std::size_t kTrianglesPerLeaf = 4;

Triangle make_triangle(Vec3 a, Vec3 b, Vec3 c) {
  const Point normal = cross(to_point(b) - to_point(a), to_point(c) - to_point(a));
  return {a, b, c, length(normal) > 0 ? to_vec3((1 / length(normal)) * normal) : Vec3()};
}

/// On a closed surface each edge is traversed once in each direction, so an antisymmetric hash of
/// the edges sums to zero. It hashes positions, because files often duplicate vertices.
bool has_no_rim(const TriangleSoup& soup) {
  const auto hash = [&](std::uint32_t vertex, std::uint64_t mixed) {
    const Vec3 p = soup.vertices[vertex];
    for (const float part : {p.x, p.y, p.z}) {
      mixed = (mixed ^ std::bit_cast<std::uint32_t>(part + 0.0F)) * 0x9E3779B97F4A7C15U;
      mixed ^= mixed >> 29U;
    }
    return mixed;
  };
  std::uint64_t sum = 0;
  for (const auto& [a, b, c] : soup.faces) {
    for (const auto& [from, to] : {std::pair(a, b), {b, c}, {c, a}}) {
      sum += hash(to, hash(from, 1)) - hash(from, hash(to, 1));
    }
  }
  return sum == 0;
}

bool faces_inwards(const TriangleSoup& soup) {
  double volume = 0;
  for (const auto& face : soup.faces) {
    const auto corner = [&](int k) {
      return to_point(soup.vertices[face[k]]) - to_point(soup.vertices[0]);
    };
    volume += dot(corner(0), cross(corner(1), corner(2)));
  }
  return volume < 0;
}

}  // namespace

Mesh::Mesh(const TriangleSoup& soup, const Workers& workers) : is_closed_(has_no_rim(soup)) {
  std::vector<Extent> extents(soup.faces.size());
  for (std::size_t i = 0; i < extents.size(); ++i) {
    for (const std::uint32_t corner : soup.faces[i]) {
      extents[i].include(to_point(soup.vertices[corner]));
    }
  }
  Tree tree = build_tree(extents, kTrianglesPerLeaf);
  nodes_ = std::move(tree.nodes);
  const bool is_inside_out = is_closed_ && faces_inwards(soup);
  triangles_.reserve(tree.order.size());
  for (const std::uint32_t i : tree.order) {
    auto [a, b, c] = soup.faces[i];
    if (is_inside_out) std::swap(b, c);
    triangles_.push_back(make_triangle(soup.vertices[a], soup.vertices[b], soup.vertices[c]));
  }
  field_ = measure_field(nodes_, triangles_, workers);
}

MeshView Mesh::view() const {
  return {.nodes = {nodes_.data()},
          .triangles = {triangles_.data()},
          .cells = {field_.cells.data()},
          .node_count = static_cast<int>(nodes_.size()) - 1,
          .field_low = field_.low,
          .field_cells = field_.counts,
          .cell_size = field_.cell_size};
}

}  // namespace shoal::core
