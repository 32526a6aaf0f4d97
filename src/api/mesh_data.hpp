#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "core/model/state/frame.hpp"
#include "shoal/looks.hpp"
#include "visual/mesh/pose_set.hpp"

namespace shoal::api {

/// Converts models and obstacles to the public `MeshData`, each once, when it is first asked for.
class MeshDataCache {
 public:
  /// They must last until the next call.
  void set_models(const std::vector<visual::AnimatedMesh>& meshes);
  [[nodiscard]] std::span<const visual::PoseSet> poses() const { return poses_; }
  /// Null if it has no vertices.
  std::shared_ptr<const MeshData> model(std::size_t index);

  /// One for each instance. It forgets the shapes that none of them has.
  std::vector<std::shared_ptr<const MeshData>> obstacles(
      std::span<const ObstacleInstance> instances, const World& world);

 private:
  /// All that a shape's triangles depend on. It keeps a mesh alive, so that no other has its
  /// address.
  using ShapeKey = std::pair<std::shared_ptr<const Mesh>, std::array<double, 6>>;

  const std::vector<visual::AnimatedMesh>* meshes_ = nullptr;
  std::vector<visual::PoseSet> poses_;
  std::vector<std::shared_ptr<const MeshData>> models_;
  std::map<ShapeKey, std::shared_ptr<const MeshData>> shapes_;
  std::uint32_t last_key_ = 0;
};

}  // namespace shoal::api
