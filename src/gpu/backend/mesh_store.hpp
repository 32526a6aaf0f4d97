#pragma once

#include <bit>
#include <map>
#include <memory>
#include <vector>

#include "core/geometry/mesh.hpp"
#include "gpu/backend/dispatcher.hpp"

namespace shoal::gpu::backend {

/// Makes an array of the types that C++ and GLSL share refer to device memory.
template <class Element>
void point_at(Address address, ArrayOf<Element>& array) {
  array = std::bit_cast<ArrayOf<Element>>(address);
}

/// A host copy of a collision world, whose mesh pointers are device addresses.
struct CollisionWorldCopy {
  CollisionWorldView view{};
  std::vector<BvhNode> nodes;
  std::vector<Collider> colliders;

  /// Uploads it. The view holds device addresses, valid until `Dispatcher::finish`.
  [[nodiscard]] CollisionWorldView put(Dispatcher& dispatcher) const;
};

/// Keeps the obstacles' meshes on the device.
class MeshStore {
 public:
  /// Uploads new meshes and frees those not listed, which no recorded command may still use.
  void upload(Dispatcher& dispatcher, const std::vector<std::shared_ptr<const Mesh>>& meshes);
  [[nodiscard]] CollisionWorldCopy copy(const CollisionWorldView& collision_world) const;

 private:
  struct DeviceMesh {
    std::shared_ptr<const Mesh> mesh;  ///< kept alive, since its address is the key
    Buffer nodes;
    Buffer triangles;
    Buffer cells;
  };

  std::map<const BvhNode*, DeviceMesh> meshes_;
};

}  // namespace shoal::gpu::backend
