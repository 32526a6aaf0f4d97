// The queries of a set, in the language of the laws. They read `set`, which is a `SetView`.
//
// Lanes walk a tree together, but each under its own mask and in one fixed order, so each gets the
// answer that it would get alone.

// Each needs those before it.
// clang-format off
#include "geometry/query/march.inl"
#include "geometry/query/shapes.inl"
#include "geometry/query/triangles.inl"
#include "geometry/query/field.inl"
#include "geometry/query/sweep.inl"
#include "geometry/query/slide.inl"
#include "geometry/query/sight.inl"
// clang-format on
