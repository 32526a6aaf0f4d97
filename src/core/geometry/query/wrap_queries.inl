// Wraps the collision queries as the class `Queries`, over whichever `real` is in scope. They are
// always 3D; a 2D world is the slice z = 0.

struct Queries {
  using vec3 = Vector<3>;

  CollisionWorldView world;

// As in behaviors/law/wrap_law.inl.
#if defined(__GNUC__) && !defined(__clang__)
#define const
#endif
#include "core/base/math/algebra.inl"
#include "core/geometry/query/queries.inl"
#undef const
};
