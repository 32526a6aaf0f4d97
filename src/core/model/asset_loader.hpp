#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/behaviors/field/vector_grid.hpp"
#include "core/geometry/mesh.hpp"
#include "core/geometry/transform_keys.hpp"
#include "core/model/node_motion.hpp"
#include "core/model/state/state.hpp"

namespace shoal::core {

class Table;

/// Which triangles to load from a mesh file.
struct MeshSource {
  std::filesystem::path file;
  /// The nodes to load, with their descendants. Empty means all.
  std::vector<std::string> nodes;
  /// If this node has triangles, only those are loaded, in its local space.
  std::string moved_node;

  /// Equal for the same triangles.
  [[nodiscard]] std::string key() const;
};

/// A file's triangles in the rest pose, in the file's own units.
struct MeshFile {
  TriangleSoup soup;
  FileSpace space;
  std::vector<std::string> warnings;  ///< what was repaired or left out
};

/// The agents of a file.
struct AgentFile {
  State state;
  Vec3d origin;  ///< of their positions: the world's, unless it is open and they are far from there
  std::vector<std::string> warnings;
  std::optional<Vec3d> world_size;  ///< of the file's box, if the scene is to take that on
};

/// The positions in a file of points, in its own units.
struct PointFile {
  std::vector<Vec3d> points;
  FileSpace space;
};

/// Which node's animation to load from a glTF file.
struct MotionSource {
  std::filesystem::path file;
  std::string node;
  std::string clip;  ///< if empty, each node uses the first clip that animates it
  double start = 0;  ///< the time on the file's clock that plays at time 0
};

/// Loads the files that a scene names, since the core opens none. The base class always throws.
class AssetLoader {
 public:
  virtual ~AssetLoader() = default;

  [[nodiscard]] virtual MeshFile load_mesh(const MeshSource& source) const;
  [[nodiscard]] virtual NodeMotion load_motion(const MotionSource& source) const;
  [[nodiscard]] virtual VectorGrid load_grid(const std::filesystem::path& file) const;
  /// Empty if the file is a mesh.
  [[nodiscard]] virtual std::optional<PointFile> load_points(
      const std::filesystem::path& file) const;
  /// The initial agents, from `model.world.agents`. `world` is the scene's [world] table.
  [[nodiscard]] virtual AgentFile load_agents(const Table& world, const Model& model) const;

 protected:
  [[noreturn]] static void refuse_model_file(const std::filesystem::path& file);
};

}  // namespace shoal::core
