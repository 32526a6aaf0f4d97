// The queries of a set, in the language of the laws. They read `set`, which is a `SetView`.
//
// Lanes walk a tree together, but each under its own mask and in one fixed order, so each gets the
// answer that it would get alone.

// Each needs those before it.
// clang-format off
#include "core/geometry/query/march.inl"
#include "core/geometry/query/shapes.inl"
#include "core/geometry/query/triangles.inl"
#include "core/geometry/query/field.inl"
#include "core/geometry/query/sweep.inl"
#include "core/geometry/query/slide.inl"
#include "core/geometry/query/sight.inl"
// clang-format on
