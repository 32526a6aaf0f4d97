#pragma once

#include <map>
#include <memory>
#include <vector>

#include "gpu/backend/dispatcher.hpp"
#include "core/geometry/mesh.hpp"

namespace shoal::core::vulkan {

/// A host copy of a collision world, whose mesh pointers are device addresses.
struct StoredSet {
  SetView view{};
  std::vector<Node> nodes;
  std::vector<Solid> solids;

  /// Uploads it. The view holds device addresses, valid until `Dispatcher::finish`.
  [[nodiscard]] SetView put(Dispatcher& dispatcher) const;
};

/// Keeps the obstacles' meshes on the device.
class SetStore {
 public:
  /// Uploads new meshes and frees those not listed, which no recorded command may still use.
  void furnish(Dispatcher& dispatcher, const std::vector<std::shared_ptr<const Mesh>>& meshes);
  [[nodiscard]] StoredSet copy(const SetView& set) const;

 private:
  struct Stored {
    std::shared_ptr<const Mesh> mesh;  ///< kept alive, since its address is the key
    gpu::Buffer nodes;
    gpu::Buffer triangles;
    gpu::Buffer cells;
  };

  std::map<const Node*, Stored> meshes_;
};

}  // namespace shoal::core::vulkan
