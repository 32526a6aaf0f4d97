#pragma once

#include <cstdint>
#include <span>

#include "core/geometry/transform.hpp"
#include "layers.hpp"

namespace shoal::visual {

/// A mesh is flat along an axis if it is thinner than this fraction of its largest dimension.
inline constexpr double kMinThickness = 1e-3;

bool is_flat_along(const Aabb& bounds, const Vec3d& axis);

/// The horizontal axis that an animal's nose points along, found from its mirror symmetry. `up` is
/// a coordinate axis.
Vec3d find_forward_axis(std::span<const Vec3> positions, std::span<const std::uint32_t> triangles,
                        const Aabb& bounds, const Vec3d& up);

}  // namespace shoal::visual
