#include "visual/isosurface/isosurface_mesher.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/memory.hpp"
#include "visual/isosurface/dual_contour.hpp"
#include "visual/isosurface/metaball_field.hpp"

namespace shoal::visual {
namespace {

using isosurface::MetaballField;
using isosurface::VoxelGrid;

/// In voxels. A vertex that went further could pass its neighbor.
constexpr double kMaxProjection = 0.5;

MetaballField make_field(const Frame& frame, const Scene& scene, const Model& model,
                         const SurfaceConfig& config, const VoxelGrid& grid) {
  const Table& table = scene.surfaces()[config.table];
  const auto check_memory = [&](double bytes) {
    const Key key = keys_of<SurfaceKeys>().voxel_size;
    require_memory(bytes, table.message(key, fmt::format("is {:.3g} m", config.voxel_size)),
                   "even a part of its grid", "raise it");
  };
  return {isosurface::make_metaballs(frame, model, config, grid, table), grid.box, check_memory};
}

/// Moves a point onto each face of the box that cuts its cube. Returns the sum of their normals.
Vec3d snap_to_box(Vec3d& position, const Aabb& box) {
  Vec3d outward;
  for (int axis = 0; axis < 3; ++axis) {
    const double cell = std::floor(position[axis]);
    if (cell > box.low[axis] && cell + 1 < box.high[axis]) continue;
    outward[axis] = cell <= box.low[axis] ? -1 : 1;
    position[axis] = outward[axis] < 0 ? box.low[axis] : box.high[axis];
  }
  return outward;
}

/// The contour's points are centroids of flat polygons, and so lie within a convex surface. A
/// Newton step projects each onto it. On a cut by the box, only the rim moves, within the cut.
Isosurface::Vertex project_vertex(Vec3 point, std::size_t block, const MetaballField& field,
                                  const VoxelGrid& grid) {
  Vec3d position = to_vec3d(point);
  const Vec3d outward = snap_to_box(position, grid.box);
  const bool is_cut = length(outward) > 0;
  const MetaballField::Probe probe = field.probe(block, to_vec3(position));
  const Vec3d slope = probe.slope * (Vec3d(1) - abs(outward));
  const double slope_length = length(slope);

  Vec3d normal = is_cut ? (1 / length(outward)) * outward : Vec3d(0, 1, 0);
  if (slope_length > 0) {
    const Vec3d direction = (1 / slope_length) * slope;
    const double depth = probe.level / slope_length;
    if (!is_cut || depth < kMaxProjection) {
      position = position + std::clamp(depth, -kMaxProjection, kMaxProjection) * direction;
    }
    if (!is_cut) normal = direction;
  }
  position = position + field.shrink_offset(to_vec3(position)) * (Vec3d(1) - abs(outward));
  return {.position = to_vec3(grid.to_world(min(max(position, grid.box.low), grid.box.high))),
          .normal = to_vec3(normal),
          .velocity = probe.velocity,
          .color = probe.color};
}

/// Splits a quad along its shorter diagonal, which keeps closer to the surface.
std::array<Isosurface::Face, 2> triangulate(const std::array<std::uint32_t, 4>& quad,
                                            const std::vector<Isosurface::Vertex>& vertices) {
  const auto squared_distance = [&](std::uint32_t from, std::uint32_t to) {
    const Vec3d offset = to_vec3d(vertices[to].position) - to_vec3d(vertices[from].position);
    return dot(offset, offset);
  };
  const auto [a, b, c, d] = quad;
  if (squared_distance(a, c) <= squared_distance(b, d)) return {{{a, b, c}, {a, c, d}}};
  return {{{a, b, d}, {b, c, d}}};
}

Isosurface make_isosurface(const MetaballField& field, const VoxelGrid& grid,
                           const SurfaceConfig& config, const ThreadPool& workers) {
  const auto sample = [&](std::size_t block, isosurface::BlockSamples& samples) {
    field.sample(block, samples);
  };
  const isosurface::Contour contour = isosurface::dual_contour(field.blocks(), sample, workers);

  Isosurface surface{.config = &config};
  surface.vertices.resize(contour.points.size());
  workers.for_each(field.blocks().size(), 8, [&](std::size_t block) {
    for (std::size_t k = contour.block_starts[block]; k < contour.block_starts[block + 1]; ++k) {
      surface.vertices[k] = project_vertex(contour.points[k], block, field, grid);
    }
  });
  surface.faces.resize(2 * contour.quads.size());
  workers.for_each(contour.quads.size(), kLightGrain, [&](std::size_t k) {
    std::ranges::copy(triangulate(contour.quads[k], surface.vertices), &surface.faces[2 * k]);
  });
  return surface;
}

}  // namespace

IsosurfaceMesher::IsosurfaceMesher(const Scene& scene, const Model& model,
                                   const ThreadPool& workers, double coarseness)
    : scene_(scene), model_(model), workers_(workers), configs_(surface_configs(scene, model)) {
  for (SurfaceConfig& config : configs_) config.voxel_size *= coarseness;
}

void IsosurfaceMesher::check_limits(const State& state) const {
  if (configs_.empty()) return;
  Frame frame;
  capture(state, model_, workers_, frame);
  for (const SurfaceConfig& config : configs_) {
    make_field(frame, scene_, model_, config, VoxelGrid(model_.world, config.voxel_size));
  }
}

std::vector<Isosurface> IsosurfaceMesher::mesh(const Frame& frame) const {
  std::vector<Isosurface> surfaces;
  for (const SurfaceConfig& config : configs_) {
    const VoxelGrid grid(model_.world, config.voxel_size);
    surfaces.push_back(
        make_isosurface(make_field(frame, scene_, model_, config, grid), grid, config, workers_));
  }
  return surfaces;
}

}  // namespace shoal::visual
