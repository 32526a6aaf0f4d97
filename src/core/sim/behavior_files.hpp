#pragma once

#include <memory>
#include <vector>

#include "core/model/asset_cache.hpp"
#include "core/model/model.hpp"
#include "core/scene/scene.hpp"

namespace shoal::core {

/// What a behavior's `file` holds. At most one is set.
struct BehaviorFile {
  std::shared_ptr<const VectorGrid> grid;
  std::shared_ptr<const MeshAsset> mesh;
  std::shared_ptr<const PointFile> points;

  [[nodiscard]] FileSpace space() const {
    return mesh ? mesh->space : (points ? points->space : FileSpace());
  }
  /// Its number of triangles or points.
  [[nodiscard]] std::size_t size() const {
    return mesh ? mesh->mesh.triangles().size() : (points ? points->points.size() : 0);
  }
};

/// The files that a scene's enabled behaviors name.
class BehaviorFiles {
 public:
  /// Throws InputError for one that is missing, damaged or does not suit its behavior.
  BehaviorFiles(const Scene& scene, const Model& model, AssetCache& assets);

  [[nodiscard]] const BehaviorFile& of(const Behavior& behavior) const {
    return files_[behavior.table];
  }

 private:
  std::vector<BehaviorFile> files_;  ///< by [[behavior]]
};

}  // namespace shoal::core
