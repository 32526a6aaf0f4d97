#pragma once

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>

#include "core/base/math/portable_math.hpp"

/// The intrinsics that laws are written with, for one agent at a time in double precision. They
/// also exist for SIMD lanes and for GLSL; see docs/internals/laws.md.
namespace shoal::core::scalar {

using real = double;
using mask = bool;
using bits = std::uint32_t;

using portable::exp;
using portable::log;

inline real abs(real x) { return std::abs(x); }
inline real floor(real x) { return std::floor(x); }
inline real sqrt(real x) { return std::sqrt(x); }
inline real inversesqrt(real x) { return 1 / std::sqrt(x); }
inline real inversesqrt_plus(real x, real addend) { return inversesqrt(x) + addend; }
inline real fma(real a, real b, real c) { return a * b + c; }
inline real min(real a, real b) { return b < a ? b : a; }
inline real max(real a, real b) { return a < b ? b : a; }
inline real select(mask condition, real yes, real no) { return condition ? yes : no; }
inline real zero_unless(mask condition, real x) { return condition ? x : 0; }
inline real to_real(bits x) { return x; }
inline bits to_bits(real x) { return static_cast<bits>(x); }
inline real from_pattern(bits x) { return std::bit_cast<float>(x); }
inline mask is_finite(real x) { return std::abs(x) <= FLT_MAX; }  // as a float
inline bool any(mask condition) { return condition; }
inline bits fetch(const std::uint32_t* words, bits index) { return words[index]; }
inline real fetch(const float* values, bits index) { return values[index]; }

#include "core/base/math/vector.inl"

/// Makes the laws' math helpers callable from setup code.
struct Algebra {
  using vec3 = Vector<3>;
#include "core/base/math/algebra.inl"
};

}  // namespace shoal::core::scalar

namespace shoal::core {

/// A position or direction in double precision. `z` is 0 in a 2D world.
using Vec3d = scalar::Vector<3>;

}  // namespace shoal::core
