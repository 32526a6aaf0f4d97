#include "core/geometry/terrain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/math/noise.hpp"
#include "core/base/memory.hpp"
#include "core/geometry/marching_cubes.hpp"

namespace shoal::core {
namespace {

/// The terrain's implicit function: roughly a point's depth inside the rock, in meters. It is
/// negative outside.
class RockDensity {
 public:
  explicit RockDensity(const Terrain& terrain)
      : terrain_(terrain),
        hills_(terrain.seed, "hills"),
        first_vein_(terrain.seed, "first vein"),
        second_vein_(terrain.seed, "second vein") {}

  double operator()(Vec3d point) const {
    if (terrain_.is_2d) point.z = 0;
    const double height = point.y + terrain_.size.y / 2;
    const double relief = terrain_.relief * terrain_.size.y;
    const double below_level = terrain_.level * terrain_.size.y - height;
    if (below_level < -3 * relief - terrain_.feature_size) return below_level;

    // Unlike a height map, 3D noise gives overhangs.
    const Vec3d at = (1 / terrain_.feature_size) * point;
    const double ground = below_level + 2 * relief * fractal_noise(hills_, at, 4);
    const double bed = 0.04 * terrain_.size.y - height;
    return -smooth_min(-bed, -smooth_min(ground, tunnel_distance(at)));
  }

 private:
  /// A sharp edge between two surfaces would alias into a row of teeth on the grid.
  [[nodiscard]] double smooth_min(double a, double b) const {
    const double width = 0.12 * terrain_.feature_size * terrain_.caves;
    const double overlap = width - std::abs(a - b);
    return std::min(a, b) - (overlap > 0 ? overlap * overlap / (4 * width) : 0);
  }

  /// Tunnels run where two noises are both near 0. Where one pierces a ridge, it leaves an arch.
  /// The noises change faster upwards, so that tunnels run level and are wider than they are high.
  [[nodiscard]] double tunnel_distance(const Vec3d& at) const {
    if (terrain_.caves == 0) return HUGE_VAL;
    const Vec3d flattened = Vec3d(0.8, 1.3, 0.8) * at;
    const double first = fractal_noise(first_vein_, flattened, 2);
    const double second =
        terrain_.is_2d ? 0 : fractal_noise(second_vein_, flattened + Vec3d(0.5), 1);
    const double width = (terrain_.is_2d ? 0.2 : 0.32) * terrain_.caves;
    return terrain_.feature_size * (std::sqrt(first * first + second * second) - width);
  }

  const Terrain& terrain_;
  RandomKey hills_;
  RandomKey first_vein_;
  RandomKey second_vein_;
};

/// Whether a sample lies in the box, and not in the border of empty samples around it.
bool is_inner(const Volume& volume, std::size_t index) {
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t at = volume.coordinate(index, axis);
    if (at == 0 || at + 1 == volume.counts[axis]) return false;
  }
  return true;
}

/// Flood fills from `layer` along y, and inverts the solid (or empty) samples that it does not
/// reach.
void remove_islands(Volume& volume, bool solid, std::size_t layer) {
  std::vector<bool> cut_off(volume.samples.size());
  std::vector<std::size_t> frontier;
  for (std::size_t i = 0; i < cut_off.size(); ++i) {
    cut_off[i] = is_inner(volume, i) && (volume.samples[i] > 0) == solid;
    if (cut_off[i] && volume.coordinate(i, 1) == layer) frontier.push_back(i);
  }
  while (!frontier.empty()) {
    const std::size_t i = frontier.back();
    frontier.pop_back();
    if (!cut_off[i]) continue;
    cut_off[i] = false;
    for (const std::size_t stride : volume.strides()) {
      if (cut_off[i - stride]) frontier.push_back(i - stride);
      if (cut_off[i + stride]) frontier.push_back(i + stride);
    }
  }
  const auto depth = static_cast<float>(volume.spacing.y);
  for (std::size_t i = 0; i < cut_off.size(); ++i) {
    if (cut_off[i]) volume.samples[i] = solid ? -depth : depth;
  }
}

}  // namespace

TriangleSoup make_terrain(const Terrain& terrain, const ThreadPool& workers) {
  Volume volume;
  for (int axis = 0; axis < 3; ++axis) {
    const double fraction = terrain.size[axis] / max_component(terrain.size);
    const double cells =
        terrain.is_2d && axis == 2 ? 1 : std::max(2.0, std::ceil(fraction * terrain.resolution));
    volume.counts[axis] = static_cast<std::size_t>(cells) + 3;
    volume.spacing[axis] = terrain.size[axis] / cells;
  }
  volume.origin = -0.5 * terrain.size - volume.spacing;
  const std::size_t samples = volume.counts[0] * volume.counts[1] * volume.counts[2];
  constexpr double kBytesPerSample = 16;  // with the flood fill's stack
  require_memory(kBytesPerSample * static_cast<double>(samples), "the terrain",
                 fmt::format("a resolution of {}", terrain.resolution), "lower \"resolution\"");
  volume.samples.resize(samples);

  const RockDensity rock(terrain);
  const double cell = volume.spacing.y;
  workers.for_each(volume.samples.size(), 1024, [&](std::size_t i) {
    // The border is strongly negative, so that the rock is cut off almost exactly at the box's
    // faces.
    const double depth = is_inner(volume, i)
                             ? std::clamp(rock(volume.position(i)), -4 * cell, 4 * cell)
                             : -1e4 * cell;
    volume.samples[i] = static_cast<float>(depth);
  });
  remove_islands(volume, true, 1);
  remove_islands(volume, false, volume.counts[1] - 2);
  return march_cubes(volume);
}

}  // namespace shoal::core
