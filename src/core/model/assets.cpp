#include "core/model/assets.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/text.hpp"

namespace shoal::core {
namespace {

template <class Asset, class Make>
std::shared_ptr<const Asset> find_or_make(std::map<std::string, std::weak_ptr<const Asset>>& kept,
                                          const std::string& key, const Make& make) {
  std::erase_if(kept, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<const Asset> asset = kept[key].lock();
  if (!asset) kept[key] = asset = make();
  return asset;
}

}  // namespace

void require_room_for_mesh(std::size_t triangles, std::string_view where) {
  if (triangles > kMostTriangles) {
    refuse(where, "has more than {} triangles; simplify it", format_count(kMostTriangles));
  }
  require_memory(static_cast<double>(triangles * kMeshBytesPerTriangle), where,
                 format_count(triangles) + " triangles", "simplify the mesh");
}

void require_sound_vertex(const Point& vertex, std::string_view where) {
  if (length(vertex) < 1e12) return;
  refuse(where, "has a vertex at ({:g}, {:g}, {:g}); use finite numbers, within 1e12 of the origin",
         vertex.x, vertex.y, vertex.z);
}

std::shared_ptr<const MeshAsset> Assets::build(const MeshFile& file, std::string_view where) const {
  const TriangleSoup& soup = file.soup;
  if (soup.faces.empty()) {
    refuse(where, "has no triangles; it may be truncated, or hold only points or lines");
  }
  require_room_for_mesh(soup.faces.size(), where);
  for (const Vec3 vertex : soup.vertices) require_sound_vertex(to_point(vertex), where);
  for (const auto& face : soup.faces) {
    if (std::ranges::max(face) < soup.vertices.size()) continue;
    refuse(where, "has a face with vertex {}, and only {} vertices; count them from 0",
           std::ranges::max(face), soup.vertices.size());
  }
  return std::make_shared<MeshAsset>(MeshAsset{Mesh(soup, workers_), file.space});
}

std::shared_ptr<const MeshAsset> Assets::mesh(const MeshSource& source) {
  std::string key = quote(source.file.string()) + quote(source.moved_node);
  for (const std::string& node : source.nodes) key += quote(node);
  return find_or_make(meshes_, key,
                      [&] { return build(loader_.load_mesh(source), source.file.string()); });
}

std::shared_ptr<const MeshAsset> Assets::terrain(const Terrain& terrain) {
  const auto& [size, seed, level, relief, feature_size, caves, resolution, is_flat] = terrain;
  const std::string key = fmt::format("{} {} {} {} {} {} {} {} {} {}", size.x, size.y, size.z, seed,
                                      level, relief, feature_size, caves, resolution, is_flat);
  return find_or_make(meshes_, key,
                      [&] { return build({make_terrain(terrain, workers_)}, "the terrain"); });
}

std::shared_ptr<const NodeMotion> Assets::motion(const MotionSource& source) {
  return find_or_make(motions_,
                      quote(source.file.string()) + quote(source.node) + quote(source.clip),
                      [&] { return std::make_shared<NodeMotion>(loader_.load_motion(source)); });
}

}  // namespace shoal::core
