// Wraps the collision queries as the class `Queries`, over whichever `real` is in scope. They are
// always 3D; a 2D world is the slice z = 0.

struct Queries {
  using vec3 = Vector<3>;

  CollisionWorldView world;

  // A sweep on the GPU may pause, and resume in a later round; see resumable.glsl. Here none does.
  static constexpr bool enters_collider() { return true; }
  static constexpr int first_mesh_node() { return 0; }
  static constexpr bool enters_mesh_node(int /*node*/) { return true; }
  static constexpr void count_sweep_work() {}

// As in behaviors/law/wrap_law.inl.
#if defined(__GNUC__) && !defined(__clang__)
#define const
#endif
#include "core/base/math/algebra.inl"
#include "core/geometry/query/queries.inl"
#undef const
};
