#include "gpu/backend/set_store.hpp"

#include <bit>

namespace shoal::core::vulkan {
namespace {

template <class Element>
void point_at(Address address, ArrayOf<Element>& array) {
  array = std::bit_cast<ArrayOf<Element>>(address);
}

}  // namespace

SetView StoredSet::put(Dispatcher& dispatcher) const {
  SetView placed = view;
  point_at(dispatcher.put(nodes), placed.nodes);
  point_at(dispatcher.put(solids), placed.solids);
  return placed;
}

void SetStore::furnish(Dispatcher& dispatcher,
                       const std::vector<std::shared_ptr<const Mesh>>& meshes) {
  std::map<const Node*, Stored> kept;
  for (const std::shared_ptr<const Mesh>& mesh : meshes) {
    const MeshView view = mesh->view();
    kept.insert(meshes_.extract(view.nodes.at));
    Stored& stored = kept[view.nodes.at];
    if (stored.mesh) continue;
    stored.mesh = mesh;
    const Point cells = to_point(view.field_cells);
    gpu::Commands& commands = dispatcher.commands();
    commands.upload(stored.nodes, std::span(view.nodes.at, view.node_count + 1));
    commands.upload(stored.triangles, mesh->triangles());
    commands.upload(stored.cells, std::span(view.cells.at,
                                            static_cast<std::size_t>(cells.x * cells.y * cells.z)));
    dispatcher.finish();
  }
  meshes_ = std::move(kept);
}

StoredSet SetStore::copy(const SetView& set) const {
  StoredSet stored{set};
  if (set.node_count == 0) return stored;
  stored.nodes.assign(set.nodes.at, set.nodes.at + set.node_count + 1);
  stored.solids.assign(set.solids.at, set.solids.at + stored.nodes.back().first);
  for (Solid& solid : stored.solids) {
    if (solid.shape != SHAPE_MESH) continue;
    const Stored& mesh = meshes_.at(solid.mesh.nodes.at);
    point_at(mesh.nodes.address(), solid.mesh.nodes);
    point_at(mesh.triangles.address(), solid.mesh.triangles);
    point_at(mesh.cells.address(), solid.mesh.cells);
  }
  return stored;
}

}  // namespace shoal::core::vulkan
