#include "visual/isosurface/mesher.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/memory.hpp"
#include "visual/isosurface/field.hpp"

namespace shoal::core {
namespace {

using skin::Field;
using skin::Grid;

/// In voxels. A vertex that went further could pass its neighbor.
constexpr double kLongestMove = 0.5;

Field field_of(const Frame& frame, const Scene& scene, const Model& model, const SkinPlan& plan,
               const Grid& grid) {
  const Table& table = scene.surfaces()[plan.table];
  if (!skin::can_contour()) {
    table.reject(keys_of<SurfaceKeys>().enabled,
                 "is true, and this build makes no surfaces; build Shoal with -DSHOAL_SURFACES=ON");
  }
  const auto require = [&](double bytes) {
    const Key key = keys_of<SurfaceKeys>().voxel_size;
    require_memory(bytes, table.remark(key, fmt::format("is {:.3g} m", plan.voxel_size)),
                   "even a part of its grid", "raise it");
  };
  return {skin::balls_of(frame, model, plan, grid, table), grid.box, require};
}

/// Puts a place on each face of the box that its cell lies across. Returns the way out there.
Point snap_to_cut(Point& place, const Extent& box) {
  Point outward;
  for (int axis = 0; axis < 3; ++axis) {
    const double cell = std::floor(place[axis]);
    if (cell > box.low[axis] && cell + 1 < box.high[axis]) continue;
    outward[axis] = cell <= box.low[axis] ? -1 : 1;
    place[axis] = outward[axis] < 0 ? box.low[axis] : box.high[axis];
  }
  return outward;
}

/// The contour's points are means of chords, and so lie within a rounded skin. A step of Newton's
/// method takes each out to it. On a cut, only those at the rim move, and they stay in its plane.
Skin::Vertex vertex_near(Vec3 point, const Field& field, const Grid& grid) {
  Point place = to_point(point);
  const Point outward = snap_to_cut(place, grid.box);
  const bool is_cut = length(outward) > 0;
  const Field::Probe probe = field.probe(to_vec3(place));
  const Point slope = probe.slope * (Point(1) - abs(outward));
  const double steepness = length(slope);

  Point normal = is_cut ? (1 / length(outward)) * outward : Point(0, 1, 0);
  if (steepness > 0) {
    const Point uphill = (1 / steepness) * slope;
    const double depth = -probe.level / steepness;
    if (!is_cut || depth < kLongestMove) {
      place = place + std::clamp(depth, -kLongestMove, kLongestMove) * uphill;
    }
    if (!is_cut) normal = uphill;
  }
  place = place + field.retreat(to_vec3(place)) * (Point(1) - abs(outward));
  return {.position = to_vec3(grid.to_world(min(max(place, grid.box.low), grid.box.high))),
          .normal = to_vec3(normal),
          .velocity = probe.velocity,
          .color = probe.color};
}

/// Along the shorter diagonal, which keeps closer to the skin.
std::array<Skin::Face, 2> split(const std::array<std::uint32_t, 4>& quad,
                                const std::vector<Skin::Vertex>& vertices) {
  const auto span = [&](std::uint32_t from, std::uint32_t to) {
    const Point offset = to_point(vertices[to].position) - to_point(vertices[from].position);
    return dot(offset, offset);
  };
  const auto [a, b, c, d] = quad;
  if (span(a, c) <= span(b, d)) return {{{a, b, c}, {a, c, d}}};
  return {{{a, b, d}, {b, c, d}}};
}

Skin skin_of(const Field& field, const Grid& grid, const SkinPlan& plan, const Workers& workers) {
  const skin::Contour contour = skin::contour(
      field.blocks(),
      [&](std::size_t block, skin::Samples samples) { field.sample(block, samples); }, workers);

  Skin skin{.plan = &plan};
  skin.vertices.resize(contour.points.size());
  workers.for_each(contour.points.size(), 256, [&](std::size_t k) {
    skin.vertices[k] = vertex_near(contour.points[k], field, grid);
  });
  skin.faces.resize(2 * contour.quads.size());
  workers.for_each(contour.quads.size(), kLightGrain, [&](std::size_t k) {
    std::ranges::copy(split(contour.quads[k], skin.vertices), &skin.faces[2 * k]);
  });
  return skin;
}

}  // namespace

Mesher::Mesher(const Scene& scene, const Model& model, const Workers& workers)
    : scene_(scene), model_(model), workers_(workers), plans_(skin_plans(scene, model)) {}

void Mesher::require_room(const State& state) const {
  if (plans_.empty()) return;
  Frame frame;
  capture(state, model_, workers_, frame);
  for (const SkinPlan& plan : plans_) {
    field_of(frame, scene_, model_, plan, Grid(model_.world, plan.voxel_size));
  }
}

std::vector<Skin> Mesher::mesh(const Frame& frame) const {
  std::vector<Skin> skins;
  for (const SkinPlan& plan : plans_) {
    const Grid grid(model_.world, plan.voxel_size);
    skins.push_back(skin_of(field_of(frame, scene_, model_, plan, grid), grid, plan, workers_));
  }
  return skins;
}

}  // namespace shoal::core
