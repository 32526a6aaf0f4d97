#include "core/geometry/tessellate.hpp"

#include <array>

#include "core/base/math/portable_math.hpp"

namespace shoal::core {
namespace {

using portable::cos_turns;
using portable::sin_turns;

void add_quad(std::vector<Triangle>& triangles, const std::array<Vec3d, 4>& corners) {
  for (int k = 1; k < 3; ++k) {
    triangles.push_back({to_vec3(corners[0]), to_vec3(corners[k]), to_vec3(corners[k + 1])});
  }
}

/// Revolves an outline about y. The outline lies in the xy plane, and runs counterclockwise.
std::vector<Triangle> lathe(const std::vector<Vec3d>& outline, int sides) {
  const auto at = [&](std::size_t k, int side) {
    const double turns = static_cast<double>(side % sides) / sides;
    return Vec3d(outline[k].x * sin_turns(turns), outline[k].y, outline[k].x * cos_turns(turns));
  };
  std::vector<Triangle> triangles;
  for (std::size_t k = 1; k < outline.size(); ++k) {
    for (int side = 0; side < sides; ++side) {
      add_quad(triangles, {at(k - 1, side), at(k - 1, side + 1), at(k, side + 1), at(k, side)});
    }
  }
  return triangles;
}

void add_arc(std::vector<Vec3d>& outline, const Vec3d& center, double radius, double from_turns,
             double to_turns, int steps) {
  for (int step = 0; step <= steps; ++step) {
    const double turns = from_turns + (to_turns - from_turns) * step / steps;
    outline.push_back(center + radius * Vec3d(cos_turns(turns), sin_turns(turns), 0));
  }
}

std::vector<Triangle> box_faces(const Aabb& bounds) {
  std::vector<Triangle> triangles;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const unsigned out = 1U << axis;
    const unsigned u = 1U << (axis + 1) % 3;
    const unsigned v = 1U << (axis + 2) % 3;
    const auto at = [&](unsigned index) { return bounds.corner(index); };
    add_quad(triangles, {at(0), at(v), at(u | v), at(u)});
    add_quad(triangles, {at(out), at(out | u), at(out | u | v), at(out | v)});
  }
  return triangles;
}

}  // namespace

std::vector<Triangle> tessellate(const Shape& shape, int segments) {
  if (shape.kind == SHAPE_BOX) return box_faces(shape.bounds());
  std::vector<Vec3d> outline;
  if (shape.kind == SHAPE_TORUS) {
    add_arc(outline, {shape.core, 0, 0}, shape.radius, 0, 1, segments);
    return lathe(outline, 4 * segments);
  }
  const int steps = shape.kind == SHAPE_SPHERE ? segments : segments / 2;
  add_arc(outline, {0, -shape.core, 0}, shape.radius, -0.25, 0, steps);
  add_arc(outline, {0, shape.core, 0}, shape.radius, 0, 0.25, steps);
  return lathe(outline, 4 * steps);
}

std::vector<Triangle> horizon_disc() {
  std::vector<Vec3d> outline;
  for (const double radius : {1e4, 1e3, 1e2, 1e1, 1.0, 0.0}) outline.emplace_back(radius, 0, 0);
  return lathe(outline, 8);
}

}  // namespace shoal::core
