// Wraps the law in the file SHOAL_LAW_FILE as the class template SHOAL_LAW_NAME, over whichever
// `real` is in scope. Define both, include this, and call the law's functions on an instance.

// GLSL cannot leave a parameter unnamed.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

template <int kDimensions, int kOptions = 0>
struct SHOAL_LAW_NAME {
  static constexpr int DIMENSIONS = kDimensions;
  using vec3 = Vector<kDimensions>;
  /// Its structs have the same layout as those of every other variant.
  using FirstVariant = SHOAL_LAW_NAME<kDimensions, 0>;

  static constexpr bool has_option(int option) { return (kOptions & option) != 0; }

  const Vec3* points = nullptr;
  int point_count = 0;

  /// `points[index]`, for an index that differs from agent to agent.
  vec3 point_at(bits index) const {
    const auto* parts = reinterpret_cast<const float*>(points);
    const bits first = index * bits(3U);
    return {fetch(parts, first), fetch(parts + 1, first), fetch(parts + 2, first)};
  }

// GCC keeps a const struct in memory (GCC bug 100453), which makes a pair loop three times slower.
// The GLSL build still enforces const.
#if defined(__GNUC__) && !defined(__clang__)
#define const
#endif
#include "core/behaviors/law/common.inl"
#include SHOAL_LAW_FILE
#undef const
};

#pragma GCC diagnostic pop
#undef SHOAL_LAW_NAME
#undef SHOAL_LAW_FILE
