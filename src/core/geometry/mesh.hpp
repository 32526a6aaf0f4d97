#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/base/parallel.hpp"
#include "core/geometry/distance_field.hpp"
#include "core/geometry/tree.hpp"

namespace shoal::core {

/// Triangles as a file or a program gives them.
struct TriangleSoup {
  std::vector<Vec3> vertices;
  std::vector<std::array<std::uint32_t, 3>> faces;
};

inline constexpr std::size_t kMostTriangles = 100'000'000;
/// What a mesh takes at its peak, while it is built.
inline constexpr std::size_t kMeshBytesPerTriangle = 260;

/// A two-sided surface in its own space, with its tree and its distance field. It never changes.
class Mesh {
 public:
  /// `soup` has a face or more, and finite corners. Faces with no area are harmless.
  Mesh(const TriangleSoup& soup, const Workers& workers);

  [[nodiscard]] MeshView view() const;
  [[nodiscard]] Extent extent() const { return extent_of(nodes_.front()); }
  [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }
  /// Whether it has no rim, and its faces agree on which side is out. Its normals then point out.
  [[nodiscard]] bool is_closed() const { return is_closed_; }

 private:
  bool is_closed_;
  std::vector<Node> nodes_;
  std::vector<Triangle> triangles_;  ///< in the order of the leaves
  DistanceField field_;
};

}  // namespace shoal::core
