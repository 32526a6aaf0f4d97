#pragma once

#include <cstdint>

#include "core/language/graph.hpp"

// The intrinsics that laws are written with, on nodes of a graph. Running a law's function on them
// records it, so the language's functions are the very ones that the built-in behaviors use.
namespace shoal::core::language {

// NOLINTBEGIN(google-explicit-constructor, readability-identifier-naming): these stand in for
// GLSL's float and bool.
/// A node or, with no graph, a plain number.
struct real {
  real(double number = 0) : plain(number) {}
  real(Graph& owner, NodeId id) : graph(&owner), node(id) {}

  NodeId in(Graph& owner) const { return graph != nullptr ? node : owner.literal(plain); }

  Graph* graph = nullptr;
  NodeId node = 0;
  double plain = 0;
};

struct mask {
  real value;
};
// NOLINTEND(google-explicit-constructor, readability-identifier-naming)

inline real make(Op op, real a, real b = {}, real c = {}, real d = {}) {
  for (Graph* graph : {a.graph, b.graph, c.graph, d.graph}) {
    if (graph == nullptr) continue;
    return {*graph, graph->make(op, {a.in(*graph), b.in(*graph), c.in(*graph), d.in(*graph)})};
  }
  return apply_operation(op, {a.plain, b.plain, c.plain, d.plain});
}

inline real operator+(real a, real b) { return make(Op::kAdd, a, b); }
inline real operator-(real a, real b) { return make(Op::kSubtract, a, b); }
inline real operator*(real a, real b) { return make(Op::kMultiply, a, b); }
inline real operator/(real a, real b) { return make(Op::kDivide, a, b); }
inline real operator-(real a) { return make(Op::kNegate, a); }
inline mask operator<(real a, real b) { return {make(Op::kLess, a, b)}; }
inline mask operator<=(real a, real b) { return {make(Op::kLessOrEqual, a, b)}; }
inline mask operator>(real a, real b) { return b < a; }
inline mask operator>=(real a, real b) { return b <= a; }
inline mask equal(real a, real b) { return {make(Op::kEqual, a, b)}; }
inline mask operator&&(mask a, mask b) { return {make(Op::kAnd, a.value, b.value)}; }
inline mask operator||(mask a, mask b) { return {make(Op::kOr, a.value, b.value)}; }
inline mask operator!(mask a) { return {make(Op::kNot, a.value)}; }

inline real abs(real x) { return make(Op::kAbs, x); }
inline real floor(real x) { return make(Op::kFloor, x); }
inline real sqrt(real x) { return make(Op::kSqrt, x); }
inline real exp(real x) { return make(Op::kExp, x); }
inline real min(real a, real b) { return make(Op::kMin, a, b); }
inline real max(real a, real b) { return make(Op::kMax, a, b); }
inline real fma(real a, real b, real c) { return make(Op::kMultiplyAdd, a, b, c); }
inline real select(mask condition, real yes, real no) {
  return make(Op::kSelect, condition.value, yes, no);
}
inline real zero_unless(mask condition, real x) { return select(condition, x, 0.0); }

// A graph cannot record these, so the functions that use them are never instantiated.
using bits = std::uint32_t;
real to_real(bits x);
bits to_bits(real x);
bool any(mask condition);

#include "core/base/math/vector.inl"

using Vector3 = Vector<3>;

/// In 2D, every z is zero, and is folded away.
template <int kDimensions = 3>
struct LawFunctions {
  using vec3 = Vector<kDimensions>;
#include "core/behaviors/law/common.inl"
};

}  // namespace shoal::core::language
