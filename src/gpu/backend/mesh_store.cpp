#include "gpu/backend/mesh_store.hpp"

#include <bit>

namespace shoal::gpu::backend {
CollisionWorldView CollisionWorldCopy::put(Dispatcher& dispatcher) const {
  CollisionWorldView on_device = view;
  point_at(dispatcher.put(nodes), on_device.nodes);
  point_at(dispatcher.put(colliders), on_device.colliders);
  return on_device;
}

void MeshStore::upload(Dispatcher& dispatcher,
                       const std::vector<std::shared_ptr<const Mesh>>& meshes) {
  std::map<const BvhNode*, DeviceMesh> kept;
  for (const std::shared_ptr<const Mesh>& mesh : meshes) {
    const MeshView view = mesh->view();
    kept.insert(meshes_.extract(view.nodes.at));
    DeviceMesh& stored = kept[view.nodes.at];
    if (stored.mesh) continue;
    stored.mesh = mesh;
    const Vec3d cells = to_vec3d(view.field_cells);
    CommandList& commands = dispatcher.commands();
    commands.upload(stored.nodes, std::span(view.nodes.at, view.node_count + 1));
    commands.upload(stored.triangles, mesh->triangles());
    commands.upload(stored.cells, std::span(view.cells.at,
                                            static_cast<std::size_t>(cells.x * cells.y * cells.z)));
    dispatcher.finish();
  }
  meshes_ = std::move(kept);
}

CollisionWorldCopy MeshStore::copy(const CollisionWorldView& collision_world) const {
  CollisionWorldCopy stored{collision_world};
  if (collision_world.node_count == 0) return stored;
  stored.nodes.assign(collision_world.nodes.at,
                      collision_world.nodes.at + collision_world.node_count + 1);
  stored.colliders.assign(collision_world.colliders.at,
                          collision_world.colliders.at + stored.nodes.back().first);
  for (Collider& collider : stored.colliders) {
    if (collider.shape != SHAPE_MESH) continue;
    const DeviceMesh& mesh = meshes_.at(collider.mesh.nodes.at);
    point_at(mesh.nodes.address(), collider.mesh.nodes);
    point_at(mesh.triangles.address(), collider.mesh.triangles);
    point_at(mesh.cells.address(), collider.mesh.cells);
  }
  return stored;
}

}  // namespace shoal::gpu::backend
