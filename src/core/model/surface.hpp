#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/model.hpp"
#include "core/scene/scene.hpp"
#include "core/scene/surface_keys.hpp"

namespace shoal::core {

/// No ball is meshed smaller than this many voxels, as it could slip between the grid's samples.
inline constexpr double kLeastBallRadius = 1.5;

/// One of the meshes that a [[surface]] makes of each frame. No motion depends on it.
struct SkinPlan {
  std::string name;
  std::size_t table = 0;  ///< which [[surface]] of the scene it comes from
  std::vector<SpeciesId> species;
  std::optional<double> radius;  ///< none: each agent's own
  double blend = 0;
  double voxel_size = 0;
  double feature_size = 0;  ///< roughly the radius of its smaller lumps
  double gloss = 0;

  /// The radius at which an agent's ball is meshed, and how far from its center it is felt.
  [[nodiscard]] double meshed_radius(double wanted) const;
  [[nodiscard]] double reach(double wanted) const;
};

/// Those of the surfaces that are enabled.
std::vector<SkinPlan> skin_plans(const Scene& scene, const Model& model);

/// Checks every [[surface]], and warns of balls that are too small for their voxels.
void check_surfaces(const Scene& scene, Model& model);

}  // namespace shoal::core
