#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/model.hpp"
#include "core/scene/scene.hpp"
#include "core/scene/surface_keys.hpp"

namespace shoal::core {

/// The smallest metaball that is meshed. A smaller one could fall between the grid's samples.
inline constexpr double kMinRadiusVoxels = 1.5;

/// The settings of one isosurface mesh of a [[surface]]. It does not affect the simulation.
struct SurfaceConfig {
  std::string name;
  std::size_t table = 0;  ///< index of its [[surface]] in the scene
  std::vector<SpeciesId> species;
  std::optional<double> radius;  ///< if empty, each agent's own
  double blend = 0;
  double voxel_size = 0;
  double feature_size = 0;  ///< roughly the radius of the smallest features
  double gloss = 0;

  /// The radius at which a metaball is meshed, and the radius at which its field falls to 0.
  [[nodiscard]] double meshed_radius(double requested) const;
  [[nodiscard]] double influence_radius(double requested) const;
};

/// For the enabled surfaces only.
std::vector<SurfaceConfig> surface_configs(const Scene& scene, const Model& model);

/// Validates every [[surface]], and warns about metaballs that are too small for their voxels.
void check_surfaces(const Scene& scene, Model& model);

}  // namespace shoal::core
