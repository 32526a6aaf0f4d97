#pragma once

#include <map>
#include <memory>
#include <vector>

#include "gpu/backend/dispatcher.hpp"
#include "core/geometry/mesh.hpp"

namespace shoal::core::vulkan {

/// A copy of a set, whose meshes are on the device.
struct StoredSet {
  SetView view{};
  std::vector<Node> nodes;
  std::vector<Solid> solids;

  /// With pointers that are the device's, until the dispatcher finishes.
  [[nodiscard]] SetView put(Dispatcher& dispatcher) const;
};

/// Keeps the meshes of a set on the device.
class SetStore {
 public:
  /// Uploads those that are new, and drops all others. No recorded work may be using them.
  void furnish(Dispatcher& dispatcher, const std::vector<std::shared_ptr<const Mesh>>& meshes);
  [[nodiscard]] StoredSet copy(const SetView& set) const;

 private:
  struct Stored {
    std::shared_ptr<const Mesh> mesh;  ///< so that no other takes its address
    gpu::Buffer nodes;
    gpu::Buffer triangles;
    gpu::Buffer cells;
  };

  std::map<const Node*, Stored> meshes_;
};

}  // namespace shoal::core::vulkan
