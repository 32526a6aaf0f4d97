#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/model/model.hpp"

namespace shoal::core {

/// Compiles the [[species]] tables. Each kind becomes a separate species.
std::vector<Species> compile_species(const std::vector<Table>& tables, const World& world,
                                     std::vector<std::string>& warnings);

/// Which animated mesh to load for a species. Unset fields are inferred from the file.
struct AnimatedMeshSource {
  std::filesystem::path file;
  std::optional<std::string> clip;  ///< "" keeps the rest pose
  std::optional<Vec3d> forward;     ///< these two lie along different axes of the file
  std::optional<Vec3d> up;
  std::optional<double> wiggle;
};

/// For a species whose model is a file.
AnimatedMeshSource animated_mesh_source_of(const Table& species,
                                           const std::filesystem::path& folder);

}  // namespace shoal::core
