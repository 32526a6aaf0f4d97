#include "cli/explore/pattern_descriptor.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/math/portable_math.hpp"

namespace shoal::cli {
namespace {

constexpr std::size_t kMaxSampledAgents = 240;
/// In mean radii.
constexpr double kCloseRadius = 0.25;
constexpr double kNearRadius = 0.5;
/// Lower bound on the baseline of `packing`. Without it, an ordinary cluster in a sparse world
/// would count as a collapse.
constexpr double kMinGasNeighbors = 40;

/// Neighbor counts of one agent within three radii.
struct Neighborhood {
  double close = 0;
  double close_other_species = 0;
  double near = 0;
  double near_same_species = 0;
  double in_range = 0;
  std::array<Vec3d, 3> moments;  ///< second moments of the directions to the neighbors

  /// Anisotropy of the moments' eigenvalues, corrected for the bias of a finite sample.
  [[nodiscard]] double elongation(int dimensions) const {
    if (in_range < 3) return 0;
    double squares = 0;
    for (const Vec3d& row : moments) squares += dot(row, row);
    const double mean_cosine_squared = (squares - in_range) / (in_range * (in_range - 1));
    return std::sqrt(std::max((dimensions * mean_cosine_squared - 1) / (dimensions - 1), 0.0));
  }
};

Neighborhood measure_neighborhood(std::size_t self, const Frame& frame, const World& world,
                                  double mean_radius) {
  Neighborhood found;
  for (std::size_t i = 0; i < frame.size(); ++i) {
    const Vec3d offset =
        world.minimum_image(to_vec3d(frame.position[i]) - to_vec3d(frame.position[self]));
    const double distance = length(offset);
    if (distance == 0 || distance > mean_radius) continue;
    const bool is_same_species = frame.species[i] == frame.species[self];
    ++found.in_range;
    const Vec3d direction = (1 / distance) * offset;
    for (int axis = 0; axis < 3; ++axis)
      found.moments[axis] = found.moments[axis] + direction[axis] * direction;
    if (distance > kNearRadius * mean_radius) continue;
    ++found.near;
    found.near_same_species += is_same_species ? 1 : 0;
    if (distance > kCloseRadius * mean_radius) continue;
    ++found.close;
    found.close_other_species += is_same_species ? 0 : 1;
  }
  return found;
}

/// The fraction of the world's volume that a ball (in 2D, a disc) fills.
double volume_fraction(double radius, const World& world) {
  const double disc = std::numbers::pi * radius * radius / (world.size.x * world.size.y);
  return world.dimensions == 2 ? disc : disc * 4 * radius / (3 * world.size.z);
}

/// The number of occupied grid cells, relative to that expected of a uniform gas.
double grid_coverage(const Frame& frame, const World& world, double side) {
  std::vector<std::array<double, 3>> cells;
  cells.reserve(frame.size());
  for (const Vec3 p : frame.position)
    cells.push_back({std::floor(p.x / side), std::floor(p.y / side), std::floor(p.z / side)});
  std::ranges::sort(cells);
  const auto covered = static_cast<double>(std::unique(cells.begin(), cells.end()) - cells.begin());
  const auto agents = static_cast<double>(frame.size());
  double cell_count = 1;
  for (int axis = 0; axis < world.dimensions; ++axis) cell_count *= world.size[axis] / side;
  return std::min(covered / std::max(cell_count * (1 - portable::exp(-agents / cell_count)), 1.0),
                  1.0);
}

}  // namespace

PatternDescriptor describe_pattern(const Frame& frame, const Model& model, double mean_radius) {
  const World& world = model.world;
  PatternDescriptor descriptor{.crowding_by_species = std::vector<double>(model.species.size())};
  if (frame.size() == 0) return descriptor;
  std::vector<double> counts(model.species.size());
  for (const SpeciesId species : frame.species) ++counts[species];

  std::vector<double> sampled(model.species.size());
  const std::size_t sample_count = std::min(kMaxSampledAgents, frame.size());
  const double weight = 1 / static_cast<double>(sample_count);
  const double gas_neighbors = std::max(
      static_cast<double>(frame.size()) * volume_fraction(mean_radius, world), kMinGasNeighbors);
  for (std::size_t k = 0; k < sample_count; ++k) {
    const std::size_t i = k * frame.size() / sample_count;
    const SpeciesId species = frame.species[i];
    const Neighborhood found = measure_neighborhood(i, frame, world, mean_radius);
    const double gas_near_count =
        counts[species] * volume_fraction(kNearRadius * mean_radius, world);
    const double crowding = portable::log((found.near_same_species + 1) / (gas_near_count + 1));
    descriptor.crowding += weight * crowding;
    descriptor.crowding_by_species[species] += crowding;
    ++sampled[species];
    descriptor.packing += weight * found.in_range / gas_neighbors;
    descriptor.mixing += weight * found.close_other_species / std::max(found.close, 1.0);
    descriptor.elongation += weight * found.elongation(world.dimensions);
    descriptor.fractal_dimension += weight *
                                    portable::log((found.in_range + 1) / (found.near + 1)) /
                                    portable::log(1 / kNearRadius);
  }
  for (std::size_t s = 0; s < sampled.size(); ++s)
    descriptor.crowding_by_species[s] /= std::max(sampled[s], 1.0);
  descriptor.coverage = grid_coverage(frame, world, kCloseRadius * mean_radius);
  return descriptor;
}

double mean_travel(const Frame& earlier, const Frame& later, const World& world) {
  std::vector<Vec3d> moves;
  Vec3d drift;
  for (std::size_t i = 0, j = 0; i < later.size(); ++i) {
    while (j < earlier.size() && earlier.id[j] < later.id[i]) ++j;
    if (j == earlier.size() || earlier.id[j] != later.id[i]) continue;
    moves.push_back(
        world.minimum_image(to_vec3d(later.position[i]) - to_vec3d(earlier.position[j])));
    drift = drift + moves.back();
  }
  if (moves.empty()) return 0;
  const double weight = 1 / static_cast<double>(moves.size());
  double travel = 0;
  for (const Vec3d& move : moves) travel += weight * length(move - weight * drift);
  return travel;
}

}  // namespace shoal::cli
