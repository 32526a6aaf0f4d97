#pragma once

// The C++ side of the collision types that are shared with GLSL.

#include <cstdint>

#include "core/base/math/scalar.hpp"
#include "shoal/vec3.hpp"

namespace shoal::core {

using packed3 = Vec3;
using word = std::uint32_t;

inline Vec3d to_vec3d(Vec3 v) { return {v.x, v.y, v.z}; }
inline Vec3 to_vec3(const Vec3d& p) {
  return {static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z)};
}

template <class Element>
struct ArrayOf {
  const Element* at;
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are the names of types.
#define ARRAY_OF(Name, Element) using Name = ArrayOf<Element>
#include "core/geometry/query/collision_types.inl"
#undef ARRAY_OF

}  // namespace shoal::core
