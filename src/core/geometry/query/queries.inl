// The collision queries, in the subset common to C++ and GLSL. They read `world`, which is a
// `CollisionWorldView`.
//
// SIMD lanes traverse a BVH together, but each under its own mask and in a fixed order, so each
// gets the result that it would get alone.

// Each needs those before it.
// clang-format off
#include "core/geometry/query/advancement.inl"
#include "core/geometry/query/shapes.inl"
#include "core/geometry/query/triangles.inl"
#include "core/geometry/query/distance_field.inl"
#include "core/geometry/query/sweep.inl"
#include "core/geometry/query/slide.inl"
#include "core/geometry/query/line_of_sight.inl"
// clang-format on
