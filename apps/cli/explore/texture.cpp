#include "cli/explore/texture.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/math/math.hpp"

namespace shoal::core {
namespace {

constexpr std::size_t kSample = 240;
/// In mean radii.
constexpr double kClose = 0.25;
constexpr double kNear = 0.5;
/// Lower bound on the baseline of `packing`. Without it, an ordinary cluster in a sparse world
/// would count as a collapse.
constexpr double kDenseGas = 40;

/// Neighbor counts of one agent within three radii.
struct Neighborhood {
  double close = 0;
  double close_strangers = 0;
  double near = 0;
  double near_kin = 0;
  double in_reach = 0;
  std::array<Point, 3> moments;  ///< second moments of the directions to the neighbors

  /// Anisotropy of the moments' eigenvalues, corrected for the bias of a finite sample.
  [[nodiscard]] double elongation(int dimensions) const {
    if (in_reach < 3) return 0;
    double squares = 0;
    for (const Point& row : moments) squares += dot(row, row);
    const double mean_cosine_squared = (squares - in_reach) / (in_reach * (in_reach - 1));
    return std::sqrt(std::max((dimensions * mean_cosine_squared - 1) / (dimensions - 1), 0.0));
  }
};

Neighborhood neighborhood_of(std::size_t self, const Frame& frame, const World& world,
                             double reach) {
  Neighborhood found;
  for (std::size_t i = 0; i < frame.size(); ++i) {
    const Point offset =
        world.nearest_image(to_point(frame.position[i]) - to_point(frame.position[self]));
    const double distance = length(offset);
    if (distance == 0 || distance > reach) continue;
    const bool is_kin = frame.species[i] == frame.species[self];
    ++found.in_reach;
    const Point way = (1 / distance) * offset;
    for (int axis = 0; axis < 3; ++axis)
      found.moments[axis] = found.moments[axis] + way[axis] * way;
    if (distance > kNear * reach) continue;
    ++found.near;
    found.near_kin += is_kin ? 1 : 0;
    if (distance > kClose * reach) continue;
    ++found.close;
    found.close_strangers += is_kin ? 0 : 1;
  }
  return found;
}

/// The fraction of the world's volume that a ball (in 2D, a disc) fills.
double share_within(double radius, const World& world) {
  const double disc = std::numbers::pi * radius * radius / (world.size.x * world.size.y);
  return world.dimensions == 2 ? disc : disc * 4 * radius / (3 * world.size.z);
}

/// The number of occupied grid cells, relative to that expected of a uniform gas.
double coverage_of(const Frame& frame, const World& world, double side) {
  std::vector<std::array<double, 3>> cells;
  cells.reserve(frame.size());
  for (const Vec3 p : frame.position)
    cells.push_back({std::floor(p.x / side), std::floor(p.y / side), std::floor(p.z / side)});
  std::ranges::sort(cells);
  const auto covered = static_cast<double>(std::unique(cells.begin(), cells.end()) - cells.begin());
  const auto agents = static_cast<double>(frame.size());
  double all = 1;
  for (int axis = 0; axis < world.dimensions; ++axis) all *= world.size[axis] / side;
  return std::min(covered / std::max(all * (1 - portable::exp(-agents / all)), 1.0), 1.0);
}

}  // namespace

Texture texture_of(const Frame& frame, const Model& model, double reach) {
  const World& world = model.world;
  Texture texture{.crowding_by_species = std::vector<double>(model.species.size())};
  if (frame.size() == 0) return texture;
  std::vector<double> counts(model.species.size());
  for (const SpeciesId species : frame.species) ++counts[species];

  std::vector<double> sampled(model.species.size());
  const std::size_t sample = std::min(kSample, frame.size());
  const double weight = 1 / static_cast<double>(sample);
  const double in_reach_in_a_gas =
      std::max(static_cast<double>(frame.size()) * share_within(reach, world), kDenseGas);
  for (std::size_t k = 0; k < sample; ++k) {
    const std::size_t i = k * frame.size() / sample;
    const SpeciesId species = frame.species[i];
    const Neighborhood found = neighborhood_of(i, frame, world, reach);
    const double in_a_gas = counts[species] * share_within(kNear * reach, world);
    const double crowding = portable::log((found.near_kin + 1) / (in_a_gas + 1));
    texture.crowding += weight * crowding;
    texture.crowding_by_species[species] += crowding;
    ++sampled[species];
    texture.packing += weight * found.in_reach / in_reach_in_a_gas;
    texture.mixing += weight * found.close_strangers / std::max(found.close, 1.0);
    texture.elongation += weight * found.elongation(world.dimensions);
    texture.bulk +=
        weight * portable::log((found.in_reach + 1) / (found.near + 1)) / portable::log(1 / kNear);
  }
  for (std::size_t s = 0; s < sampled.size(); ++s)
    texture.crowding_by_species[s] /= std::max(sampled[s], 1.0);
  texture.coverage = coverage_of(frame, world, kClose * reach);
  return texture;
}

double travel_between(const Frame& earlier, const Frame& later, const World& world) {
  std::vector<Point> moves;
  Point drift;
  for (std::size_t i = 0, j = 0; i < later.size(); ++i) {
    while (j < earlier.size() && earlier.id[j] < later.id[i]) ++j;
    if (j == earlier.size() || earlier.id[j] != later.id[i]) continue;
    moves.push_back(
        world.nearest_image(to_point(later.position[i]) - to_point(earlier.position[j])));
    drift = drift + moves.back();
  }
  if (moves.empty()) return 0;
  const double weight = 1 / static_cast<double>(moves.size());
  double travel = 0;
  for (const Point& move : moves) travel += weight * length(move - weight * drift);
  return travel;
}

}  // namespace shoal::core
