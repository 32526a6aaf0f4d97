#include "visual/isosurface/metaball.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/model/appearance.hpp"

namespace shoal::visual::isosurface {
namespace {

/// In voxels from the origin. A float there still has 32 steps to the voxel.
constexpr double kMaxCoordinate = 1U << 19U;
/// In voxels. Flat triangles lie within a ball of radius r by this over r, on average.
constexpr double kSag = 0.125;
/// In voxels. A ball that shrank to a point would have no volume, and readers would weld it.
constexpr double kMinShrunkRadius = 0.05;

/// The radius is raised by the sag, so that the mesh has the volume of the true ball.
Metaball sized_metaball(const SurfaceConfig& config, double full_radius, double scale) {
  const double meshed = config.meshed_radius(scale * full_radius) / config.voxel_size;
  const double shown =
      std::max(scale * config.meshed_radius(full_radius) / config.voxel_size, kMinShrunkRadius);
  return {
      .radius = static_cast<float>(meshed + kSag / meshed),
      .reach = static_cast<float>(config.influence_radius(scale * full_radius) / config.voxel_size),
      .excess = shown < kMinRadiusVoxels ? static_cast<float>(1 - shown / meshed) : 0};
}

/// Copies each ball that reaches over a face of the box on this axis to the opposite side.
void add_periodic_images(std::vector<Metaball>& balls, const Aabb& box, int axis) {
  for (std::size_t k = 0, end = balls.size(); k < end; ++k) {
    const Metaball ball = balls[k];
    const auto add = [&](double periods) {
      Vec3d center = to_vec3d(ball.center);
      center[axis] += periods * box.size()[axis];
      balls.emplace_back(ball).center = to_vec3(center);
    };
    const double along = to_vec3d(ball.center)[axis];
    if (along - ball.reach < box.low[axis]) add(1);
    if (along + ball.reach > box.high[axis]) add(-1);
  }
}

}  // namespace

VoxelGrid::VoxelGrid(const World& world, double spacing) : voxel_size(spacing) {
  // The origin is near the center of the box, where floats are finest. Its low faces are midway
  // between samples, which leaves no gap across a wrap that the smallest ball could slip through.
  for (int axis = 0; axis < 3; ++axis) {
    const double low = 0.5 + std::floor(-world.size[axis] / voxel_size / 2);
    origin[axis] = world.low[axis] - low * voxel_size;
    if (world.boundary != Boundary::kWrap || axis >= world.dimensions) continue;
    box.low[axis] = low;
    box.high[axis] = low + world.size[axis] / voxel_size;
  }
}

std::vector<Metaball> make_metaballs(const Frame& frame, const Model& model,
                                     const SurfaceConfig& config, const VoxelGrid& grid,
                                     const Table& table) {
  std::vector<bool> is_member(model.species.size());
  for (const SpeciesId id : config.species) is_member[id] = true;
  const MotionData motion(model);
  const Appearance appearance(model);

  std::vector<Metaball> balls;
  for (std::size_t i = 0; i < frame.size(); ++i) {
    const SpeciesId species = frame.species[i];
    if (!is_member[species]) continue;
    const double radius =
        config.radius ? *config.radius : motion.agent_params(species, frame.id[i]).radius;
    const Vec3d position = to_vec3d(frame.position[i]);
    const double extent = config.influence_radius(radius) +
                          max_component(max(abs(position), abs(position - grid.origin)));
    if (extent > kMaxCoordinate * grid.voxel_size) {
      table.reject(
          keys_of<SurfaceKeys>().voxel_size,
          fmt::format(
              "is {:.3g} m, and the ball of agent {} reaches {:.3g} m out, which is too far for so "
              "fine a grid; raise it above {:.3g}",
              grid.voxel_size, frame.id[i], extent, extent / kMaxCoordinate));
    }
    Metaball& ball = balls.emplace_back(sized_metaball(config, radius, frame.scale_of(i)));
    ball.center = to_vec3(grid.from_world(position));
    ball.velocity = frame.velocity[i];
    ball.color = appearance.color(species, frame.id[i]);
  }
  for (int axis = 0; axis < 3; ++axis) add_periodic_images(balls, grid.box, axis);
  return balls;
}

}  // namespace shoal::visual::isosurface
