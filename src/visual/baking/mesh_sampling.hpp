#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/geometry/collision_types.hpp"
#include "visual/mesh/animated_mesh.hpp"

namespace shoal::visual {

/// A point on a mesh.
struct MeshSample {
  Vec3d position;
  Vec3d normal;  ///< of its triangle
  std::array<std::uint32_t, 3> corners{};
  Vec3d barycentric;  ///< the weight of each corner
};

MeshSample sample_triangle(std::span<const Vec3> positions, std::span<const std::uint32_t> corners,
                           const Vec3d& barycentric);

double surface_area(std::span<const Vec3> positions, std::span<const std::uint32_t> triangles);

/// Samples spread evenly by area, independent of the tessellation. Empty if the mesh has no area.
std::vector<MeshSample> sample_by_area(std::span<const Vec3> positions,
                                       std::span<const std::uint32_t> triangles, std::size_t count);

/// The linear color of a mesh at a sample. Empty where the alpha test fails.
std::optional<Vec3d> linear_color_at(const AnimatedMesh& mesh, const MeshSample& sample);

}  // namespace shoal::visual
