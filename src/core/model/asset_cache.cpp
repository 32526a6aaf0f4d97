#include "core/model/asset_cache.hpp"

#include <algorithm>
#include <set>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/text.hpp"

namespace shoal::core {
namespace {

template <class Asset, class Make>
std::shared_ptr<const Asset> get_or_create(std::map<std::string, std::weak_ptr<const Asset>>& cache,
                                           const std::string& key, const Make& make) {
  std::erase_if(cache, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<const Asset> asset = cache[key].lock();
  if (!asset) cache[key] = asset = make();
  return asset;
}

}  // namespace

void require_memory_for_mesh(std::size_t triangles, std::string_view where) {
  if (triangles > kMaxTriangles) {
    refuse(where, "has more than {} triangles; simplify it", format_count(kMaxTriangles));
  }
  require_memory(static_cast<double>(triangles * kMeshBytesPerTriangle), where,
                 format_count(triangles) + " triangles", "simplify the mesh");
}

void require_valid_vertex(const Vec3d& vertex, std::string_view where) {
  if (length(vertex) < 1e12) return;
  refuse(where, "has a vertex at ({:g}, {:g}, {:g}); use finite numbers, within 1e12 of the origin",
         vertex.x, vertex.y, vertex.z);
}

void require_valid_mesh(const TriangleSoup& soup, std::string_view where) {
  if (soup.faces.empty()) {
    refuse(where, "has no triangles; it may be truncated, or hold only points or lines");
  }
  require_memory_for_mesh(soup.faces.size(), where);
  for (const Vec3 vertex : soup.vertices) require_valid_vertex(to_vec3d(vertex), where);
  for (const auto& face : soup.faces) {
    if (std::ranges::max(face) < soup.vertices.size()) continue;
    refuse(where, "has a face with vertex {}, and only {} vertices; count them from 0",
           std::ranges::max(face), soup.vertices.size());
  }
}

Vec3d centering_offset(const TriangleSoup& soup) {
  Aabb bounds;
  for (const Vec3 vertex : soup.vertices) bounds.include(to_vec3d(vertex));
  const Vec3d offset = to_vec3d(to_vec3(bounds.center()));
  return max_component(abs(offset)) < std::max(4 * max_component(bounds.size()), 100.0) ? Vec3d()
                                                                                        : offset;
}

std::shared_ptr<const MeshAsset> AssetCache::build(const MeshFile& file,
                                                   std::string_view where) const {
  const TriangleSoup& soup = file.soup;
  require_valid_mesh(soup, where);
  const Vec3d offset = centering_offset(soup);
  if (length(offset) == 0)
    return std::make_shared<MeshAsset>(
        MeshAsset{Mesh(soup, workers_), file.space, {}, file.warnings});
  TriangleSoup centered = soup;
  for (Vec3& vertex : centered.vertices) vertex = to_vec3(to_vec3d(vertex) - offset);
  return std::make_shared<MeshAsset>(
      MeshAsset{Mesh(centered, workers_), file.space, offset, file.warnings});
}

std::shared_ptr<const MeshAsset> AssetCache::mesh(const MeshSource& source) {
  return get_or_create(meshes_, source.key(),
                       [&] { return build(loader_.load_mesh(source), source.file.string()); });
}

std::shared_ptr<const MeshAsset> AssetCache::terrain(const Terrain& terrain) {
  const auto& [size, seed, level, relief, feature_size, caves, resolution, is_flat] = terrain;
  const std::string key = fmt::format("{} {} {} {} {} {} {} {} {} {}", size.x, size.y, size.z, seed,
                                      level, relief, feature_size, caves, resolution, is_flat);
  return get_or_create(meshes_, key,
                       [&] { return build({make_terrain(terrain, workers_)}, "the terrain"); });
}

std::shared_ptr<const NodeMotion> AssetCache::motion(const MotionSource& source) {
  const std::string key = fmt::format("{}{}{}{}", quote(source.file.string()), quote(source.node),
                                      quote(source.clip), source.start);
  return get_or_create(motions_, key,
                       [&] { return std::make_shared<NodeMotion>(loader_.load_motion(source)); });
}

std::shared_ptr<const VectorGrid> AssetCache::grid(const std::filesystem::path& file) {
  return get_or_create(grids_, file.string(),
                       [&] { return std::make_shared<VectorGrid>(loader_.load_grid(file)); });
}

std::shared_ptr<const PointFile> AssetCache::points(const std::filesystem::path& file) {
  return get_or_create(points_, file.string(), [&] {
    std::optional<PointFile> loaded = loader_.load_points(file);
    return loaded ? std::make_shared<PointFile>(std::move(*loaded)) : nullptr;
  });
}

std::vector<std::string> AssetCache::warnings() const {
  std::set<std::string> lines;
  for (const auto& [key, entry] : meshes_) {
    if (const auto asset = entry.lock())
      lines.insert(asset->warnings.begin(), asset->warnings.end());
  }
  return {lines.begin(), lines.end()};
}

}  // namespace shoal::core
