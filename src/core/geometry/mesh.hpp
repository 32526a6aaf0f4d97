#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/base/thread_pool.hpp"
#include "core/geometry/bvh.hpp"
#include "core/geometry/distance_field.hpp"
#include "core/geometry/shells.hpp"

namespace shoal::core {

/// Indexed triangles, with no assumptions about connectivity.
struct TriangleSoup {
  std::vector<Vec3> vertices;
  std::vector<std::array<std::uint32_t, 3>> faces;
};

inline constexpr std::size_t kMaxTriangles = 100'000'000;
/// Peak memory use while a mesh is built.
inline constexpr std::size_t kMeshBytesPerTriangle = 260;

/// An immutable, two-sided collision mesh in local space, with its BVH and distance field.
class Mesh {
 public:
  /// `soup` needs at least one face, and finite vertices. Degenerate faces are allowed.
  Mesh(const TriangleSoup& soup, const ThreadPool& workers);

  // Its shells point into its arrays.
  Mesh(Mesh&&) = default;
  Mesh& operator=(Mesh&&) = default;
  ~Mesh() = default;

  [[nodiscard]] MeshView view() const;
  [[nodiscard]] const Shells& shells() const { return shells_; }
  [[nodiscard]] Aabb bounds() const { return node_bounds(nodes_.front()); }
  [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }
  /// Whether it is watertight and consistently wound. If so, its normals point outwards.
  [[nodiscard]] bool is_closed() const { return is_closed_; }

 private:
  bool is_closed_ = false;
  std::vector<BvhNode> nodes_;
  std::vector<Triangle> triangles_;  ///< in the order of the leaves
  DistanceField field_;
  Shells shells_;
};

}  // namespace shoal::core
