#include "core/geometry/mesh.hpp"

namespace shoal::core {
namespace {

constexpr std::size_t kTrianglesPerLeaf = 4;

Triangle make_triangle(Vec3 a, Vec3 b, Vec3 c) {
  const Vec3d normal = cross(to_vec3d(b) - to_vec3d(a), to_vec3d(c) - to_vec3d(a));
  return {a, b, c, length(normal) > 0 ? to_vec3((1 / length(normal)) * normal) : Vec3()};
}

bool faces_inwards(const TriangleSoup& soup) {
  double volume = 0;
  for (const auto& face : soup.faces) {
    const auto corner = [&](int k) {
      return to_vec3d(soup.vertices[face[k]]) - to_vec3d(soup.vertices[0]);
    };
    volume += dot(corner(0), cross(corner(1), corner(2)));
  }
  return volume < 0;
}

}  // namespace

Mesh::Mesh(const TriangleSoup& soup, const ThreadPool& workers) {
  std::vector<Aabb> boxes(soup.faces.size());
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    for (const std::uint32_t corner : soup.faces[i]) {
      boxes[i].include(to_vec3d(soup.vertices[corner]));
    }
  }
  Bvh bvh = build_bvh(boxes, kTrianglesPerLeaf);
  nodes_ = std::move(bvh.nodes);
  triangles_.reserve(bvh.order.size());
  for (const std::uint32_t i : bvh.order) {
    const auto [a, b, c] = soup.faces[i];
    triangles_.push_back(make_triangle(soup.vertices[a], soup.vertices[b], soup.vertices[c]));
  }
  shells_ = Shells(view(), workers);
  is_closed_ = shells_.are_all_closed();
  if (is_closed_ && faces_inwards(soup)) {
    for (Triangle& triangle : triangles_)
      triangle = make_triangle(triangle.a, triangle.c, triangle.b);
  }
  field_ = build_distance_field(nodes_, triangles_, workers);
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
