#include "geometry/mesh.hpp"

namespace shoal::core {
namespace {

constexpr std::size_t kTrianglesPerLeaf = 4;

Triangle make_triangle(Vec3 a, Vec3 b, Vec3 c) {
  const Point normal = cross(to_point(b) - to_point(a), to_point(c) - to_point(a));
  return {a, b, c, length(normal) > 0 ? to_vec3((1 / length(normal)) * normal) : Vec3()};
}

}  // namespace

Mesh::Mesh(const TriangleSoup& soup, const Workers& workers) {
  std::vector<Extent> extents(soup.faces.size());
  for (std::size_t i = 0; i < extents.size(); ++i) {
    for (const std::uint32_t corner : soup.faces[i]) {
      extents[i].include(to_point(soup.vertices[corner]));
    }
  }
  Tree tree = build_tree(extents, kTrianglesPerLeaf);
  nodes_ = std::move(tree.nodes);
  triangles_.reserve(tree.order.size());
  for (const std::uint32_t i : tree.order) {
    const auto [a, b, c] = soup.faces[i];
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
