#pragma once

#include <bitset>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/model/model.hpp"

namespace shoal::core {

/// Compiles the [[species]] tables. Each kind becomes a separate species. `start` is the time at
/// which the warm-up begins.
std::vector<Species> compile_species(const std::vector<Table>& tables, const World& world,
                                     double start, std::vector<std::string>& warnings);

/// The keys of a species that apply only to a model from a file.
std::vector<Key> model_file_keys();

/// The [[target]] that would move as a hero does, if that follows a node.
std::optional<Table> hero_target_of(const Table& species);
/// Whether a hero's model is the node that it follows.
bool has_own_model(const Table& species, const std::filesystem::path& folder);

using ClipSet = std::bitset<kClipKinds>;

/// Which animated mesh to load for a species. Unset fields are inferred from the file.
struct AnimatedMeshSource {
  std::filesystem::path file;
  std::array<std::optional<std::string>, kClipKinds> clips;  ///< "" keeps the rest pose
  ClipSet wanted;  ///< the clips to bake, besides that of `kFlyClip`
  /// A hero's. Only this node is loaded, in its own space, which is neither turned nor centered.
  std::optional<std::string> node;
  Affine node_import;            ///< from the units and axes of its file
  std::optional<Vec3d> forward;  ///< these two lie along different axes of the file
  std::optional<Vec3d> up;
  std::optional<double> wiggle;
};

/// For a species whose model is a file.
AnimatedMeshSource animated_mesh_source_of(const Table& species,
                                           const std::filesystem::path& folder);

}  // namespace shoal::core
