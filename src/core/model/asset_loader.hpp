#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/geometry/mesh.hpp"
#include "core/model/node_motion.hpp"
#include "core/model/state/state.hpp"

namespace shoal::core {

class Table;

/// What a file's numbers mean.
struct FileSpace {
  double meters_per_unit = 1;
  Point up{0, 1, 0};  ///< along an axis
};

struct MeshSource {
  std::filesystem::path file;
  /// The parts of the file to take, with all that is below them. None means all.
  std::vector<std::string> nodes;
  /// If this node has triangles, they alone are taken, and in its own space.
  std::string moved_node;
};

/// A file's triangles as they stand at rest, in the file's own units.
struct MeshFile {
  TriangleSoup soup;
  FileSpace space;
};

struct MotionSource {
  std::filesystem::path file;
  std::string node;
  std::string clip;  ///< if empty, each node takes the first clip that moves it
};

/// Supplies what a scene names as files, since the core opens none. This base class refuses all.
class AssetLoader {
 public:
  virtual ~AssetLoader() = default;

  [[nodiscard]] virtual MeshFile load_mesh(const MeshSource& source) const;
  [[nodiscard]] virtual NodeMotion load_motion(const MotionSource& source) const;
  /// The initial agents, from `model.world.agents`. `world` is the scene's [world] table.
  [[nodiscard]] virtual State load_agents(const Table& world, const Model& model) const;

 protected:
  [[noreturn]] static void refuse_model_file(const std::filesystem::path& file);
};

}  // namespace shoal::core
